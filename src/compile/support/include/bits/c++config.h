// Stands in front of libstdc++'s own configuration header.
#pragma once
#pragma GCC system_header

#include_next <bits/c++config.h>

// Heddle names the release whose archive it will link, and has made sure that it knows that one.
#if defined __HEDDLE_LIBSTDCXX && _GLIBCXX_RELEASE != __HEDDLE_LIBSTDCXX
#error "these headers are of another libstdc++ than its archive; choose one with --gcc-install-dir"
#endif

// Instantiates std::string in the program, where it is instrumented, before C++20 too. Streams stay
// in the library: threads may share std::cout, though its code does not order their accesses.
#undef _GLIBCXX_EXTERN_TEMPLATE
#define _GLIBCXX_EXTERN_TEMPLATE -1

// Has std::vector say which part of its storage holds elements. See runtime/shims/cxx/vectors.cpp.
#undef _GLIBCXX_SANITIZE_STD_ALLOCATOR
#undef _GLIBCXX_SANITIZE_VECTOR
#define _GLIBCXX_SANITIZE_STD_ALLOCATOR 1
#define _GLIBCXX_SANITIZE_VECTOR 1
#ifdef __cplusplus
extern "C" __attribute__((__nothrow__)) void __sanitizer_annotate_contiguous_container(
    const void*, const void*, const void*, const void*) __asm__("__heddle_resize_vector");
#endif

// The assertions of the containers are always on, as checks of bounds. The others stay as the
// program and the library chose.
#if defined __cplusplus && !defined _GLIBCXX_NO_ASSERTIONS

#ifdef _GLIBCXX_ASSERTIONS
#define __HEDDLE_ASSERTS_ALL true
#else
#define __HEDDLE_ASSERTS_ALL false
#define _GLIBCXX_ASSERTIONS 1
#endif

#define __HEDDLE_IN(__file) (__builtin_strcmp(__FILE_NAME__, __file) == 0)
#define __HEDDLE_IN_CONTAINER                                                                 \
  (__HEDDLE_IN("array") || __HEDDLE_IN("basic_string.h") || __HEDDLE_IN("bitset") ||          \
   __HEDDLE_IN("cow_string.h") || __HEDDLE_IN("expected") || __HEDDLE_IN("forward_list.h") || \
   __HEDDLE_IN("mdspan") || __HEDDLE_IN("optional") || __HEDDLE_IN("ranges_util.h") ||        \
   __HEDDLE_IN("span") || __HEDDLE_IN("stl_bvector.h") || __HEDDLE_IN("stl_deque.h") ||       \
   __HEDDLE_IN("stl_list.h") || __HEDDLE_IN("stl_queue.h") || __HEDDLE_IN("stl_stack.h") ||   \
   __HEDDLE_IN("stl_vector.h") || __HEDDLE_IN("string_view") || __HEDDLE_IN("valarray"))

// A marker for the passes; see compile/passes/markers.hpp.
extern "C" __attribute__((__nothrow__)) void __heddle_require(bool, const char*);
extern "C" __attribute__((__nothrow__, __noreturn__)) void __heddle_assert_fail(
    const char*, const char*, unsigned, const char*) __asm__("__assert_fail");

#undef __glibcxx_assert
#define __glibcxx_assert(__holds)                                                               \
  do {                                                                                          \
    if (__HEDDLE_IN_CONTAINER && !__builtin_is_constant_evaluated()) {                          \
      __heddle_require(bool(__holds),                                                           \
                       "a container is asked for an element that it does not "                  \
                       "have: the C++ library requires `" #__holds "`");                        \
    } else if ((__HEDDLE_ASSERTS_ALL || __builtin_is_constant_evaluated()) && !bool(__holds)) { \
      __heddle_assert_fail(#__holds, __FILE__, __LINE__, __func__);                             \
    }                                                                                           \
  } while (false)

#endif
