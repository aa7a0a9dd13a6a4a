#include "runtime/memory/baseline.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "runtime/core/faults.hpp"
#include "runtime/core/state.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

constexpr std::uint64_t kMinProtectedPages = 2;
// Each boundary between protected and open pages is a kernel mapping, and those are limited.
constexpr std::size_t kMaxOpenedPieces = 8192;

struct ProtectedRange {
  Range range;
  std::uint64_t pieceSize;
  std::vector<bool> isOpen;
};

const CheckState<SavedBytes> copies;
const CheckState<std::vector<ProtectedRange>> protectedRanges;

void save(Address begin, std::uint64_t size) {
  const auto pageSize = static_cast<Address>(getpagesize());
  const Address end = begin + size;
  const Range pages{roundUp(begin, pageSize), end / pageSize * pageSize};
  if (pages.end < pages.begin + kMinProtectedPages * pageSize ||
      protectedRanges->size() >= kMaxOpenedPieces ||
      mprotect(pointerTo(pages.begin), pages.end - pages.begin, PROT_READ) != 0) {
    return copies->add(begin, size);
  }
  copies->add(begin, pages.begin - begin);
  copies->add(pages.end, end - pages.end);
  const std::uint64_t guarded = pages.end - pages.begin;
  const std::uint64_t pieceSize = roundUp(guarded / kMaxOpenedPieces + 1, pageSize);
  protectedRanges->push_back({pages, pieceSize, std::vector<bool>(guarded / pieceSize + 1)});
}

}  // namespace

void takeBaseline() {
  Thread& first = machine.thread(ThreadId{0});
  // A reset could not bring back a local whose place had been reused.
  for (Block& block : first.locals.blocks) block.step = UINT32_MAX;
  for (const Range& range : machine.writableGlobals) save(range.begin, range.end - range.begin);
  for (const auto& thread : machine.threads) forEachRangeInUse(*thread, 0, 0, save);
}

void dropBaseline() {
  for (const ProtectedRange& guarded : *protectedRanges) {
    const auto [begin, end] = guarded.range;
    if (mprotect(pointerTo(begin), end - begin, PROT_READ | PROT_WRITE) != 0)
      giveUp("cannot make the program's memory writable again");
  }
  protectedRanges->clear();
  copies->clear();
}

const SavedBytes& baseline() { return *copies; }

bool noteFirstWrite(Address address) {
  for (ProtectedRange& guarded : *protectedRanges) {
    if (address < guarded.range.begin || address >= guarded.range.end) continue;
    const std::uint64_t index = (address - guarded.range.begin) / guarded.pieceSize;
    if (guarded.isOpen[index]) return false;
    guarded.isOpen[index] = true;
    const Address begin = guarded.range.begin + index * guarded.pieceSize;
    const Address end = std::min(begin + guarded.pieceSize, guarded.range.end);
    copies->add(begin, end - begin);
    return mprotect(pointerTo(begin), end - begin, PROT_READ | PROT_WRITE) == 0;
  }
  return false;
}

}  // namespace heddle::runtime
