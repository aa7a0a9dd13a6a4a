// Where a module keeps its state. The runtime has no variables of its own: a module declares a
// constant *slot*, and the Machine owns the value. The kind of slot decides what happens to it.
//
//   CheckState<T>   lasts for the check, in this process alone. It is for caches and scratch space,
//                   and must not change what a run does.
//   RunState<T>     is part of the program's state. Snapshots save and restore it, so each run
//   finds
//                   it as it was at the point from which that run starts.
//   PerThread<T>    is the same, with a value for each thread.
//   Refinement<T>, Note<T> and Premise<T> also travel to workers and files; see shared_state.hpp.
//
// Slots are declared at namespace scope, so that all are known before the first check:
//
//   const RunState<RunList<Address>> hashedBlocks;
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>
#include "runtime/core/machine.hpp"

namespace heddle::runtime {

// What the Machine must know of a slot.
struct SlotDeclaration {
  enum class Sharing : std::uint8_t { None, Refinement, Note, Premise };

  std::uint32_t size = 0;
  std::function<void(void*)> construct;
  void (*destroy)(void*) = nullptr;

  Sharing sharing = Sharing::None;
  std::string_view name;
  std::string (*save)(const void*) = nullptr;
  std::function<void(void*, std::string_view)> load;

  std::uint32_t offset = 0;  // in Machine::slots
};

// These two return the slot's place.
[[nodiscard]] std::uint32_t declareSlot(SlotDeclaration declaration);
[[nodiscard]] std::uint32_t declareThreadSlot();
[[nodiscard]] std::span<const SlotDeclaration> declaredSlots();

// Gives `machine` fresh state and address space for one check, and takes both away at its end.
class MachineLifetime {
 public:
  explicit MachineLifetime(Settings settings);
  MachineLifetime(const MachineLifetime&) = delete;
  MachineLifetime& operator=(const MachineLifetime&) = delete;
  ~MachineLifetime();
};

template <typename T>
class CheckState {
 public:
  CheckState() : CheckState(declarationOf()) {}
  explicit CheckState(const std::remove_volatile_t<T>& initial)
      : CheckState(declarationOf(initial)) {}

  T& operator*() const { return *reinterpret_cast<T*>(machine.slots + offset_); }
  T* operator->() const { return &**this; }
  template <typename Index>
  decltype(auto) operator[](const Index& index) const {
    return (**this)[index];
  }

 protected:
  explicit CheckState(SlotDeclaration declaration) : offset_(declareSlot(std::move(declaration))) {}

  template <typename... Initial>
  static SlotDeclaration declarationOf(const Initial&... initial) {
    static_assert(alignof(T) <= alignof(std::max_align_t));
    return {.size = sizeof(T),  // NOLINT(bugprone-sizeof-expression)
            .construct = [=](void* place) { new (place) std::remove_volatile_t<T>(initial...); },
            .destroy = [](void* place) { std::destroy_at(static_cast<T*>(place)); }};
  }

 private:
  std::uint32_t offset_;
};

// Memory that is saved and restored as bytes, so that pointers into it stay good. Nothing is freed.
class RunHeap {
 public:
  struct Extent {
    std::uint64_t bytes = 0;
    std::uint32_t handles = 0;
  };

  [[nodiscard]] void* allocate(std::uint64_t size);
  // The same, for a pointer outside this heap. It is null again once a rewind drops the block.
  void* allocate(void*& handle, std::uint64_t size);

  [[nodiscard]] Extent extent() const { return {used_, handles_.size()}; }
  [[nodiscard]] static Address begin() { return kRunHeapBase; }
  void rewind(Extent extent) {
    for (; handles_.size() > extent.handles; handles_.pop()) *handles_.back() = nullptr;
    used_ = extent.bytes;
  }

 private:
  std::uint64_t used_ = 0;
  Stack<void**> handles_;
};

extern const CheckState<RunHeap> runHeap;

// A vector in the run heap.
template <typename T>
class RunList {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* begin() const { return items_; }
  [[nodiscard]] T* end() const { return items_ + size_; }
  [[nodiscard]] T& back() const { return items_[size_ - 1]; }
  T& operator[](std::size_t index) const { return items_[index]; }

  // New elements hold anything.
  void resize(std::size_t size) {
    if (size > capacity_) {
      capacity_ = static_cast<std::uint32_t>(std::max<std::size_t>(size, 2 * capacity_ + 2));
      T* const larger = static_cast<T*>(runHeap->allocate(capacity_ * sizeof(T)));
      std::copy(begin(), end(), larger);
      items_ = larger;
    }
    size_ = static_cast<std::uint32_t>(size);
  }
  T& push(const T& item) {
    resize(size_ + 1);
    return back() = item;
  }
  void pop() { size_--; }
  // Returns whether any matched.
  template <typename Matches>
  bool removeIf(Matches matches) {
    const auto kept = static_cast<std::uint32_t>(std::remove_if(begin(), end(), matches) - begin());
    return std::exchange(size_, kept) != kept;
  }

 private:
  T* items_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

// The value that `handle` leads to in the run heap, which is made at its first use.
template <typename T>
T& valueInRunHeap(void*& handle) {
  if (handle == nullptr) [[unlikely]]
    new (runHeap->allocate(handle, sizeof(T))) T{};  // NOLINT(bugprone-sizeof-expression)
  return *static_cast<T*>(handle);
}

// A value that owns other memory cannot be saved as bytes. Once a run has used one, it leaves no
// more snapshots. So this is for rare uses, and RunList for the common ones.
template <typename T>
class CopiedForRun {
 public:
  T& get() {
    if (!machine.concurrent) return afterStartUp_;
    if (run_ != machine.run) {
      live_ = afterStartUp_;
      run_ = machine.run;
      machine.canBeSaved = false;
    }
    return live_;
  }

 private:
  T afterStartUp_{};
  T live_{};
  std::uint64_t run_ = 0;
};

template <typename T>
class RunState {
 public:
  T& operator*() const {
    if constexpr (kIsPlain) {
      return valueInRunHeap<T>(*handle_);
    } else {
      return handle_->get();
    }
  }
  T* operator->() const { return &**this; }
  // If not, it is still empty.
  [[nodiscard]] bool isUsed() const { return *handle_ != nullptr; }

 private:
  static constexpr bool kIsPlain = std::is_trivially_copyable_v<T>;
  CheckState<std::conditional_t<kIsPlain, void*, CopiedForRun<T>>> handle_;
};

template <typename T>
class PerThread {
 public:
  [[nodiscard]] T& of(ThreadId thread) const {
    return valueInRunHeap<T>(machine.thread(thread).slots[index_]);
  }
  [[nodiscard]] bool isUsedBy(ThreadId thread) const {
    return machine.thread(thread).slots[index_] != nullptr;
  }
  // The running thread's.
  T& operator*() const { return of(machine.id); }
  T* operator->() const { return &**this; }

 private:
  std::uint32_t index_ = declareThreadSlot();
};

template <typename T>
  requires(!std::is_trivially_copyable_v<T>)
class PerThread<T> {
 public:
  T& operator*() const { return values_[machine.id].get(); }
  T* operator->() const { return &**this; }

 private:
  CheckState<std::unordered_map<ThreadId, CopiedForRun<T>>> values_;
};

}  // namespace heddle::runtime
