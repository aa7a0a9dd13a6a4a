// The hooks of compile/support/include/memory_resource. The library's pool runs as it is, but the
// program gets a heap block in place of each part, with red zones and a life of its own.
#include <fmt/core.h>

#include "runtime/os/model.hpp"
#include "runtime/shims/libc/heap.hpp"

namespace heddle::runtime {
namespace {

struct Loan {
  void* block;
  const void* pool;
  void* part;  // equal to the block if the program supplied the pool's memory
  std::size_t size;
  std::size_t alignment;

  // One pool may lend another's part on, at the same address.
  [[nodiscard]] std::pair<Address, Address> key() const {
    return {addressOf(pool), addressOf(block)};
  }
};

// Sorted, so that their order does not depend on the schedule.
const RunState<RunList<Loan>> loans;

Loan* firstFrom(const void* pool, const void* block) {
  return std::ranges::lower_bound(*loans, std::pair(addressOf(pool), addressOf(block)), {},
                                  &Loan::key);
}

void end(Loan* entry) {
  const Loan loan = *entry;
  std::copy(entry + 1, loans->end(), entry);
  loans->pop();
  if (loan.block == loan.part) return;
  releaseBlock(loan.block, {"a pool", Origin::of(Allocator::New, loan.alignment), loan.size});
}

[[noreturn]] void reportRelease(const void* block, std::string message) {
  Fault fault{.verdict = Verdict::InvalidFree, .message = std::move(message), .point = here()};
  fault.point.address = addressOf(block);
  fault.point.writes = fault.point.frees = true;
  fail(std::move(fault));
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

void* __heddle_lend_part(void* part, const void* pool, std::size_t size, std::size_t alignment,
                         bool mayMove) {
  // An upstream of the program's that only passes requests on ends in the aligned `operator new`.
  const Block* const source = blockNear(addressOf(part));
  mayMove =
      mayMove || (source != nullptr && source->storage == Region::Storage::Heap &&
                  source->origin.allocator == Allocator::New && source->origin.alignment() != 0);
  void* const block = mayMove ? allocateBlock(size, alignment, Contents::Uninitialised,
                                              Origin::of(Allocator::New, alignment))
                              : part;
  const auto index = firstFrom(pool, block) - loans->begin();
  loans->push({block, pool, part, size, alignment});
  std::rotate(loans->begin() + index, loans->end() - 1, loans->end());
  return block;
}

void* __heddle_return_part(void* block, const void* pool, std::size_t size, std::size_t alignment) {
  Loan* const loan = firstFrom(pool, block);
  if (loan == loans->end() || loan->pool != pool || loan->block != block) {
    const Block* const near = blockNear(addressOf(block));
    if (near != nullptr && isDead(*near)) release(block);  // reports the second release
    reportRelease(block, "a pool is given a block that it has not handed out");
  }
  if ((loan->size != size || loan->alignment != alignment) &&
      !isAllowed(Allowance::MismatchedFree)) {
    reportRelease(block, fmt::format("a pool's block of size {} and alignment {} is given back "
                                     "with size {} and alignment {}",
                                     loan->size, loan->alignment, size, alignment));
  }
  void* const part = loan->part;
  end(loan);
  return part;
}

void __heddle_release_pool(const void* pool) {
  for (;;) {
    Loan* const after = firstFrom(pool, pointerTo(UINTPTR_MAX));
    if (after == loans->begin() || after[-1].pool != pool) return;
    end(after - 1);
  }
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

}  // namespace heddle::runtime
