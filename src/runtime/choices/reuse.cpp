#include "runtime/choices/reuse.hpp"

#include <algorithm>
#include <ranges>

#include "runtime/choices/uncounted.hpp"
#include "runtime/core/red_zones.hpp"
#include "runtime/core/scheduler.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/reductions/symmetry.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint64_t kClassOfIdentifiers = 0;

struct Donor {
  Address address;
  std::uint64_t sizeClass;
  bool isFreeFromStart;  // no event offers it: it is a local, or was freed in start-up
};
const Refinement<std::vector<Donor>> donors("address-donors");

// The values of a donor's hidden word.
enum Offer : std::uint8_t { kUntouched, kOffered, kTaken };
Address offerKeyOf(Address donor) { return donor | Address{1} << 61; }

struct Reuse {
  Address begin;
  Block before;
};
const CheckState<std::vector<Reuse>> reuses;
const PerThread<RunList<Address>> freedBlocks;
const PerThread<RunList<Address>> freedIdentifiers;
const RunState<RunList<Address>> keptFresh;

bool isFree(const Block& block) {
  const auto isInBlock = [&](Address address) { return address - block.begin < block.size; };
  return isDead(block) && std::ranges::none_of(*keptFresh, isInBlock);
}

// glibc's chunks grow in steps of 16 bytes from 24, which is less than any red zone.
std::uint64_t sizeClassOf(const Block& block) {
  const std::uint64_t chunk = std::max<std::uint64_t>(roundUp(block.size + 8, 16), 32);
  return chunk + static_cast<std::uint64_t>(block.storage);
}

void add(Donor donor, Address taker) {
  if (std::ranges::count(*donors, donor.address, &Donor::address) == 0) donors->push_back(donor);
  if (std::ranges::count(*takers, taker) == 0) takers->push_back(taker);
  forbidSymmetry();
}

bool isDonor(Address address) {
  return machine.concurrent && std::ranges::count(*donors, address, &Donor::address) != 0;
}

void offer(Address address) {
  accessHidden(offerKeyOf(address), storeOf(4, kOffered, Order::Release, Operation::Internal));
}

// If it is not on offer yet, the offer revisits this read.
void take(Address address, bool isFreeFromStart) {
  const Action update = updateOf(4, Update::Exchange, kTaken, Order::Acquire, Operation::Internal);
  const Action ifFree = isFreeFromStart ? onlyIf(update, Test::NotEqual, kTaken)
                                        : onlyIf(update, Test::Equal, kOffered);
  if (!accessHidden(offerKeyOf(address), ifFree).wrote) stopThread(Stop::Duplicate);
}

// An identifier needs two offers: its thread's end, and this one for the join or the detach.
Address releaseOf(Address identifier) { return identifier + 1; }

// Returns 0 in the branch that keeps the fresh address.
template <typename Fits>
Address chooseDonor(Address fresh, Fits fits) {
  if (!machine.concurrent || std::ranges::count(*takers, fresh) == 0 ||
      machine.observers.isUndisturbed())
    return 0;
  auto fitting = std::views::filter(*donors, fits);
  const auto count = static_cast<std::uint32_t>(std::ranges::distance(fitting));
  if (count == 0) return 0;
  const auto tag = static_cast<std::uint8_t>(Operation::Internal);
  const auto choice = static_cast<std::ptrdiff_t>(
      perform({.operand = count + 1, .kind = Kind::Choice, .weak = true, .tag = tag}).value);
  if (choice == 0) return 0;

  const Donor donor = *std::next(fitting.begin(), choice - 1);
  *isUncounted = true;
  const bool isOwnLocal = isInLocals(donor.address) && slotOf(donor.address) == machine.self->slot;
  if (!isOwnLocal) take(donor.address, donor.isFreeFromStart);
  return donor.address;
}

// In another execution, something else may lie at a donor's address.
const Block* findFreePlace(Address address, const Block& taker) {
  const Block* block = blockNear(address);
  const bool isThere = block != nullptr && block->begin == address;
  return isThere && isFree(*block) && fitsInPlaceOf(taker, *block) ? block : nullptr;
}

// How large a dead block could become, with a red zone left before the next.
std::uint64_t roomOf(const Block& block) {
  const Area& heap = ownerOfSlot(slotOf(block.begin))->heap;
  const Address next = &block == &heap.blocks.back() ? heap.top : (&block + 1)->begin;
  return next - block.begin - abi::kSmallestRedZone;
}

// The thread's latest or oldest freed block of this size, or else the latest that has room.
const Block* takeLatestFreed(const Block& fresh, std::uint64_t alignment) {
  constexpr std::ptrdiff_t kMostConsidered = 64;
  RunList<Address>& freed = *freedBlocks;
  const Block* chosen = nullptr;
  const bool prefersOldest = machine.settings.inputs.seed != 0;
  for (const Address address : std::views::reverse(freed) | std::views::take(kMostConsidered)) {
    const Block* block = blockNear(address);
    if (isIdentifier(address) || address % alignment != 0 || !isFree(*block) ||
        block->storage != fresh.storage || roomOf(*block) < fresh.size) {
      continue;
    }
    if (chosen == nullptr || fitsInPlaceOf(fresh, *block)) chosen = block;
    if (fitsInPlaceOf(fresh, *block) && !prefersOldest) break;
  }
  if (chosen != nullptr) freed.removeIf([=](Address each) { return each == chosen->begin; });
  return chosen;
}

// So that `realloc` can let the block grow where it is.
void leaveRoomAfter(const Block& block, Area& area) {
  constexpr std::uint64_t kMostRoom = 1 << 16;
  area.top += std::min(4 * block.size + 64, kMostRoom);
  area.highest = std::max(area.highest, area.top);
}

const Block& move(const Block& fresh, const Block& donor, Contents contents) {
  machine.canBeSaved = false;
  if (machine.concurrent) {
    reuses->push_back({donor.begin, donor});
    reuses->push_back({fresh.begin, fresh});
  }
  addToLog(LogEntry::What::Change);
  machine.observers.addressReused(donor.begin);
  return moveToDeadBlock(fresh, donor, contents);
}

const Block* chooseBlock(Area& area, std::uint64_t alignment, Contents contents) {
  const Block& fresh = area.blocks.back();
  alignment = std::max(alignment, kGranule);
  if (machine.settings.inputs.reusesAtOnce) {
    if (isInLocals(fresh.begin)) return nullptr;
    leaveRoomAfter(fresh, area);
    const Block* donor = takeLatestFreed(fresh, alignment);
    return donor != nullptr ? &move(fresh, *donor, contents) : nullptr;
  }
  const Address address = chooseDonor(fresh.begin, [&](const Donor& donor) {
    if (donor.sizeClass != sizeClassOf(fresh) || donor.address % alignment != 0) return false;
    if (slotOf(donor.address) == slotOf(fresh.begin)) return donor.address < fresh.begin;
    const Thread* owner = threadInSlot(slotOf(donor.address));
    return !isInLocals(fresh.begin) ||
           (owner != nullptr && hasEndedBefore(*owner, machine.graph().before(machine.id, 0)));
  });
  if (address == 0) return nullptr;
  const Block* donor = findFreePlace(address, fresh);
  if (donor == nullptr) stopThread(Stop::Duplicate);
  return &move(fresh, *donor, contents);
}

// No snapshot follows a reuse.
void undoReuses() {
  for (; !reuses->empty(); reuses->pop_back())
    const_cast<Block&>(*blockNear(reuses->back().begin)) = reuses->back().before;
}

}  // namespace

bool fitsInPlaceOf(const Block& taker, const Block& donor) {
  return sizeClassOf(taker) == sizeClassOf(donor) &&
         (taker.storage != Region::Storage::Local || taker.size == donor.size);
}

bool hasEndedBefore(const Thread& thread, Stamp event) {
  const Graph& graph = machine.graph();
  const Step seen = graph.happensBefore(event)[indexOf(thread.id)];
  return seen != 0 && graph.at(thread.id, seen - 1).action.kind == Kind::End;
}

bool isKnownPair(Address donor, Address taker) {
  return std::ranges::count(*takers, taker) != 0 &&
         std::ranges::count(*donors, donor, &Donor::address) != 0;
}

void addPair(const Block& donor, const Block& taker) {
  add({donor.begin, sizeClassOf(donor), isInLocals(donor.begin) || donor.freedBy == kNoThread},
      taker.begin);
}

void addPair(const Thread& donor, const Thread& taker) {
  add({donor.identifier, kClassOfIdentifiers, false}, taker.handle());
}

Address chooseIdentifier(const Thread& child) {
  if (machine.settings.inputs.reusesAtOnce) {
    RunList<Address>& freed = *freedIdentifiers;
    if (freed.empty()) return child.handle();
    const Address taken = machine.settings.inputs.seed != 0 ? freed[0] : freed.back();
    freed.removeIf([=](Address each) { return each == taken; });
    return taken;
  }
  const Address donated = chooseDonor(child.handle(), [&](const Donor& donor) {
    return donor.sizeClass == kClassOfIdentifiers && donor.address != child.handle();
  });
  if (donated == 0) return child.handle();
  take(releaseOf(donated), /*isFreeFromStart=*/false);
  return donated;
}

void giveUpIdentifier(const Thread& thread) {
  if (!machine.settings.inputs.reusesAtOnce) {
    if (isDonor(thread.identifier)) offer(releaseOf(thread.identifier));
  } else if (thread.parent != kNoThread &&
             hasEndedBefore(thread, machine.execution->currentOf(machine.id))) {
    freedIdentifiers->push(thread.identifier);
  }
}

void offerAddress(Address address) {
  if (machine.settings.inputs.reusesAtOnce) {
    freedBlocks->push(address);
  } else if (isDonor(address)) {
    offer(address);
  }
}

void neverReuse(Address address) {
  if (mayReuseAddresses()) keptFresh->push(address);
}

void attachAddressReuse(Observers& observers) {
  observers.runBegins.attach([] { machine.reusesAddresses = mayReuseAddresses(); });
  observers.replacesBlock.attach(chooseBlock);
  observers.rewinds.attach(undoReuses);
}

}  // namespace heddle::runtime
