#include "runtime/memory/heap.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/red_zones.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/races.hpp"
#include "runtime/memory/stack_use.hpp"

namespace heddle::runtime {
namespace {

using What = LogEntry::What;

// Past this much, a thread reuses the locals that it cannot have published.
constexpr std::uint64_t kLocalsQuarantine = 256 << 10;

std::uint64_t redZoneAfter(std::uint64_t size) {
  return std::clamp<std::uint64_t>(size, abi::kSmallestRedZone, 4096);
}

// A block of no bytes still has a cell, to say whether it was freed.
std::uint64_t granulesOf(std::uint64_t size) {
  return std::max<std::uint64_t>(1, (size + kGranule - 1) / kGranule);
}

void bringToLife(Address begin, std::uint64_t size, Contents contents) {
  const std::uint8_t flags = machine.concurrent ? Cell::kLogged : 0;
  const bool isZero = contents == Contents::Zero;
  const std::uint64_t pattern = isZero ? 0 : kUndefinedByte * 0x0101'0101'0101'0101ULL;
  Cell* const cells = &cellOf(begin);
  auto* const words = pointerTo<std::uint64_t>(begin);
  const std::uint64_t whole = size / kGranule;
  const auto fill = [&](std::uint64_t index, std::uint8_t live) {
    cells[index] = {
        .head = 0, .live = live, .undefined = isZero ? std::uint8_t{0} : live, .flags = flags};
    words[index] = pattern;
  };
  if (whole >= kManyCells) {
    fill(0, 0xff);
    kKernels.fill(cells, whole, std::bit_cast<std::uint64_t>(cells[0]));
    kKernels.fill(words, whole, pattern);
  } else {
    for (std::uint64_t index = 0; index < whole; index++) fill(index, 0xff);
  }
  if (whole < granulesOf(size)) fill(whole, maskOf(0, size % kGranule));
}

Address place(Area& area, std::uint64_t size, std::uint64_t alignment, Contents contents,
              const abi::Variable* variable, Region::Storage storage, Origin origin = {}) {
  // An odd multiple, so that a program which needs more than it asked for never gets it by luck.
  const std::uint64_t unit = std::max(alignment, kGranule);
  const Address begin = roundUp(area.top + unit, 2 * unit) - unit;
  area.top = begin + size + redZoneAfter(size);
  area.highest = std::max(area.highest, area.top);
  area.blocks.push({begin, size, variable, machine.step, storage, origin});
  // Going back to a snapshot clears all cells above its top, so these need no undo log.
  bringToLife(begin, size, contents);
  return begin;
}

void checkAllHeaps(std::uint64_t more) {
  constexpr std::uint64_t kLimit = 2 * kHeapLimit;
  std::uint64_t total = more;
  for (const auto& thread : machine.threads) {
    if (thread && machine.exists(*thread)) total += thread->heap.top - thread->heap.begin;
  }
  if (total <= kLimit) return;
  fail(
      Verdict::Incomplete,
      fmt::format("the threads together allocate more than {} MiB in one execution", kLimit >> 20));
}

const Block& localAt(std::uint32_t index) {
  const Block& block = machine.self->locals.blocks[index];
  if (block.freedBy == kNoThread) [[likely]]
    return block;
  return machine.thread(block.freedBy).locals.blocks[block.freedAt];
}

const Block& liveLocal(const void* pointer) {
  const Thread& self = *machine.self;
  std::uint32_t depth = self.liveLocals.size();
  while (localAt(self.liveLocals[depth - 1]).begin != addressOf(pointer)) depth--;
  return localAt(self.liveLocals[depth - 1]);
}

void retireLocal(const Block& block) {
  if (isDead(block)) return;
  if (machine.tracing) traceEndOfLocal(block.begin, block.size);
  retire(block.begin, block.size);
}

void reclaimIfUnpublished(Area& area, std::uint32_t index) {
  const Block& block = area.blocks[index];
  if (index + 1 != area.blocks.size() || block.step != machine.step) return;
  std::memset(&cellOf(block.begin), 0, granulesOf(block.size) * sizeof(Cell));
  area.top = block.begin;
  area.blocks.pop();
}

}  // namespace

void* allocate(std::uint64_t size, std::uint64_t alignment, Contents contents,
               Region::Storage storage, Origin origin) {
  constexpr std::uint64_t kImpossible = std::uint64_t{1} << 47;
  if (size >= kImpossible || alignment >= kImpossible) return nullptr;
  Area& heap = machine.self->heap;
  const Address end = heap.top + size + alignment;
  if (end - heap.begin > kHeapLimit) {
    fail(Verdict::Incomplete,
         fmt::format("a thread allocates more than {} MiB in one execution", kHeapLimit >> 20));
  }
  if (end >> 20 != heap.top >> 20) checkAllHeaps(size);  // once a mebibyte is often enough
  const Address fresh = place(heap, size, alignment, contents, nullptr, storage, origin);
  const Block* reused = machine.reusesAddresses
                            ? machine.observers.replacesBlock(heap, alignment, contents)
                            : nullptr;
  const Address begin = reused != nullptr ? reused->begin : fresh;
  // Allocating counts as writing: another thread may use the block only if that happens before.
  for (std::uint64_t offset = 0; machine.concurrent && offset < size; offset += kGranule) {
    shadow->add(cellOf(begin + offset), {0, machine.step, machine.id, 0xff, Record::What::Write});
  }
  if (storage == Region::Storage::Heap) {
    if (begin == fresh) addToLog(What::Allocate, begin);
    if (machine.tracing || !machine.concurrent) traceBlock(TraceStep::What::Allocate, begin, size);
  }
  return pointerTo(begin);
}

const Block& liveHeapBlock(const void* pointer) {
  const Address address = addressOf(pointer);
  const Block* block = blockNear(address);
  const bool isHeap =
      block != nullptr && block->begin == address && block->storage == Region::Storage::Heap;
  if (isHeap && !isDead(*block)) return *block;
  Fault fault{.verdict = isHeap ? Verdict::DoubleFree : Verdict::InvalidFree, .point = here()};
  fault.point.address = address;
  fault.point.size = isHeap ? block->size : 0;
  fault.point.writes = fault.point.frees = true;
  if (isHeap) fault.other = findFree(address);
  fail(std::move(fault));
}

void release(void* pointer) {
  if (pointer == nullptr) return;
  const Block& block = liveHeapBlock(pointer);
  if (machine.tracing || !machine.concurrent)
    traceBlock(TraceStep::What::Free, block.begin, block.size);
  addToLog(What::Free, block.begin);
  retireFromHeap(block);
}

void retireFromHeap(const Block& block) {
  retire(block.begin, block.size);
  auto& freed = const_cast<Block&>(block);
  freed.freedBy = machine.concurrent ? machine.id : kNoThread;
  freed.freedAt = machine.step;
  machine.observers.blockReleased(block);
}

const Block& moveToDeadBlock(const Block& fresh, const Block& dead, Contents contents) {
  retire(fresh.begin, fresh.size);
  auto& revived = const_cast<Block&>(dead);
  revived.size = fresh.size;
  revived.variable = fresh.variable;
  revived.origin = fresh.origin;
  // A snapshot holds no copy of a dead block's cells, so only the log can bring them back.
  Cell* const cells = &cellOf(revived.begin);
  for (std::uint64_t index = 0; index < granulesOf(revived.size); index++) {
    cells[index].flags &= ~Cell::kLogged;
    shadow->touch(cells[index]);
  }
  bringToLife(revived.begin, revived.size, contents);
  return revived;
}

std::uint64_t sizeOfBlock(const void* pointer) { return liveHeapBlock(pointer).size; }

void retire(Address begin, std::uint64_t size) {
  machine.observers.blockDies(begin, size);
  const Access access{.address = begin, .size = size, .writes = true, .frees = true};
  machine.self->touchedMemory = true;
  Cell* const cells = &cellOf(begin);
  for (std::uint64_t index = 0, count = granulesOf(size); index < count; index++) {
    Cell& cell = cells[index];
    shadow->touch(cell);
    supersede(access, begin + index * kGranule, cell, 0xff);
    cell.live = 0;
    cell.flags |= Cell::kFreed;
  }
}

void leaveFrame(std::uint64_t depth) {
  Thread& self = *machine.self;
  while (self.liveLocals.size() > depth) {
    const std::uint32_t index = self.liveLocals.back();
    retireLocal(localAt(index));
    self.liveLocals.pop();
    if (self.locals.blocks[index].begin - self.locals.begin > kLocalsQuarantine) {
      reclaimIfUnpublished(self.locals, index);
    }
  }
  __heddle_state.localDepth = self.liveLocals.size();
}

}  // namespace heddle::runtime

using namespace heddle;           // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

void* __heddle_new_local(std::uint64_t size, std::uint64_t alignment,
                         const abi::Variable* variable) {
  Thread& self = *machine.self;
  chargeStack(size);
  if (size > kLocalsLimit || self.locals.top - self.locals.begin + size > kLocalsLimit) {
    // Dead locals count too, since they are kept in quarantine.
    fail(Verdict::Incomplete,
         fmt::format("a thread uses more than {} MiB of locals in one execution",
                     kLocalsLimit >> 20));
  }
  self.liveLocals.push(self.locals.blocks.size());
  __heddle_state.localDepth = self.liveLocals.size();
  addToLog(What::Unobservable);
  const Address fresh = place(self.locals, size, alignment, Contents::Uninitialised, variable,
                              Region::Storage::Local);
  if (!machine.reusesAddresses) [[likely]]
    return pointerTo(fresh);
  const Block* reused =
      machine.observers.replacesBlock(self.locals, alignment, Contents::Uninitialised);
  if (reused == nullptr) return pointerTo(fresh);
  const Thread& owner = *ownerOfSlot(slotOf(reused->begin));
  self.locals.blocks.back().freedBy = owner.id;
  self.locals.blocks.back().freedAt = static_cast<Step>(reused - owner.locals.blocks.begin());
  return pointerTo(reused->begin);
}

void __heddle_begin_scope(void* local) {
  if (isAllowed(Allowance::LocalScope)) return;
  const Block& block = liveLocal(local);
  retireLocal(block);
  Cell* const cells = &cellOf(block.begin);
  for (std::uint64_t index = 0; index < granulesOf(block.size); index++)
    shadow->touch(cells[index]);
  bringToLife(block.begin, block.size, Contents::Uninitialised);
}

// Where a use after the block is intended, a local lives until its function returns.
void __heddle_end_scope(void* local) {
  if (!isAllowed(Allowance::LocalScope)) retireLocal(liveLocal(local));
}

void __heddle_leave_frame(std::uint64_t depth) { leaveFrame(depth); }
