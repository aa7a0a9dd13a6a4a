#include "runtime/shims/libc/allocators.hpp"

#include <fmt/core.h>

#include "report/text.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {
namespace {

const char* nameOf(Allocator allocator) {
  switch (allocator) {
    case Allocator::Malloc:
      return "`malloc`";
    case Allocator::New:
      return "`new`";
    case Allocator::NewArray:
      return "`new[]`";
    case Allocator::Mapping:
      return "`mmap`";
    case Allocator::Rust:
      return "Rust's allocator";
  }
  return "";
}

std::string describeAlignment(Origin origin) {
  if (origin.alignment() == 0) return "no alignment";
  return fmt::format("an alignment of {}", origin.alignment());
}

std::string describeMismatch(const Block& block, const Release& release) {
  const std::string subject =
      fmt::format("{} block from {}", report::sized(block.size), nameOf(block.origin.allocator));
  if (block.origin.allocator != release.origin.allocator) {
    return fmt::format("{} is given to {}", subject, release.name);
  }
  if (release.size && *release.size != block.size) {
    return fmt::format("{} is given to {} as one of {}{}", subject, release.name,
                       report::counted(*release.size, "byte"),
                       block.origin.allocator == Allocator::New && *release.size < block.size
                           ? ", as happens when a base class has no virtual destructor"
                           : "");
  }
  return fmt::format("{} was allocated with {}, but is given to {} with {}", subject,
                     describeAlignment(block.origin), release.name,
                     describeAlignment(release.origin));
}

}  // namespace

void checkRelease(const void* pointer, const Release& release) {
  const Block& block = liveHeapBlock(pointer);
  if (block.origin == release.origin && release.size.value_or(block.size) == block.size) return;
  if (isAllowed(Allowance::MismatchedFree)) return;
  Fault fault{.verdict = Verdict::InvalidFree,
              .message = describeMismatch(block, release),
              .point = here()};
  fault.point.address = block.begin;
  fault.point.size = block.size;
  fault.point.writes = fault.point.frees = true;
  fail(std::move(fault));
}

}  // namespace heddle::runtime
