/* Tells a global's array field from its struct; see bits/heddle_fields.h. */
#pragma GCC system_header

#include_next <string.h>

#if !defined __HEDDLE_STRING_H && !defined memcpy && !defined memmove && !defined memset
#define __HEDDLE_STRING_H
#include <bits/heddle_fields.h>

__HEDDLE_OVERLOADS(void*, memcpy, const void*, size_t)
__HEDDLE_OVERLOADS(void*, memmove, const void*, size_t)
__HEDDLE_OVERLOADS(void*, memset, int, size_t)
#if defined __USE_MISC && !defined explicit_bzero
__HEDDLE_OVERLOADS(void, explicit_bzero, size_t)
#endif
#endif
