#include "runtime/choices/address_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "runtime/choices/inputs.hpp"
#include "runtime/choices/reuse.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/state.hpp"
#include "runtime/reductions/symmetry.hpp"

namespace heddle::runtime {
namespace {

// Programs keep counters in a pointer's top bits, and marks in its lowest.
constexpr std::uint64_t kAddressBits = (std::uint64_t{1} << 48) - 1;

// Each taker multiplies the executions. One thread's own reuses, and those that only change a
// hash, soon go to the search that reuses at once.
constexpr std::size_t kMostTakers = 24;
constexpr std::size_t kMostMinorTakers = 4;
constexpr std::size_t kMostHashedBlocks = 32;

enum class Use : std::uint8_t { Compared, Hashed };

const RunState<RunList<Address>> hashedBlocks;

bool isInArena(Address address) { return isChecked(address) && !isInImage(address); }
const Thread& ownerOf(const Block& block) { return *ownerOfSlot(slotOf(block.begin)); }

const Block* blockAt(Address address) {
  const Block* block = blockNear(address);
  return block != nullptr && address - block->begin <= block->size ? block : nullptr;
}

bool isWatching() {
  if (machine.settings.reuseAddresses) return !machine.settings.inputs.reusesAtOnce;
  noteAssumption({"no-address-reuse", "no address is handed out again (--no-reuse-addresses)"});
  return false;
}

// Whether `taker` is surely allocated before the dead `donor` is freed.
bool precedesRelease(const Block& taker, const Block& donor) {
  if (donor.freedBy == kNoThread) return false;
  const ThreadId owner = ownerOf(taker).id;
  if (owner == donor.freedBy) return taker.step < donor.freedAt;
  const Graph& graph = machine.graph();
  return graph.causalPrefix(graph.before(donor.freedBy, donor.freedAt))[indexOf(owner)] >
         taker.step;
}

void learn(const Block& donor, const Block& taker, Use use) {
  if (!isWatching()) return;
  // `realloc` can stay in place, which no pair stands for.
  if (taker.isResized && use == Use::Compared) askFor(Input::Addresses);
  if (isKnownPair(donor.begin, taker.begin)) return;
  const bool isOfStartUp = ownerOf(taker).parent == kNoThread && taker.step == 0;
  const bool isMinor = use == Use::Hashed || donor.freedBy == ownerOf(taker).id;
  const bool isNew = std::ranges::count(*takers, taker.begin) == 0;
  if (isOfStartUp || (isMinor && isNew && takers->size() >= kMostMinorTakers))
    return askFor(Input::Addresses);
  if (isNew && takers->size() >= kMostTakers) {
    fail(Verdict::Incomplete,
         fmt::format("more than {} blocks could get an address that is compared after its block "
                     "is freed; --no-reuse-addresses leaves that out",
                     kMostTakers));
  }
  addPair(donor, taker);
  restartSearch();
}

// The red zone before a live block says what it has been compared with: the latest such block of
// each thread.
Cell& partnersOf(const Block& block) { return cellOf(block.begin - kGranule); }

void rememberPartner(const Block& block, const Block& partner, Use use) {
  const Thread& owner = ownerOf(partner);
  const auto position = static_cast<std::uint32_t>(&partner - owner.heap.blocks.begin());
  const auto mask = static_cast<std::uint8_t>(use);
  for (std::uint32_t index = partnersOf(block).head; index != 0; index = shadow[index].next) {
    Record& record = shadow[index];
    if (record.thread != owner.id || record.mask != mask) continue;
    record.detail = std::max(record.detail, position);
    return;
  }
  shadow->add(partnersOf(block), {0, position, owner.id, mask, Record::What::Partner});
}

// Whether a dead local's part of the stack is free by the time that `taker` is made.
bool isLeftBefore(const Block& donor, const Block& taker) {
  if (!machine.concurrent) return false;
  const Thread& owner = ownerOf(taker);
  if (slotOf(donor.begin) == owner.slot) return donor.begin < taker.begin;
  return hasEndedBefore(ownerOf(donor), machine.graph().before(owner.id, 0));
}

void consider(const Block& donor, const Block& taker, Use use) {
  if (isInLocals(donor.begin)) {
    if (isDead(donor) && isLeftBefore(donor, taker)) learn(donor, taker, use);
  } else if (isDead(donor)) {
    if (!precedesRelease(taker, donor)) learn(donor, taker, use);
  } else if (machine.concurrent) {
    rememberPartner(donor, taker, use);
  }
}

// Allocators also split, join and resize blocks, which only the search that reuses at once does.
bool mayBeSplitFor(const Block& donor, const Block& taker) {
  return donor.storage == Region::Storage::Heap && taker.storage == donor.storage &&
         isDead(donor) && !precedesRelease(taker, donor) && isWatching();
}

void considerBothWays(const Block& one, const Block& other, Use use) {
  if (&one == &other) return;
  if (!fitsInPlaceOf(one, other)) {
    if (use == Use::Compared && (mayBeSplitFor(one, other) || mayBeSplitFor(other, one)))
      askFor(Input::Addresses);
    return;
  }
  consider(one, other, use);
  consider(other, one, use);
}

// An identifier is free once its thread has been joined, or has ended detached.
bool isFreeBeforeSpawn(const Thread& donor, const Thread& taker) {
  const Graph& graph = machine.graph();
  if (donor.joinable || taker.parent == kNoThread || donor.parent == kNoThread ||
      machine.execution->stateOf(donor.id) != Execution::State::Ended) {
    return false;
  }
  const Stamp end = graph.latest(donor.id);
  const auto* join = std::ranges::find_if(graph.events(), [&](const Event& event) {
    return event.action.kind == Kind::Join && event.source == end;
  });
  const Stamp release = join != graph.events().end() ? graph.stampOf(*join) : end;
  return !views::holds(graph.causalPrefix(release), graph[graph.before(taker.id, 0)]);
}

void consider(const Thread& donor, const Thread& taker) {
  if (!isFreeBeforeSpawn(donor, taker) || isKnownPair(donor.identifier, taker.handle()) ||
      !isWatching()) {
    return;
  }
  if (takers->size() >= kMostMinorTakers && std::ranges::count(*takers, taker.handle()) == 0)
    return askFor(Input::Addresses);
  addPair(donor, taker);
  restartSearch();
}

void compareIdentifiers(Address left, Address right) {
  const Thread* one = threadInSlot(slotOf(left));
  const Thread* other = threadInSlot(slotOf(right));
  if (one == nullptr || other == nullptr || !machine.concurrent) return;
  consider(*one, *other);
  consider(*other, *one);
}

[[gnu::noinline]] void compareAddresses(Address left, Address right) {
  if (isIdentifier(left) && isIdentifier(right)) return compareIdentifiers(left, right);
  const Block* one = blockAt(left);
  if (one == nullptr || right - one->begin <= one->size) return;
  const Block* other = blockAt(right);
  if (other != nullptr && left - one->begin == right - other->begin)
    considerBothWays(*one, *other, Use::Compared);
}

// Blocks are aligned, so two places that could coincide agree in their lowest bits.
bool mayCoincide(std::uint64_t left, std::uint64_t right) {
  return ((left ^ right) & (~kAddressBits | (kGranule - 1))) == 0 &&
         isInArena(left & kAddressBits) && isInArena(right & kAddressBits);
}

void compareWords(std::uint64_t left, std::uint64_t right) {
  if (left != right && mayCoincide(left, right))
    compareAddresses(left & kAddressBits, right & kAddressBits);
}

// A set or a lock order over threads, or objects of one type. Tests for overlap rarely look like
// that.
void noteOrderOfBlocks(Address left, Address right) {
  if (isIdentifier(left) && isIdentifier(right) && left != right)
    return askFor(Input::AddressOrder);
  const Block* one = blockAt(left);
  if (one == nullptr || right - one->begin <= one->size) return;
  const Block* other = blockAt(right);
  if (other != nullptr && one->size == other->size && left - one->begin == right - other->begin)
    askFor(Input::AddressOrder);
}

void hashAddress(Address address) {
  noteAddressIsUsed(address);
  const Block* block = isIdentifier(address) ? nullptr : blockAt(address);
  if (block == nullptr && !isIdentifier(address)) return;
  const Address begin = block != nullptr ? block->begin : address;
  RunList<Address>& hashed = *hashedBlocks;
  if (std::ranges::count(hashed, begin) != 0) return;
  if (!hashed.empty())
    askFor(Input::AddressOrder);  // a table goes through its keys by their hashes
  for (const Address earlier : hashed) {
    if (isIdentifier(earlier) != isIdentifier(begin)) continue;
    if (block == nullptr) {
      compareIdentifiers(earlier, begin);
    } else if (const Block* other = blockAt(earlier)) {
      considerBothWays(*other, *block, Use::Hashed);
    }
  }
  if (hashed.size() == kMostHashedBlocks) {
    std::shift_left(hashed.begin(), hashed.end(), 1);
    hashed.pop();
  }
  hashed.push(begin);
}

void noteRelease(const Block& block) {
  for (std::uint32_t index = partnersOf(block).head; index != 0; index = shadow[index].next) {
    const Record& record = shadow[index];
    if (record.thread == machine.id) continue;  // it had made those blocks already
    const Stack<Block>& blocks = machine.thread(record.thread).heap.blocks;
    // The record stands for the thread's earlier blocks too.
    for (std::uint32_t position = record.detail + 1; position-- > 0;) {
      const Block& partner = blocks[position];
      if (precedesRelease(partner, block)) break;
      if (&partner != &block && fitsInPlaceOf(partner, block))
        learn(block, partner, static_cast<Use>(record.mask));
    }
  }
  if (mayReuseAddresses()) offerAddress(block.begin);
}

}  // namespace

void noteComparison(Value left, Value right) {
  const auto low = [](Value value) { return static_cast<std::uint64_t>(value); };
  const auto couldMatch = [](std::uint64_t one, std::uint64_t other) {
    return one == other || mayCoincide(one, other);
  };
  if (!couldMatch(low(left), low(right)) || !couldMatch(low(left >> 64), low(right >> 64))) return;
  compareWords(low(left), low(right));
  compareWords(low(left >> 64), low(right >> 64));
}

void noteComparison(const void* left, const void* right, std::uint64_t size) {
  for (std::uint64_t offset = 0; offset + sizeof(Address) <= size; offset += sizeof(Address)) {
    Address one = 0;
    Address other = 0;
    std::memcpy(&one, static_cast<const char*>(left) + offset, sizeof one);
    std::memcpy(&other, static_cast<const char*>(right) + offset, sizeof other);
    if (one != other && !mayCoincide(one, other)) return;  // this word decides, whatever the rest
    compareWords(one, other);
  }
}

void attachAddressWatch(Observers& observers) { observers.blockReleased.attach(noteRelease); }

}  // namespace heddle::runtime

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

void __heddle_compare_addresses(std::uint64_t left, std::uint64_t right) {
  compareWords(left, right);
}

void __heddle_order_addresses(std::uint64_t left, std::uint64_t right) {
  if (!isInArena(left) || !isInArena(right)) return;
  if (slotOf(left) != slotOf(right)) {
    noteAddressIsUsed(left);
    noteAddressIsUsed(right);
  }
  compareWords(left, right);
  if (mayCoincide(left, right)) noteOrderOfBlocks(left, right);
}

void __heddle_hash_address(std::uint64_t value) {
  if (isInArena(value)) hashAddress(value);
}
