// malloc and its relatives, and anonymous mappings.
#include "runtime/shims/libc/heap.hpp"

#include <sys/mman.h>

#include <bit>

#include "runtime/memory/heap.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/system.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kMallocAlignment = alignof(std::max_align_t);

void* allocateOrSetErrno(std::size_t size, std::size_t alignment = kMallocAlignment,
                         Contents contents = Contents::Uninitialised, Origin origin = {}) {
  void* block = allocateBlock(size, alignment, contents, origin);
  return block != nullptr ? block : nullWithErrno(ENOMEM);
}

template <typename Char>
Char* duplicate(const Char* text, std::size_t limit) {
  const std::size_t length = useText(text, limit).size();
  auto* copy = static_cast<Char*>(allocateOrSetErrno((length + 1) * sizeof(Char)));
  if (length != 0) copyBytes(copy, text, length * sizeof(Char));
  store(copy + length, Char{});
  return copy;
}

void* copyToNewBlock(void* block, std::size_t size, const Release& release) {
  checkRelease(block, release);
  const std::size_t kept = std::min<std::size_t>(sizeOfBlock(block), size);
  void* moved =
      allocateBlock(size, release.origin.alignment(), Contents::Uninitialised, release.origin);
  if (moved == nullptr) return nullptr;
  const_cast<Block&>(liveHeapBlock(moved)).isResized = true;
  if (kept != 0) copyBytes(moved, block, kept);
  releaseBlock(block, release);
  return moved;
}

}  // namespace

void* allocateBlock(std::size_t size, std::size_t alignment, Contents contents, Origin origin) {
  alignment = std::max(alignment, kMallocAlignment);
  return allocate(size, alignment, contents, Region::Storage::Heap, origin);
}

void* moveBlock(void* block, std::size_t size, const Release& release) {
  void* moved = copyToNewBlock(block, size, release);
  if (moved == nullptr || !machine.settings.inputs.reusesAtOnce) return moved;
  // That allocator now has the old block to give, so a second move ends in place.
  Release second = release;
  if (second.size) second.size = size;
  return copyToNewBlock(moved, size, second);
}

void releaseBlock(void* block, const Release& release) {
  checkRelease(block, release);
  runtime::release(block);
}

char* copyToHeap(std::string_view text) {
  auto* copy = static_cast<char*>(allocateOrSetErrno(text.size() + 1));
  storeText(copy, text);
  return copy;
}

HEDDLE_MODEL(void*, malloc)(size_t size) { return allocateOrSetErrno(size); }

HEDDLE_MODEL(void*, calloc)(size_t count, size_t size) {
  return allocateOrSetErrno(bytesOf(count, size), kMallocAlignment, Contents::Zero);
}

HEDDLE_MODEL(void, free)(void* block) {
  if (block != nullptr) releaseBlock(block, {.name = "`free`"});
}

HEDDLE_MODEL(void*, realloc)(void* block, size_t size) {
  if (block == nullptr) return allocateOrSetErrno(size);
  const Release release{.name = "`realloc`"};
  if (size == 0) {
    releaseBlock(block, release);
    return nullptr;
  }
  void* moved = moveBlock(block, size, release);
  return moved != nullptr ? moved : nullWithErrno(ENOMEM);
}

HEDDLE_MODEL(void*, reallocarray)(void* block, size_t count, size_t size) {
  return model_realloc(block, bytesOf(count, size));
}

// glibc rounds an alignment up to a power of two.
HEDDLE_MODEL(void*, memalign)(size_t alignment, size_t size) {
  if (alignment > SIZE_MAX / 2 + 1) return nullWithErrno(EINVAL);
  return allocateOrSetErrno(size, std::bit_ceil(alignment));
}
HEDDLE_ALIAS(aligned_alloc, memalign);

HEDDLE_MODEL(void*, valloc)(size_t size) { return allocateOrSetErrno(size, kPageSize); }

HEDDLE_MODEL(int, posix_memalign)(void** result, size_t alignment, size_t size) {
  if (!std::has_single_bit(alignment) || alignment < sizeof(void*)) return EINVAL;
  void* block = allocateBlock(size, alignment, Contents::Uninitialised);
  if (block == nullptr) return ENOMEM;
  store(result, block);
  return 0;
}

HEDDLE_MODEL(size_t, malloc_usable_size)(void* block) {
  return block == nullptr ? 0 : sizeOfBlock(block);
}

HEDDLE_MODEL(int, malloc_trim)(size_t /*pad*/) { return 0; }

HEDDLE_MODEL(char*, strdup)(const char* text) { return duplicate(text, kNoLimit); }
HEDDLE_MODEL(char*, strndup)(const char* text, size_t limit) { return duplicate(text, limit); }
HEDDLE_MODEL(wchar_t*, wcsdup)(const wchar_t* text) { return duplicate(text, kNoLimit); }

HEDDLE_MODEL(void*, mmap)
(void* /*hint*/, size_t size, int protection, int flags, int /*file*/, off_t /*offset*/) {
  if ((flags & MAP_ANONYMOUS) == 0) unsupported("a call to `mmap` that maps a file");
  if ((flags & (MAP_FIXED | MAP_FIXED_NOREPLACE)) != 0) {
    unsupported("a call to `mmap` with a fixed address");
  }
  if (protection != (PROT_READ | PROT_WRITE)) {
    unsupported("a call to `mmap` with a protection other than read and write");
  }
  if (size == 0 || size > SIZE_MAX - kPageSize) {
    failWithErrno(size == 0 ? EINVAL : ENOMEM);
    return MAP_FAILED;
  }
  void* block = allocateOrSetErrno(roundUp(size, kPageSize), kPageSize, Contents::Zero,
                                   Origin::of(Allocator::Mapping));
  return block != nullptr ? block : MAP_FAILED;
}
HEDDLE_ALIAS(mmap64, mmap);

HEDDLE_MODEL(int, munmap)(void* begin, size_t size) {
  if (addressOf(begin) % kPageSize != 0 || size == 0) return failWithErrno(EINVAL);
  const Block* block = blockNear(addressOf(begin));
  if (block == nullptr || block->begin != addressOf(begin) ||
      block->size != roundUp(size, kPageSize)) {
    unsupported("a call to `munmap` on anything but one whole mapping");
  }
  checkRelease(begin, {.name = "`munmap`", .origin = Origin::of(Allocator::Mapping)});
  release(begin);
  return 0;
}

HEDDLE_MODEL(int, madvise)(void* begin, size_t size, int advice) {
  switch (advice) {
    case MADV_DONTNEED:
      fillBytes(begin, 0, roundUp(size, kPageSize));
      return 0;
    case MADV_NORMAL:
    case MADV_RANDOM:
    case MADV_SEQUENTIAL:
    case MADV_WILLNEED:
    case MADV_HUGEPAGE:
    case MADV_NOHUGEPAGE:
    case MADV_DONTDUMP:
      return 0;
    default:
      unsupported("a call to `madvise` with this advice");
  }
}

}  // namespace heddle::runtime
