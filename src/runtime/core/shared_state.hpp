// The slots that outlive a run and matter beyond this process. They travel to workers, checkpoints
// and resume files, under their names. A slot whose type changes needs a new name.
//
// A value may hold what ByteWriter takes, and addresses of checked memory, but no LocationId. Nor
// may it hold a ThreadId, since each process numbers threads in the order in which it meets them.
#pragma once

#include <algorithm>
#include <string>
#include "base/bytes.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {

using Sharing = SlotDeclaration::Sharing;

template <typename T>
class SharedState : public CheckState<T> {
 public:
  // Brings `other`, which comes from another process or a file, into this process's value.
  using Merge = void (*)(T& own, T&& other);

 protected:
  SharedState(Sharing sharing, const char* name, const T& initial, Merge merge)
      : CheckState<T>(share(CheckState<T>::declarationOf(initial), sharing, name, merge)) {}

 private:
  static SlotDeclaration share(SlotDeclaration slot, Sharing sharing, const char* name,
                               Merge merge) {
    slot.sharing = sharing;
    slot.name = name;
    slot.save = [](const void* value) { return toBytes(*static_cast<const T*>(value)); };
    slot.load = [merge](void* value, std::string_view bytes) {
      merge(*static_cast<T*>(value), fromBytes<T>(bytes));
    };
    return slot;
  }
};

// Something that the search has learnt about the program, and that changes its events. Whoever
// changes one must start the search again. Loading replaces the value.
template <typename T>
class Refinement : public SharedState<T> {
 public:
  explicit Refinement(const char* name, const T& initial = {},
                      typename SharedState<T>::Merge merge = replace)
      : SharedState<T>(Sharing::Refinement, name, initial, merge) {}

 private:
  static void replace(T& own, T&& other) { own = std::move(other); }
};

// Something that only grows, and on which only the report depends.
template <typename T>
class Note : public SharedState<T> {
 public:
  Note(const char* name, typename SharedState<T>::Merge merge)
      : SharedState<T>(Sharing::Note, name, {}, merge) {}
};

// Something that all parts of one search must find the same. `check` throws if this one does not.
template <typename T>
class Premise : public SharedState<T> {
 public:
  Premise(const char* name, typename SharedState<T>::Merge check)
      : SharedState<T>(Sharing::Premise, name, {}, check) {}
};

// Two ways to merge a Note: for a flag or a set of bits, and for a list whose items differ in
// `kKey`.
template <typename T>
void mergeBits(T& own, T&& other) {
  own |= other;
}

template <typename T, auto kKey = std::identity{}>
void mergeLists(std::vector<T>& own, std::vector<T>&& other) {
  const auto keyOf = [](const T& item) { return toBytes(std::invoke(kKey, item)); };
  for (T& item : other) {
    if (std::ranges::count(own, keyOf(item), keyOf) == 0) own.push_back(std::move(item));
  }
}

[[nodiscard]] std::string saveShared(std::initializer_list<Sharing> kinds);
// Each loads only some of what was saved.
void loadShared(const std::string& bytes, Sharing kind);
void loadShared(const std::string& bytes, std::string_view name);

}  // namespace heddle::runtime
