// Shadow memory: for each 8 bytes of the program's, which are usable, which have a value, and the
// accesses that a later one could still race with.
#pragma once

#include "base/stack.hpp"
#include "runtime/core/state.hpp"

namespace heddle::runtime {

constexpr std::uint64_t kGranule = abi::kGranule;

// What fresh memory holds, so that replays agree. It is not part of any UTF-8 text or pointer.
constexpr std::uint8_t kUndefinedByte = 0xf5;

// All zero: never allocated.
struct Cell {
  enum Flag : std::uint8_t {
    kLogged = 1,  // a reset already knows how to restore it
    kFreed = 2,
    kConstant = 4,
    kImmortal = 8,  // these two are explained in memory/unshared.hpp
    kPrivate = 16,
    kCounted = 32,  // see reductions/reference_counts.hpp
    kTimed = 64,    // see time/stamps.hpp
  };
  std::uint32_t head;  // of its records; 0 ends the list
  std::uint8_t live;
  std::uint8_t undefined;
  std::uint8_t flags;
  std::uint8_t padding;  // so that a cell has the bits of one word
};
static_assert(sizeof(Cell) == kGranule);

struct Record {
  // An Increment, of a reference count, has an empty mask. A Partner lies in a red zone; see
  // choices/address_watch.cpp.
  enum class What : std::uint8_t { Read, Write, Atomic, Increment, Partner };
  std::uint32_t next;
  std::uint32_t detail;  // the thread's step count, or an Atomic's location, whose events it means
  ThreadId thread;
  std::uint8_t mask;
  What what;
};

class Shadow {
 public:
  Shadow() { records_.resize(1); }

  Record& operator[](std::uint32_t index) { return records_[index]; }

  // Must precede any change to a cell.
  void touch(Cell& cell) {
    if ((cell.flags & Cell::kLogged) != 0 || !machine.concurrent) return;
    undo_.push({&cell, cell});
    cell.flags |= Cell::kLogged;
  }

  void add(Cell& cell, Record record) {
    touch(cell);
    std::uint32_t index = spare_;
    if (index != 0) {
      spare_ = records_[index].next;
    } else {
      index = records_.size();
      records_.push();
    }
    record.next = cell.head;
    records_[index] = record;
    cell.head = index;
  }

  // Takes out the record that `link` names, and makes it name the next.
  void remove(std::uint32_t& link) {
    const std::uint32_t index = link;
    link = records_[index].next;
    records_[index].next = spare_;
    spare_ = index;
  }

  // All but the cells of the blocks that were made after start-up.
  struct Saved {
    Stack<Record> records;
    Stack<Cell> cells;  // of the log's entries
    std::uint32_t spare = 0;
  };
  [[nodiscard]] std::uint64_t savedSize() const {
    return records_.size() * sizeof(Record) + undo_.size() * sizeof(Undo);
  }
  void save(Saved& saved) const {
    saved.records.assign(records_);
    saved.cells.resize(undo_.size());
    for (std::uint32_t index = 0; index < undo_.size(); index++)
      saved.cells[index] = *undo_[index].cell;
    saved.spare = spare_;
  }
  void restore(const Saved& saved) {
    for (; undo_.size() > saved.cells.size(); undo_.pop()) *undo_.back().cell = undo_.back().old;
    for (std::uint32_t index = 0; index < undo_.size(); index++)
      *undo_[index].cell = saved.cells[index];
    records_.assign(saved.records);
    spare_ = saved.spare;
  }

 private:
  struct Undo {
    Cell* cell;
    Cell old;
  };
  Stack<Record> records_;
  Stack<Undo> undo_;
  std::uint32_t spare_ = 0;
};

[[gnu::visibility("hidden")]] inline const CheckState<Shadow> shadow;  // snapshots save it

inline Cell& cellOf(Address address) {
  return *pointerTo<Cell>((address & ~(kGranule - 1)) + kShadowOffset);
}

// From so many cells on, a range goes to the kernels.
constexpr std::uint64_t kManyCells = 16;

// How many of `count` cells, from that of `address`, have the bits of `value` under `mask`.
inline std::uint64_t countCellsLike(Address address, std::uint64_t count, Cell mask, Cell value) {
  return kKernels.countMatching(&cellOf(address), count, std::bit_cast<std::uint64_t>(mask),
                                std::bit_cast<std::uint64_t>(value));
}

// The range must lie within one granule.
constexpr std::uint8_t maskOf(Address address, std::uint64_t size) {
  return static_cast<std::uint8_t>(((1U << size) - 1) << (address % kGranule));
}

constexpr bool fitsGranule(Address address, std::uint64_t size) {
  return address % kGranule + size <= kGranule;
}

// Calls visit(address, size) for each part of the range that lies in one granule.
template <typename Visit>
void forEachGranule(Address address, std::uint64_t size, Visit visit) {
  while (size > 0) {
    const std::uint64_t part = std::min(size, kGranule - address % kGranule);
    visit(address, part);
    address += part;
    size -= part;
  }
}

// The same, from the end if a copy would otherwise overwrite its source before reading it.
template <typename Visit>
void forEachGranuleOfCopy(Address address, std::uint64_t size, bool backwards, Visit visit) {
  if (!backwards) return forEachGranule(address, size, visit);
  for (Address end = address + size; end > address;) {
    const Address part = std::max(address, (end - 1) & ~(kGranule - 1));
    visit(part, end - part);
    end = part;
  }
}

}  // namespace heddle::runtime
