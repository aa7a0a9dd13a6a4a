// Atomic waits by their specification. libstdc++'s own spin, and share 16 queues among all
// addresses, which multiplies executions and lets one atomic's notification wake another's waiter.
//
// The library's functions are renamed, so that a call in a form that is missing here does not
// compile.
#pragma once
#pragma GCC system_header

#define __atomic_wait_address_v __unmodelled_wait_address_v
#define __atomic_wait_address __unmodelled_wait_address
#define __atomic_notify_address __unmodelled_notify_address
#include_next <bits/atomic_wait.h>
#undef __atomic_wait_address_v
#undef __atomic_wait_address
#undef __atomic_notify_address

#if __cplusplus > 201703L
extern "C" {
void __heddle_begin_wait(const volatile void* __address) noexcept;
void __heddle_end_wait(const volatile void* __address, bool __sleeps) noexcept;
void __heddle_notify(const volatile void* __address, bool __all) noexcept;
}

namespace std {

// The last thing that `__is_over` does to the atomic must be to read it.
template <typename _Tp, typename _Pred>
void __atomic_wait_address(const _Tp* __address, _Pred __is_over) noexcept {
  for (bool __over = false; !__over;) {
    __heddle_begin_wait(__address);
    __over = __is_over();
    __heddle_end_wait(__address, !__over);
  }
}

template <typename _Tp, typename _Load>
void __atomic_wait_address_v(const _Tp* __address, _Tp __old, _Load __load) noexcept {
  std::__atomic_wait_address(__address, [&] {
    const _Tp __now = __load();
    return __builtin_memcmp(__builtin_addressof(__now), __builtin_addressof(__old), sizeof(_Tp)) !=
           0;
  });
}

template <typename _Tp>
void __atomic_notify_address(const _Tp* __address, bool __all, bool /*bare*/ = false) noexcept {
  __heddle_notify(__address, __all);
}

#if _GLIBCXX_RELEASE >= 16
template <typename _Tp, typename _Pred, typename _Load>
void __atomic_wait_address(const _Tp* __address, _Pred&& __is_over, _Load&& __load,
                           bool /*bare*/ = false) noexcept {
  std::__atomic_wait_address(__address, [&] { return __is_over(__load()); });
}

inline void __atomic_wait_address_v(const int* __address, int __old, int __order,
                                    bool /*bare*/ = false) noexcept {
  std::__atomic_wait_address(__address,
                             [=] { return __atomic_load_n(__address, __order) != __old; });
}
#endif

}  // namespace std
#endif
