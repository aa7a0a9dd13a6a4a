/* In IR, the address of a global struct is also that of its first field, and `s.a` is `&s.a`. So a
 * call whose target is known to be a part of an object goes to an overload, which is given that
 * part's size, and whose name has the size of the target's elements. compile/passes/fields.cpp
 * turns it back into the ordinary call. */
#pragma once
#pragma GCC system_header

#define __HEDDLE_OVERLOAD(__Element, __size, __Result, __name, ...)                        \
  __attribute__((__overloadable__, __nothrow__)) __Result __name(                          \
      __Element* const __to __attribute__((__pass_object_size__(1))), __VA_ARGS__)         \
      __attribute__((                                                                      \
          __enable_if__(__builtin_object_size(__to, 1) < __builtin_object_size(__to, 0) && \
                            __builtin_object_size(__to, 0) != __SIZE_MAX__,                \
                        ""))) __asm__("__heddle_field_" #__size #__name);

#define __HEDDLE_EACH_OVERLOAD(...)                \
  __HEDDLE_OVERLOAD(void, 0, __VA_ARGS__)          \
  __HEDDLE_OVERLOAD(char, 1, __VA_ARGS__)          \
  __HEDDLE_OVERLOAD(unsigned char, 1, __VA_ARGS__) \
  __HEDDLE_OVERLOAD(int, 4, __VA_ARGS__)           \
  __HEDDLE_OVERLOAD(unsigned, 4, __VA_ARGS__)      \
  __HEDDLE_OVERLOAD(long, 8, __VA_ARGS__)          \
  __HEDDLE_OVERLOAD(unsigned long, 8, __VA_ARGS__)

/* Takes the result, the name, and the parameters after the target. C only warns of a target that is
 * volatile, for which all the overloads above would be equally bad. */
#ifdef __cplusplus
#define __HEDDLE_OVERLOADS(...)       \
  extern "C++" {                      \
  __HEDDLE_EACH_OVERLOAD(__VA_ARGS__) \
  }
#else
#define __HEDDLE_OVERLOADS(...)       \
  __HEDDLE_EACH_OVERLOAD(__VA_ARGS__) \
  __HEDDLE_OVERLOAD(const volatile void, 0, __VA_ARGS__)
#endif
