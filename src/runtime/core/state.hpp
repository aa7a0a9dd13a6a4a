// What library models remember outside the program's memory. Each run finds it as it was at the
// point from which that run starts.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/core/machine.hpp"

namespace heddle::runtime {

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

[[gnu::visibility("hidden")]] inline RunHeap runHeap;

// A vector in that heap.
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
      T* const larger = static_cast<T*>(runHeap.allocate(capacity_ * sizeof(T)));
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

template <typename T>
class RunState {
 public:
  T& operator*() {
    if (value_ == nullptr) [[unlikely]]
      new (runHeap.allocate(value_, sizeof(T))) T{};
    return *static_cast<T*>(value_);
  }
  T* operator->() { return &**this; }
  // If not, it is still empty.
  [[nodiscard]] bool isUsed() const { return value_ != nullptr; }

 private:
  void* value_ = nullptr;
};

// State that owns other memory cannot be saved as bytes. Once a run has used any, it leaves no more
// snapshots. So this is for rare uses, and RunList for the common ones.
template <typename T>
  requires(!std::is_trivially_copyable_v<T>)
class RunState<T> {
 public:
  T& operator*() {
    if (copies_ == nullptr) copies_ = std::make_unique<Copies>();
    if (!machine.concurrent) return copies_->afterStartUp;
    if (copies_->run != machine.run) {
      copies_->live = copies_->afterStartUp;
      copies_->run = machine.run;
      machine.canBeSaved = false;
    }
    return copies_->live;
  }
  T* operator->() { return &**this; }

 private:
  struct Copies {
    T afterStartUp{};
    T live{};
    std::uint64_t run = 0;
  };
  std::unique_ptr<Copies> copies_;
};

// The same, for each thread on its own.
template <typename T>
class PerThread {
 public:
  T& of(ThreadId thread) { return *states_[indexOf(thread)]; }
  [[nodiscard]] bool isUsedBy(ThreadId thread) const { return states_[indexOf(thread)].isUsed(); }
  T& operator*() { return of(machine.id); }
  T* operator->() { return &**this; }

 private:
  std::array<RunState<T>, kMaxThreads> states_;
};

}  // namespace heddle::runtime
