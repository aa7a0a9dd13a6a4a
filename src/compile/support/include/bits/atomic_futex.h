// The library would make a future's timed wait in its own machine code, which cannot follow a
// deadline that comes from a clock. Renaming the functions lets them be defined here instead.
#pragma once
#pragma GCC system_header

#define _M_futex_wait_until _M_wait_visibly
#define _M_futex_wait_until_steady _M_wait_visibly_steady
#include_next <bits/atomic_futex.h>
#undef _M_futex_wait_until
#undef _M_futex_wait_until_steady

#if __cplusplus >= 201103L
// Returns false for a timeout.
extern "C" bool __heddle_wait_for_future(unsigned* __word, unsigned __value, bool __is_timed,
                                         bool __is_steady, long __seconds,
                                         long __nanoseconds) noexcept;

inline bool std::__atomic_futex_unsigned_base::_M_wait_visibly(unsigned* __word, unsigned __value,
                                                               bool __is_timed, chrono::seconds __s,
                                                               chrono::nanoseconds __ns) {
  return __heddle_wait_for_future(__word, __value, __is_timed, false, __s.count(), __ns.count());
}

inline bool std::__atomic_futex_unsigned_base::_M_wait_visibly_steady(unsigned* __word,
                                                                      unsigned __value,
                                                                      bool __is_timed,
                                                                      chrono::seconds __s,
                                                                      chrono::nanoseconds __ns) {
  return __heddle_wait_for_future(__word, __value, __is_timed, true, __s.count(), __ns.count());
}
#endif
