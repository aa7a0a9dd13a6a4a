// Each sleep as one call that only passes time, so that a back-off loop is seen to be one, and no
// branch depends on how long it is.
#pragma once
#pragma GCC system_header

#define sleep_for __library_sleep_for
#define sleep_until __library_sleep_until
#include_next <bits/this_thread_sleep.h>
#undef sleep_for
#undef sleep_until

#if __cplusplus >= 201103L
extern "C" void __heddle_pass_time(double __nanoseconds) noexcept;
extern "C" void __heddle_time_out(double __nanoseconds) noexcept;

namespace std {

// For a timed wait that gives up.
template <typename _Rep, typename _Period>
inline void __time_out(const chrono::duration<_Rep, _Period>& __span) {
  __heddle_time_out(chrono::duration<double, nano>(__span).count());
}

// In floating point, since a difference of times may overflow or be unsigned.
template <typename _Clock, typename _Duration>
inline chrono::duration<double, nano> __time_until(
    const chrono::time_point<_Clock, _Duration>& __end) {
  using _Span = chrono::duration<double, nano>;
  return _Span(__end.time_since_epoch()) - _Span(_Clock::now().time_since_epoch());
}

namespace this_thread {

template <typename _Rep, typename _Period>
inline void sleep_for(const chrono::duration<_Rep, _Period>& __span) {
  __heddle_pass_time(chrono::duration<double, nano>(__span).count());
}

template <typename _Clock, typename _Duration>
inline void sleep_until(const chrono::time_point<_Clock, _Duration>& __end) {
  do {
    sleep_for(std::__time_until(__end));
  } while (!_Clock::is_steady && _Clock::now() < __end);
}

}  // namespace this_thread
}  // namespace std
#endif
