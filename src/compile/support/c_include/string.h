/* In IR, the address of a global struct is also that of its first field. So a call whose target
 * is known to be a part of an object goes to an overload, which is given that part's size.
 * compile/passes/subscripts.cpp turns it back into the ordinary operation. */
#pragma GCC system_header

#include_next <string.h>

#if !defined __HEDDLE_STRING_H && !defined memcpy && !defined memmove && !defined memset
#define __HEDDLE_STRING_H

#define __HEDDLE_OVERLOAD(__name, __Source)                                                \
  __attribute__((__overloadable__, __nothrow__)) void* __name(                             \
      void* const __to __attribute__((__pass_object_size__(1))), __Source, size_t)         \
      __attribute__((                                                                      \
          __enable_if__(__builtin_object_size(__to, 1) < __builtin_object_size(__to, 0) && \
                            __builtin_object_size(__to, 0) != __SIZE_MAX__,                \
                        ""))) __asm__("__heddle_field_" #__name)

#ifdef __cplusplus
extern "C++" {
#endif
__HEDDLE_OVERLOAD(memcpy, const void*);
__HEDDLE_OVERLOAD(memmove, const void*);
__HEDDLE_OVERLOAD(memset, int);
#ifdef __cplusplus
}
#endif

#undef __HEDDLE_OVERLOAD
#endif
