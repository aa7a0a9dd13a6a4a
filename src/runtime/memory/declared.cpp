#include "runtime/memory/declared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/core/state.hpp"
#include "runtime/core/tracing.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/memory/locations.hpp"
#include "runtime/memory/plain.hpp"
#include "runtime/memory/unshared.hpp"

namespace heddle::runtime {
namespace {

struct Promoted {
  CallStack stack;
  bool writes;
  bool operator==(const Promoted&) const = default;
};

const Refinement<std::vector<Promoted>> promoted("declared-accesses");

struct Statistics {
  Address begin;
  std::uint64_t size;
};
const RunState<RunList<Statistics>> statistics;
const CheckState<bool> hasStatistics;  // in any run

bool isStatistic(Address address) {
  const auto holds = [&](const Statistics& each) { return address - each.begin < each.size; };
  return *hasStatistics && machine.concurrent && std::ranges::any_of(*statistics, holds) &&
         cellOf(address).live != 0;
}

template <typename Visit>
void forEachPiece(Address address, std::uint64_t size, Visit visit) {
  for (std::uint64_t offset = 0; offset < size;) {
    const std::uint64_t piece =
        std::min(size - offset, *declaredPieceSize - (address + offset) % *declaredPieceSize);
    visit(offset, piece);
    offset += piece;
  }
}

bool promote(const Point& point, const std::string& declaration) {
  if (point.atomic || !point.traceStep) return false;
  if (trace().steps[*point.traceStep].what == TraceStep::What::Allocate) return false;
  const Promoted access{trace().steps[*point.traceStep].stack, point.writes};
  if (access.stack.empty() || std::ranges::count(*promoted, access) != 0) return false;
  promoted->push_back(access);
  addAssumption(
      {"declared-race",
       fmt::format("this {} is explored as a relaxed atomic, since its race is declared by `{}`",
                   point.writes ? "write" : "read", declaration),
       access.stack});
  return true;
}

}  // namespace

bool declareRace(const Fault& race, const std::string& declaration) {
  if (race.point.frees) return false;
  const bool first = promote(race.point, declaration);
  return promote(*race.other, declaration) || first;
}

void declareStatistics(Address begin, std::uint64_t size) {
  if (begin % kGranule != 0 || size % kGranule != 0) {
    fail(Verdict::Error, "heddle_statistics needs an address and a size that are multiples of 8");
  }
  forEachGranule(begin, size, [](Address word, std::uint64_t) { makePrivate(word); });
  statistics->push({begin, size});
  *hasStatistics = machine.inspectsAccesses = true;
}

bool hasDeclaredRaces() { return !promoted->empty() || *hasStatistics; }

bool isDeclared(const void* address, bool writes) {
  if (isStatistic(addressOf(address))) return true;
  if (promoted->empty()) return false;  // finding the caller is slow inside libstdc++
  const Address caller = innermostCaller();
  return std::ranges::any_of(*promoted, [&](const Promoted& access) {
    return access.stack.front() == caller && access.writes == writes &&
           isCurrentCallStack(access.stack);
  });
}

std::uint64_t loadAsAtomic(const void* address, void* buffer, std::uint64_t size) {
  if (!isChecked(addressOf(address))) {
    std::memcpy(buffer, address, size);
    return 0;
  }
  std::uint64_t undefined = 0;
  forEachPiece(addressOf(address), size, [&](std::uint64_t offset, std::uint64_t piece) {
    const AtomicResult result = accessAtomic(addressOf(address) + offset,
                                             loadOf(piece, Order::Relaxed, Operation::Declared));
    std::memcpy(static_cast<char*>(buffer) + offset, &result.old, piece);
    if (offset < 64) undefined |= std::uint64_t{result.undefined} << offset;
  });
  return undefined;
}

void storeAsAtomic(void* address, const void* buffer, std::uint64_t size) {
  if (!isChecked(addressOf(address))) return storeBytes(address, buffer, size);
  forEachPiece(addressOf(address), size, [&](std::uint64_t offset, std::uint64_t piece) {
    std::uint64_t value = 0;
    std::memcpy(&value, static_cast<const char*>(buffer) + offset, piece);
    accessAtomic(addressOf(address) + offset,
                 storeOf(piece, value, Order::Relaxed, Operation::Declared));
  });
}

}  // namespace heddle::runtime
