#include "runtime/shims/libc/allocators.hpp"

#include <fmt/core.h>

#include "report/text.hpp"
#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/heap.hpp"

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

Origin originOfNew(std::uint64_t alignment, bool isArray) {
  return Origin::of(isArray ? Allocator::NewArray : Allocator::New, alignment);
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

using namespace heddle::runtime;  // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

// For compile/support/new_delete.cpp. An alignment of 0 stands for a form that takes none, and so
// does a size of SIZE_MAX.
void* __heddle_new(std::size_t size, std::size_t alignment, bool isArray) {
  return allocateBlock(size, alignment, Contents::Uninitialised, originOfNew(alignment, isArray));
}

void __heddle_delete(void* block, std::size_t size, std::size_t alignment, bool isArray) {
  if (block == nullptr) return;
  releaseBlock(block, {isArray ? "`delete[]`" : "`delete`", originOfNew(alignment, isArray),
                       size != SIZE_MAX ? std::optional(size) : std::nullopt});
}

// The allocator of a Rust program that has no #[global_allocator].
void* __heddle_rust_alloc(std::size_t size, std::size_t alignment) {
  return allocateBlock(size, alignment, Contents::Uninitialised,
                       Origin::of(Allocator::Rust, alignment));
}

void* __heddle_rust_alloc_zeroed(std::size_t size, std::size_t alignment) {
  return allocateBlock(size, alignment, Contents::Zero, Origin::of(Allocator::Rust, alignment));
}

void __heddle_rust_dealloc(void* block, std::size_t size, std::size_t alignment) {
  releaseBlock(block, {"Rust's `dealloc`", Origin::of(Allocator::Rust, alignment), size});
}

void* __heddle_rust_realloc(void* block, std::size_t size, std::size_t alignment,
                            std::size_t newSize) {
  return moveBlock(block, newSize,
                   {"Rust's `realloc`", Origin::of(Allocator::Rust, alignment), size});
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
