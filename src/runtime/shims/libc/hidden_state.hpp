// State that libc keeps for the whole process and does not lock.
#pragma once

#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {

// A static variable of libc, kept in checked memory. Every user must write it: then whoever comes
// first happens before the others, or there is a race to report.
template <typename T>
class HiddenVariable {
 public:
  HiddenVariable() = default;
  // With a name for reports.
  explicit HiddenVariable(const char* name) : variable_{.name = name} {}

  [[nodiscard]] T* get() const {
    if (*address_ == nullptr) {
      *address_ = static_cast<T*>(
          allocate(sizeof(T), alignof(std::max_align_t), Contents::Zero, Region::Storage::Global));
      if (variable_.name != nullptr) machine.self->heap.blocks.back().variable = &variable_;
    }
    return *address_;
  }

 private:
  RunState<T*> address_;
  abi::Variable variable_{};
};

// Guards state that many threads may read. A change that is not ordered with every other use would
// make a replay depend on the schedule, so it ends the run as unsupported.
class OrderedUse {
 public:
  // `what` is a noun phrase for such a change.
  explicit OrderedUse(const char* what) : what_(what) {}

  void read() const { use(false); }
  void write() const {
    use(true);
    noteChange();
  }

 private:
  struct Use {
    ThreadId thread;
    Step step;
    bool writes;
  };

  void use(bool writes) const {
    if (!machine.concurrent) return;
    for (const Use& earlier : *uses_) {
      if ((writes || earlier.writes) && !machine.isOrdered(earlier.thread, earlier.step)) {
        unsupported(what_);
      }
    }
    uses_->removeIf([&](const Use& earlier) {
      return writes || (earlier.thread == machine.id && !earlier.writes);
    });
    uses_->push({machine.id, machine.step, writes});
  }

  const char* what_;
  RunState<RunList<Use>> uses_;
};

}  // namespace heddle::runtime
