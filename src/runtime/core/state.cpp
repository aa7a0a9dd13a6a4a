#include "runtime/core/state.hpp"

#include "runtime/core/faults.hpp"

namespace heddle::runtime {

void* RunHeap::allocate(std::uint64_t size) {
  static const bool kIsMapped = (mapFixed(kRunHeapBase, kRunHeapSize), true);
  static_cast<void>(kIsMapped);
  if (used_ + size > kRunHeapSize) {
    fail(Verdict::Incomplete, "the models of libraries need too much memory in one execution");
  }
  void* const block = pointerTo(kRunHeapBase + used_);
  used_ += roundUp(size, alignof(std::max_align_t));
  return block;
}

void* RunHeap::allocate(void*& handle, std::uint64_t size) {
  handle = allocate(size);
  handles_.push(&handle);
  return handle;
}

}  // namespace heddle::runtime
