/* Lets a test that was written for Dartagnan keep its #include <dat3m.h>. */
#ifndef HEDDLE_COMPAT_DAT3M_H
#define HEDDLE_COMPAT_DAT3M_H

#include "genmc.h"

#define await_while(condition) while (condition) /* NOLINT(readability-identifier-naming) */

#endif
