// libstdc++'s atomic<shared_ptr> gives up its spin lock with a relaxed fetch_sub after a load.
// That is a race inside a trusted type, so here it always releases.
#pragma once
#pragma GCC system_header

#include <bits/atomic_base.h>
#include <bits/shared_ptr.h>

// With this macro the library would describe its lock to ThreadSanitizer, which is not there.
#pragma push_macro("_GLIBCXX_TSAN")
#undef _GLIBCXX_TSAN
#define fetch_sub(__step, __order) \
  fetch_sub(__step, (__order) == memory_order_relaxed ? memory_order_release : (__order))
#include_next <bits/shared_ptr_atomic.h>
#undef fetch_sub
#pragma pop_macro("_GLIBCXX_TSAN")
