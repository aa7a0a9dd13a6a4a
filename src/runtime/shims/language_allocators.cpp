// C++'s `new` and `delete`, and Rust's default allocator.
#include "runtime/shims/libc/heap.hpp"

namespace heddle::runtime {

namespace {

Origin originOfNew(std::uint64_t alignment, bool isArray) {
  return Origin::of(isArray ? Allocator::NewArray : Allocator::New, alignment);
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
