#include "modes/loom/carried.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/image.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/baseline.hpp"
#include "runtime/memory/blocks.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/memory/snapshots.hpp"

namespace heddle::runtime::loom {
namespace {

class Hash {
 public:
  void add(std::uint64_t word) {
    value_ = (value_ ^ word) * 0x9e37'79b9'7f4a'7c15 + 1;
    value_ ^= value_ >> 32;
  }
  [[nodiscard]] std::uint64_t value() const { return value_; }

 private:
  std::uint64_t value_ = 0;
};

// Calls visit(offset, size) for each word of a range, the last of which may be short.
template <typename Visit>
void forEachWord(std::uint64_t size, Visit visit) {
  for (std::uint64_t offset = 0; offset < size; offset += kGranule)
    visit(offset, std::min(kGranule, size - offset));
}

std::uint64_t wordAt(const char* bytes, std::uint64_t size) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, size);
  return word;
}

// Everything that the run did is ordered before what follows it.
void forgetAccesses(Address begin, Address end) {
  for (Address address = begin & ~(kGranule - 1); address < end; address += kGranule) {
    Cell& cell = cellOf(address);
    cell.head = 0;
    cell.flags &= ~Cell::kLogged;
  }
}

}  // namespace

CarriedMemory::CarriedMemory() {
  for (const auto& thread : machine.threads) {
    marks_.push_back({thread->heap.top, thread->heap.blocks.size()});
    for (const Block& block : thread->heap.blocks) {
      if (block.storage == Region::Storage::Heap && !isDead(block)) liveBlocks_.push_back(block);
    }
  }
  endStartUpTrace();
  setFirstSnapshot();
  machine.concurrent = true;
}

CarriedMemory::HeapMark CarriedMemory::markOf(const Thread& thread) const {
  const std::uint32_t index = indexOf(thread.id);
  return index < marks_.size() ? marks_[index] : HeapMark{thread.heap.begin, 0};
}

bool CarriedMemory::holds(Address address) const {
  const Thread* owner = isChecked(address) ? ownerOfSlot(slotOf(address)) : nullptr;
  return owner == nullptr || owner->id == ThreadId{0} ||
         (address >= owner->heap.begin && address < markOf(*owner).top);
}

std::optional<std::uint64_t> CarriedMemory::effect() const {
  Hash hash;
  std::vector<const Block*> reached;
  // A new block counts by its contents, since its address says how the run came about.
  const auto addWord = [&](std::uint64_t word) {
    const Block* block = holds(word) ? nullptr : blockNear(word);
    if (block == nullptr || isDead(*block)) return hash.add(word);
    const auto index = std::ranges::find(reached, block) - reached.begin();
    if (index == std::ssize(reached)) reached.push_back(block);
    hash.add(static_cast<std::uint64_t>(index) << 32 ^ (word - block->begin));
  };
  bool changes = false;
  for (const Block& block : liveBlocks_) {
    if (!isDead(block)) continue;
    changes = true;
    hash.add(block.begin);
  }
  for (const SavedBytes::Piece& piece : baseline().pieces()) {
    const char* before = baseline().bytesOf(piece);
    const char* after = pointerTo<char>(piece.begin);
    if (std::memcmp(before, after, piece.size) == 0) continue;
    changes = true;
    forEachWord(piece.size, [&](std::uint64_t offset, std::uint64_t size) {
      if (wordAt(before + offset, size) == wordAt(after + offset, size)) return;
      hash.add(piece.begin + offset);
      addWord(wordAt(after + offset, size));
    });
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t index = 0; index < reached.size(); index++) {
    const Block& block = *reached[index];
    forEachWord(block.size, [&](std::uint64_t offset, std::uint64_t size) {
      addWord(wordAt(pointerTo<char>(block.begin + offset), size));
    });
  }
  return changes ? std::optional(hash.value()) : std::nullopt;
}

std::uint64_t CarriedMemory::hashOfShape(bool includingCarried) const {
  const Graph& graph = machine.graph();
  const auto counts = [&](const Event& event) {
    return includingCarried || !event.accesses() ||
           !holds(atomicObjectAt(event.action.location).address & ~kSecondWord);
  };
  Hash hash;
  for (const auto& thread : machine.threads) {
    if (!machine.exists(*thread)) continue;
    hash.add(indexOf(thread->id));
    for (const Stamp stamp : graph.eventsOf(thread->id)) {
      const Event& event = graph[stamp];
      if (!counts(event)) continue;
      hash.add(static_cast<std::uint64_t>(event.action.kind) << 1 | (event.spurious ? 1 : 0));
      if (event.action.kind == Kind::Choice) hash.add(static_cast<std::uint64_t>(event.value));
      if (event.reads()) hash.add(graph.positionOf(event.source));
      if (event.writes) hash.add(event.position);
    }
  }
  return hash.value();
}

Signature CarriedMemory::signature() const { return {hashOfShape(true), hashOfShape(false)}; }

void CarriedMemory::keep() const {
  SavedBytes kept;
  std::vector<Range> ranges;
  const auto keepCells = [&](Address begin, Address end) {
    kept.add(addressOf(&cellOf(begin)), roundUp(end, kGranule) - (begin & ~(kGranule - 1)));
    ranges.push_back({begin, end});
  };
  for (const SavedBytes::Piece& piece : baseline().pieces()) {
    kept.add(piece.begin, piece.size);
    keepCells(piece.begin, piece.begin + piece.size);
  }
  std::vector<std::pair<Address, std::vector<Block>>> heaps;
  for (const auto& thread : machine.threads) {
    const Area& heap = thread->heap;
    const HeapMark mark = markOf(*thread);
    kept.add(mark.top, heap.top - mark.top);
    keepCells(heap.begin, heap.top);
    heaps.emplace_back(heap.top, std::vector(heap.blocks.begin() + mark.blocks, heap.blocks.end()));
  }

  discard();
  kept.restore();
  for (const auto& [begin, end] : ranges) forgetAccesses(begin, end);
  for (const auto& thread : machine.threads) {
    const auto& [top, newBlocks] = heaps[indexOf(thread->id)];
    thread->heap.top = thread->heap.highest = top;
    for (const Block& block : newBlocks) thread->heap.blocks.push(block);
  }
}

void CarriedMemory::discard() {
  returnToFirstSnapshot();
  dropBaseline();
  beginTrace(0, 0);
  machine.concurrent = machine.tracing = machine.inspectsAccesses = false;
  machine.execution = nullptr;
  runOutcome() = {};
  machine.observers.runBegins();
}

}  // namespace heddle::runtime::loom
