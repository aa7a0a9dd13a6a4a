// expect: ok
// args: -DCASE=protectedRead
// expect: use-after-free
// args: -DCASE=unprotectedRead
// expect: assertion
// args: -DCASE=anyByte
// says: __VERIFIER_assert
// expect: incomplete
// args: -DCASE=anyInteger
// says: too many values
#include <dat3m.h>
#include <stdatomic.h>

static int* _Atomic slot;
static atomic_int isDone;

void protectedRead(void) {
  __VERIFIER_hp_t* hazard = __VERIFIER_hp_alloc();
  const int* block = __VERIFIER_hp_protect(hazard, &slot);
  __VERIFIER_assert(block == NULL || *block == 0);
  __VERIFIER_hp_free(hazard);
}

void unprotectedRead(void) {
  const int* block = slot;
  __VERIFIER_assert(block == NULL || *block == 0);
}

void anyByte(void) { __VERIFIER_assert(__VERIFIER_nondet_uchar() != 200); }
void anyInteger(void) { __VERIFIER_assert(__VERIFIER_nondet_int() != 200); }

static void* retire(void* unused) {
  __VERIFIER_hp_retire(atomic_exchange(&slot, NULL));
  __VERIFIER_final_write(isDone = 1);
  return unused;
}

int main(void) {
  slot = calloc(1, sizeof(int));
  const __VERIFIER_thread_t thread = __VERIFIER_spawn(retire, NULL);
  CASE();
  int isWaiting;
  for (__VERIFIER_loop_begin();
       __VERIFIER_spin_start(), isWaiting = !isDone, __VERIFIER_spin_end(!isWaiting), isWaiting;) {
  }
  __VERIFIER_join(thread);
}
