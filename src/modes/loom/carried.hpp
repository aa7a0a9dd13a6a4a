// The memory that outlives a model's executions: statics, and all that was there before the call.
#pragma once

#include <optional>
#include <vector>

#include "runtime/core/thread.hpp"

namespace heddle::runtime::loom {

// Names an execution by its shape alone, so that it can be found again in other memory.
struct Signature {
  std::uint64_t whole;
  std::uint64_t inner;  // leaves out the events on carried memory
};

// It lasts from the first snapshot of a model until `keep` or `discard` returns to start-up.
class CarriedMemory {
 public:
  // Takes that snapshot.
  CarriedMemory();

  // These are about the run that has just completed.
  // A hash of what it changed, with the new blocks that this points to. Nothing if it changed none.
  [[nodiscard]] std::optional<std::uint64_t> effect() const;
  [[nodiscard]] Signature signature() const;

  // Both return to start-up: with memory as that run left it, or as it was.
  void keep() const;
  static void discard();

 private:
  struct HeapMark {
    Address top;
    std::uint32_t blocks;
  };

  [[nodiscard]] HeapMark markOf(const Thread& thread) const;
  [[nodiscard]] bool holds(Address address) const;
  [[nodiscard]] std::uint64_t hashOfShape(bool includingCarried) const;

  std::vector<HeapMark> marks_;  // by thread
  std::vector<Block> liveBlocks_;
};

}  // namespace heddle::runtime::loom
