// The default operators new and delete. Unlike libstdc++'s they tell the runtime which form was
// called, so that it can match each release with its allocation.
//
// A program may replace any of them, and may count on the rest to do what libstdc++'s do: forward
// to a simpler form, and in the end to malloc and free. So each is a weak alias, and once one has
// been replaced the others do just that.
#include <cstdint>
#include <cstdlib>
#include <new>

using std::align_val_t, std::nothrow_t, std::size_t;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void* __heddle_new(size_t size, size_t alignment, bool isArray) noexcept;
void __heddle_delete(void* block, size_t size, size_t alignment, bool isArray) noexcept;
}

namespace {

constexpr size_t kNoSize = SIZE_MAX;

bool anyIsReplaced() noexcept;

void* obtain(size_t size, align_val_t wanted, bool isArray) {
  const auto alignment = static_cast<size_t>(wanted);
  for (;;) {
    void* block = !anyIsReplaced() ? __heddle_new(size, alignment, isArray)
                  : alignment != 0 ? std::aligned_alloc(alignment, size)
                                   : std::malloc(size);
    if (block != nullptr) return block;
    const std::new_handler handler = std::get_new_handler();
    if (handler == nullptr) throw std::bad_alloc();
    handler();
  }
}

// Returns false if the caller must forward the call instead.
bool release(void* block, size_t size, align_val_t alignment, bool isArray) noexcept {
  if (anyIsReplaced()) return false;
  __heddle_delete(block, size, static_cast<size_t>(alignment), isArray);
  return true;
}

template <typename Allocate>
void* nullIfItThrows(Allocate allocate) noexcept {
  try {
    return allocate();
  } catch (...) {
    return nullptr;
  }
}

}  // namespace

// Each row is FORM(name, result, operator, parameters, exception specification, body).
// clang-format off
#define HEDDLE_FORMS(FORM)                                                                         \
  FORM(new, void*, new, (size_t n), , return obtain(n, {}, false))                                 \
  FORM(new_aligned, void*, new, (size_t n, align_val_t a), , return obtain(n, a, false))           \
  FORM(new_array, void*, new[], (size_t n), ,                                                      \
       return anyIsReplaced() ? operator new(n) : obtain(n, {}, true))                             \
  FORM(new_array_aligned, void*, new[], (size_t n, align_val_t a), ,                               \
       return anyIsReplaced() ? operator new(n, a) : obtain(n, a, true))                           \
  FORM(new_nothrow, void*, new, (size_t n, const nothrow_t&), noexcept,                            \
       return nullIfItThrows([=] { return operator new(n); }))                                     \
  FORM(new_aligned_nothrow, void*, new, (size_t n, align_val_t a, const nothrow_t&), noexcept,     \
       return nullIfItThrows([=] { return operator new(n, a); }))                                  \
  FORM(new_array_nothrow, void*, new[], (size_t n, const nothrow_t&), noexcept,                    \
       return nullIfItThrows([=] { return operator new[](n); }))                                   \
  FORM(new_array_aligned_nothrow, void*, new[], (size_t n, align_val_t a, const nothrow_t&),       \
       noexcept, return nullIfItThrows([=] { return operator new[](n, a); }))                      \
  FORM(delete, void, delete, (void* p), noexcept,                                                  \
       if (!release(p, kNoSize, {}, false)) std::free(p))                                          \
  FORM(delete_aligned, void, delete, (void* p, align_val_t a), noexcept,                           \
       if (!release(p, kNoSize, a, false)) std::free(p))                                           \
  FORM(delete_sized, void, delete, (void* p, size_t n), noexcept,                                  \
       if (!release(p, n, {}, false)) operator delete(p))                                          \
  FORM(delete_sized_aligned, void, delete, (void* p, size_t n, align_val_t a), noexcept,           \
       if (!release(p, n, a, false)) operator delete(p, a))                                        \
  FORM(delete_array, void, delete[], (void* p), noexcept,                                          \
       if (!release(p, kNoSize, {}, true)) operator delete(p))                                     \
  FORM(delete_array_aligned, void, delete[], (void* p, align_val_t a), noexcept,                   \
       if (!release(p, kNoSize, a, true)) operator delete(p, a))                                   \
  FORM(delete_array_sized, void, delete[], (void* p, size_t n), noexcept,                          \
       if (!release(p, n, {}, true)) operator delete[](p))                                         \
  FORM(delete_array_sized_aligned, void, delete[], (void* p, size_t n, align_val_t a), noexcept,   \
       if (!release(p, n, a, true)) operator delete[](p, a))                                       \
  FORM(delete_nothrow, void, delete, (void* p, const nothrow_t&), noexcept, operator delete(p))    \
  FORM(delete_aligned_nothrow, void, delete, (void* p, align_val_t a, const nothrow_t&), noexcept, \
       operator delete(p, a))                                                                      \
  FORM(delete_array_nothrow, void, delete[], (void* p, const nothrow_t&), noexcept,                \
       operator delete[](p))                                                                       \
  FORM(delete_array_aligned_nothrow, void, delete[], (void* p, align_val_t a, const nothrow_t&),   \
       noexcept, operator delete[](p, a))
// clang-format on

#define HEDDLE_DEFINE(name, Result, form, parameters, specification, ...)                     \
  extern "C" [[gnu::visibility("hidden")]] Result __default_##name parameters specification { \
    __VA_ARGS__;                                                                              \
  }                                                                                           \
  [[gnu::weak, gnu::alias("__default_" #name)]] Result operator form parameters specification;
HEDDLE_FORMS(HEDDLE_DEFINE)

namespace {

// It is one expression without branches, since it runs at every allocation.
bool anyIsReplaced() noexcept {
#define HEDDLE_COMPARE(name, Result, form, ...) \
  | int { static_cast<decltype(&__default_##name)>(&operator form) != & __default_##name }
  return (0 HEDDLE_FORMS(HEDDLE_COMPARE)) != 0;
}

}  // namespace
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
