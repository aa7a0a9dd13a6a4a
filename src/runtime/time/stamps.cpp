#include "runtime/time/stamps.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "runtime/core/state.hpp"
#include "runtime/memory/shadow.hpp"
#include "runtime/time/arithmetic.hpp"
#include "runtime/time/decisions.hpp"

namespace heddle::runtime::time {
namespace {

struct Piece {
  Address begin;
  std::uint8_t size;
  Term term;               // of an atomic: unknown() once it has computed with a time, else 0
  bool isAtomic = false;   // it keeps this until its block dies, or a plain time is stored
  Address followedTo = 0;  // the read that comes next, up to here, has been given the term

  [[nodiscard]] Address end() const { return begin + size; }
};
const RunState<RunList<Piece>> pieces;  // by address
const PerThread<RunList<StampWrite>> writes;
const CheckState<std::unordered_map<std::uint64_t, Term>> termsByHandle;

struct Handed {
  const void* function;
  std::uint32_t index;
  Term term;
};
const RunState<RunList<Handed>> handed;

constexpr unsigned kOffsetUnit = 256;  // see Node::Kind::Bytes

bool isTimed(Address address) {
  return isChecked(address) && (cellOf(address).flags & Cell::kTimed) != 0;
}

// Every load of code that follows times asks this.
[[gnu::always_inline]] inline bool mayHoldTime(Address address, std::uint64_t size) {
  return machine.holdsTimes && (size > kGranule || isTimed(address) || isTimed(address + size - 1));
}

// It may hold pieces of dead blocks, whose cells have lost the flag.
std::span<Piece> overlapping(Address address, std::uint64_t size) {
  Piece* first = std::ranges::partition_point(
      *pieces, [&](const Piece& piece) { return piece.end() <= address; });
  return {first, std::find_if(first, pieces->end(),
                              [&](const Piece& piece) { return piece.begin >= address + size; })};
}

void replace(std::span<Piece> old, std::span<const Piece> with) {
  const std::size_t index = old.data() - pieces->begin();
  const std::size_t after = pieces->size() - index - old.size();
  pieces->resize(index + std::max(old.size(), with.size()) + after);
  Piece* place = pieces->begin() + index;
  std::memmove(place + with.size(), place + old.size(), after * sizeof(Piece));
  std::ranges::copy(with, place);
  pieces->resize(index + with.size() + after);
}

void logWrite(Address place, Term term) {
  writes->push({place, term, currentMark().entries});
  addToLog(LogEntry::What::Unobservable);
}

void addPiece(Piece piece) {
  if (!isChecked(piece.begin)) return loseTrack("is stored outside the program's memory");
  machine.holdsTimes = true;
  forEachGranule(piece.begin, piece.size, [](Address part, std::uint64_t) {
    if (isTimed(part)) return;
    replace(overlapping(part & ~(kGranule - 1), kGranule), {});
    shadow->touch(cellOf(part));
    cellOf(part).flags |= Cell::kTimed;
  });
  replace(overlapping(piece.begin, piece.size), {&piece, 1});
  if (!piece.isAtomic) logWrite(piece.begin, piece.term);
}

std::uint64_t bitsAt(Address address, std::uint64_t size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, pointerTo(address), std::min<std::uint64_t>(size, sizeof bits));
  return bits;
}

std::uint64_t handleOf(Term term, std::uint64_t size) {
  const auto handle = static_cast<std::uint64_t>(truncate(nodeOf(term).hash, size));
  termsByHandle->insert_or_assign(handle, term);
  return handle;
}

Term termOf(const Piece& piece, std::uint64_t bits) {
  if (!piece.isAtomic) return piece.term;
  const auto known = termsByHandle->find(static_cast<std::uint64_t>(truncate(bits, piece.size)));
  return known != termsByHandle->end() ? known->second : piece.term;
}

// To the part that lies in the range.
Piece cut(const Piece& piece, Address address, std::uint64_t size) {
  const Address begin = std::max(piece.begin, address);
  const auto length = static_cast<std::uint8_t>(std::min(piece.end(), address + size) - begin);
  if (length == piece.size) return piece;
  return {begin, length, floorOf(piece.term, Wide{1} << 8 * (begin - piece.begin))};
}

// The pieces that have terms, cut down to the range, which is about to be read.
std::vector<Piece> follow(Address address, std::uint64_t size) {
  std::vector<Piece> found;
  if (!pieces.isUsed()) return found;
  for (Piece& piece : overlapping(address, size)) {
    piece.followedTo = std::min(piece.end(), address + size);
    const Term term = isTimed(piece.begin) ? termOf(piece, bitsAt(piece.begin, piece.size)) : 0;
    if (term != 0) found.push_back(cut({piece.begin, piece.size, term}, address, size));
  }
  return found;
}

Term bundle(Address address, std::span<const Piece> found) {
  std::vector<Node::Part> parts;
  for (const Piece& piece : found)
    parts.push_back({piece.term, Wide{piece.begin - address} * kOffsetUnit + piece.size});
  return parts.empty() ? 0 : bytes(std::move(parts));
}

// Calling conventions pack small fields into one word.
Term pack(Address address, std::uint64_t size, std::span<const Piece> parts) {
  auto rest = Wide{bitsAt(address, size)};
  Term sum = constant(0);
  for (const Piece& part : parts) {
    const Wide unit = Wide{1} << 8 * (part.begin - address);
    rest -= bitsAt(part.begin, part.size) * unit;
    sum = add(sum, valueIn(part.term, 8 * part.size, false), unit);
  }
  return plus(sum, rest);
}

Term join(Address address, std::uint64_t size, std::span<const Piece> found) {
  if (found.size() == 1 && found[0].size == size) return found[0].term;
  return found.empty() || size > kGranule ? bundle(address, found) : pack(address, size, found);
}

// The pieces of the bytes at `address`, if they have this term.
std::vector<Piece> split(Address address, std::uint64_t size, Term term) {
  if (nodeOf(term).kind != Node::Kind::Bytes)
    return {{address, static_cast<std::uint8_t>(size), term}};
  std::vector<Piece> found;
  for (const auto& [part, place] : nodeOf(term).parts) {
    found.push_back({address + static_cast<std::uint64_t>(place / kOffsetUnit),
                     static_cast<std::uint8_t>(place % kOffsetUnit), part});
  }
  return found;
}

void checkRead(Address address, std::uint64_t size) {
  for (Piece& piece : overlapping(address, size)) {
    if (piece.isAtomic) continue;
    if (std::max(address, piece.begin) >= piece.followedTo)
      loseTrack("is read by code that does not follow times");
    if (address + size >= piece.followedTo) piece.followedTo = 0;
  }
}

// What is left of a piece that is partly overwritten is no longer known.
void forget(Address address, std::uint64_t size) {
  const std::span<Piece> old = overlapping(address, size);
  if (std::ranges::all_of(old, &Piece::isAtomic)) return;
  std::array<Piece, kGranule + 2> kept{};
  std::size_t count = 0;
  for (const Piece& piece : old) {
    const auto keep = [&](Address begin, Address end, Term term) {
      if (begin < end) kept[count++] = {begin, static_cast<std::uint8_t>(end - begin), term};
    };
    if (piece.isAtomic) {
      kept[count++] = piece;
      continue;
    }
    logWrite(piece.begin, 0);
    keep(piece.begin, address, unknown());
    keep(address + size, piece.end(), unknown());
  }
  replace(old, std::span(kept).first(count));
}

Piece* atomicAt(Address address, std::uint64_t size) {
  if (!isTimed(address)) return nullptr;
  const std::span<Piece> found = overlapping(address, size);
  return found.size() == 1 && found[0].isAtomic && found[0].size == size ? found.data() : nullptr;
}

Term take(const void* function, std::uint32_t index) {
  if (!handed.isUsed()) return 0;
  for (Handed& each : *handed) {
    if (each.index != index || (function != nullptr && each.function != function)) continue;
    const Term term = each.term;
    each = handed->back();
    handed->pop();
    return term;
  }
  return 0;
}

[[gnu::noinline]] void give(const void* function, std::uint32_t index, Term term) {
  if (std::ranges::any_of(*handed, [&](const Handed& earlier) {
        return earlier.function != function || earlier.index >= index;
      })) {
    checkHandOver();
  }
  handed->push({function, index, term});
}

}  // namespace

[[gnu::noinline]] Term takeStamp(const void* address, std::uint64_t size) {
  const Address begin = addressOf(address);
  if (!mayHoldTime(begin, size)) return 0;
  return join(begin, size, follow(begin, size));
}

[[gnu::noinline]] void putStamp(void* address, std::uint64_t size, Term term) {
  for (const Piece& piece : split(addressOf(address), size, term)) {
    if (piece.end() <= addressOf(address) + size) addPiece(piece);
  }
}

Term takeArgument(unsigned position) { return take(nullptr, position * abi::kPartsPerArgument); }

void giveResult(const void* model, Term term) {
  if (term != 0) give(model, abi::kFirstResult, term);
}

void checkHandOver() {
  if (!handed.isUsed() || handed->empty()) return;
  handed->resize(0);
  loseTrack("was passed to a function that does not follow times");
}

std::span<const StampWrite> ownStampWrites() {
  if (!writes.isUsedBy(machine.id)) return {};
  return *writes;
}

void attachStamps(Observers& observers) {
  observers.timeRead.attach(checkRead);
  observers.timeOverwritten.attach(forget);
  observers.takesTimes.attach([](const void* from, std::uint64_t size) {
    return bundle(addressOf(from), follow(addressOf(from), size));
  });
  observers.putsTimes.attach(putStamp);
}

}  // namespace heddle::runtime::time

using namespace heddle;                 // NOLINT(google-build-using-namespace)
using namespace heddle::runtime;        // NOLINT(google-build-using-namespace)
using namespace heddle::runtime::time;  // NOLINT(google-build-using-namespace)

Term __heddle_time_load(const void* address, std::uint64_t size) {
  return mayHoldTime(addressOf(address), size) ? takeStamp(address, size) : 0;
}

void __heddle_time_store(void* address, std::uint64_t size, Term term) {
  if (term != 0) putStamp(address, size, term);
}

Term __heddle_time_part(const void* structure, Term whole, std::uint64_t offset,
                        std::uint64_t size) {
  if (whole == 0) return 0;
  const Address begin = addressOf(structure) + offset;
  std::vector<Piece> found;
  for (const Piece& piece : split(addressOf(structure), sizeof(Wide), whole)) {
    if (piece.end() > begin && piece.begin < begin + size) found.push_back(cut(piece, begin, size));
  }
  return join(begin, size, found);
}

std::uint64_t __heddle_time_before_atomic(void* address, std::uint64_t size, Term term,
                                          std::uint64_t value, abi::TimeAccess access) {
  const Address begin = addressOf(address);
  if (term == 0 && !isTimed(begin)) return 0;
  if (!isChecked(begin) || (cellOf(begin).live & maskOf(begin, 1)) == 0) return 0;
  if (atomicAt(begin, size) == nullptr) {
    // No atomic access has followed the plain store of this first value, which would have come
    // here.
    const Term initial = takeStamp(address, size);
    if (initial == 0 && term == 0) return 0;
    if (initial != 0) {
      const std::uint64_t handle = handleOf(initial, size);
      std::memcpy(address, &handle, size);
    }
    addPiece({.begin = begin, .size = static_cast<std::uint8_t>(size), .isAtomic = true});
  }
  if (access == abi::TimeAccess::Orders) loseTrack("is awaited in an atomic");
  if (term == 0) return 0;
  if (access == abi::TimeAccess::Copies) return value ^ handleOf(term, size);
  atomicAt(begin, size)->term = unknown();
  return 0;
}

Term __heddle_time_after_atomic(const void* address, std::uint64_t size, std::uint64_t value,
                                abi::TimeAccess access) {
  Piece* piece = atomicAt(addressOf(address), size);
  if (piece == nullptr) return 0;
  const Term term = termOf(*piece, value);
  if (term != 0 && access == abi::TimeAccess::Computes) piece->term = unknown();
  if (access == abi::TimeAccess::Orders) loseTrack("is awaited in an atomic");
  return term;
}

void __heddle_time_give(Term term, const void* function, std::uint32_t index) {
  if (term != 0) give(function, index, term);
}

Term __heddle_time_take(const void* function, std::uint32_t index) { return take(function, index); }

void __heddle_time_carry(Term before, Term after) {
  if (before != after) logWrite(addressOf(__builtin_return_address(0)), after);
}
