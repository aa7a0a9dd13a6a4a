// C++'s `new` and `delete`, and Rust's default allocator.
#include "runtime/core/faults.hpp"
#include "runtime/shims/libc/heap.hpp"

namespace heddle::runtime {

namespace {

Origin originOfNew(std::uint64_t alignment, bool isArray) {
  return Origin::of(isArray ? Allocator::NewArray : Allocator::New, alignment);
}

// Rust's allocator API leaves a request for no bytes undefined. Its own containers never make one.
std::size_t checkedRustSize(std::size_t size) {
  if (size == 0 && !isAllowed(Allowance::MismatchedFree)) {
    fail(Verdict::Assertion,
         "Rust's allocator is asked for 0 bytes (if that is intended, --allow mismatched-free)");
  }
  return size;
}

}  // namespace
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
  return allocateBlock(checkedRustSize(size), alignment, Contents::Uninitialised,
                       Origin::of(Allocator::Rust, alignment));
}

void* __heddle_rust_alloc_zeroed(std::size_t size, std::size_t alignment) {
  return allocateBlock(checkedRustSize(size), alignment, Contents::Zero,
                       Origin::of(Allocator::Rust, alignment));
}

void __heddle_rust_dealloc(void* block, std::size_t size, std::size_t alignment) {
  releaseBlock(block, {"Rust's `dealloc`", Origin::of(Allocator::Rust, alignment), size});
}

void* __heddle_rust_realloc(void* block, std::size_t size, std::size_t alignment,
                            std::size_t newSize) {
  return moveBlock(block, checkedRustSize(newSize),
                   {"Rust's `realloc`", Origin::of(Allocator::Rust, alignment), size});
}
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
