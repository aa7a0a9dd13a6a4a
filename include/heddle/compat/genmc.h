/* The `__VERIFIER_` interface of GenMC, Dartagnan and SV-COMP, so that a test that was written for
 * them can keep its #include <genmc.h>. */
#ifndef HEDDLE_COMPAT_GENMC_H
#define HEDDLE_COMPAT_GENMC_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming,modernize-*) */
void __VERIFIER_assume(int condition);
#define __VERIFIER_assume(condition) (__VERIFIER_assume)(!!(condition))

/* Tests often make these macros of their own, which the parentheses keep from expanding. */
void(__VERIFIER_assert)(int condition);
void(__VERIFIER_error)(void);
void(__VERIFIER_atomic_begin)(void);
void(__VERIFIER_atomic_end)(void);

/* Each value of the first three is tried. With any of the others, the verdict is not `ok`. */
bool __VERIFIER_nondet_bool(void);
char __VERIFIER_nondet_char(void);
unsigned char __VERIFIER_nondet_uchar(void);
short __VERIFIER_nondet_short(void);
unsigned short __VERIFIER_nondet_ushort(void);
int __VERIFIER_nondet_int(void);
unsigned __VERIFIER_nondet_uint(void);
long __VERIFIER_nondet_long(void);
unsigned long __VERIFIER_nondet_ulong(void);

/* Hints that let other checkers skip executions. Heddle runs the code as it is. */
void __VERIFIER_loop_begin(void);
void __VERIFIER_loop_bound(int bound);
void __VERIFIER_spin_start(void);
void __VERIFIER_spin_end(int isDone);
void __VERIFIER_method_begin(const char* name, int32_t argument);
void __VERIFIER_method_end(const char* name, int32_t result);
#define __VERIFIER_optional(...) \
  do {                           \
    __VA_ARGS__;                 \
  } while (0)
#define __VERIFIER_local_write __VERIFIER_optional
#define __VERIFIER_final_write __VERIFIER_optional
#define __VERIFIER_helped_CAS __VERIFIER_optional
#define __VERIFIER_helping_CAS __VERIFIER_optional
#define __VERIFIER_speculative_read(access) (access)
#define __VERIFIER_confirming_read(access) (access)
#define __VERIFIER_confirming_CAS(access) (access)
#define __VERIFIER_final_CAS(access) (access)

/* Persistency is `unsupported` once either function is reached. */
void __VERIFIER_pbarrier(void);
void* __VERIFIER_palloc(size_t size);
#define __VERIFIER_persistent_storage(declaration) declaration

#define __VERIFIER_malloc malloc
#define __VERIFIER_free free

typedef pthread_t __VERIFIER_thread_t;
unsigned __VERIFIER_tid(void);

static inline __VERIFIER_thread_t __VERIFIER_spawn(void* (*routine)(void*), void* argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, routine, argument);
  return thread;
}

static inline void* __VERIFIER_join(__VERIFIER_thread_t thread) {
  void* result;
  pthread_join(thread, &result);
  return result;
}

/* Heddle finds symmetric threads itself, unless their results are asked for. */
#define __VERIFIER_spawn_symmetric(routine, argument, like) \
  ((void)(like), __VERIFIER_spawn(routine, argument))
#define __VERIFIER_join_symmetric(thread) ((void)pthread_join(thread, NULL))

typedef struct __VERIFIER_plock {
  pthread_mutex_t lock;
} __VERIFIER_plock_t;
#define __VERIFIER_plock_lock(plock) pthread_mutex_lock(&(plock)->lock)
#define __VERIFIER_plock_unlock(plock) pthread_mutex_unlock(&(plock)->lock)

/* Hazard pointers. A retired block is freed at once, or never if it is protected just then: another
 * execution retires it later, and finds any use that the protection did not cover. */
typedef struct __VERIFIER_hazard {
  void* block;
  struct __VERIFIER_hazard* next;
} __VERIFIER_hp_t;
__attribute__((weak)) __VERIFIER_hp_t* __VERIFIER_hazards;

static inline __VERIFIER_hp_t* __VERIFIER_hp_alloc(void) {
  __VERIFIER_hp_t* hazard = (__VERIFIER_hp_t*)calloc(1, sizeof *hazard);
  while (!__atomic_compare_exchange_n(&__VERIFIER_hazards, &hazard->next, hazard, false,
                                      __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
  }
  return hazard;
}

static inline void* __VERIFIER_hp_protect(__VERIFIER_hp_t* hazard, const volatile void* source) {
  void* const volatile* pointer = (void* const volatile*)source;
  void* block = __atomic_load_n(pointer, __ATOMIC_RELAXED);
  for (;;) {
    void* again;
    __atomic_store_n(&hazard->block, block, __ATOMIC_RELEASE);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    again = __atomic_load_n(pointer, __ATOMIC_ACQUIRE);
    if (again == block) return block;
    block = again;
  }
}

static inline void __VERIFIER_hp_clear(__VERIFIER_hp_t* hazard) {
  __atomic_store_n(&hazard->block, (void*)NULL, __ATOMIC_RELEASE);
}
#define __VERIFIER_hp_free __VERIFIER_hp_clear

static inline void __VERIFIER_hp_retire(void* block) {
  __VERIFIER_hp_t* hazard;
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  for (hazard = __atomic_load_n(&__VERIFIER_hazards, __ATOMIC_ACQUIRE); hazard;
       hazard = hazard->next) {
    if (__atomic_load_n(&hazard->block, __ATOMIC_ACQUIRE) == block) return;
  }
  free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming,modernize-*) */

#ifdef __cplusplus
}
#endif

#endif
