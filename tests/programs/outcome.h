// How a C or C++ program reports its outcome to `run.py --native`.
#pragma once

#include <assert.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char outcomeSoFar[1024];

// Adds a result. The calls must be ordered with each other.
static inline void note(long result) {
  const size_t length = strlen(outcomeSoFar);
  snprintf(outcomeSoFar + length, sizeof outcomeSoFar - length, "%ld,", result);
}

static inline void outcome(void) {
  const char* sought = getenv("SOUGHT_OUTCOME");
  if (sought != NULL && strcmp(sought, outcomeSoFar) == 0) {
    assert(!"this is the outcome that is sought");
  }
  printf("outcome: %s\n", outcomeSoFar);
}

// For a call that fails with -1: adds 0, or its errno negated.
#define NOTE_WITH_ERRNO(call) note((long)(call) == -1 ? -errno : 0)
