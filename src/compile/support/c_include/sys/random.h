/* Tells a global's array field from its struct; see bits/heddle_fields.h. */
#pragma GCC system_header

#include_next <sys/random.h>

#if !defined __HEDDLE_SYS_RANDOM_H && !defined getrandom && !defined getentropy
#define __HEDDLE_SYS_RANDOM_H
#include <bits/heddle_fields.h>

__HEDDLE_OVERLOADS(ssize_t, getrandom, size_t, unsigned)
__HEDDLE_OVERLOADS(int, getentropy, size_t)
#endif
