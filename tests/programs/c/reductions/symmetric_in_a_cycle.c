// The failing execution has a cycle in program order, reads-from and modification order, and
// each way to order its symmetric pair would close another. RA allows such cycles as RC11 does.
// expect: assertion
// expect: assertion
// args: --model ra
// expect: ok
// args: --model tso
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#define GET(v) atomic_load_explicit(&v, memory_order_acquire)
#define PUT(v, n) atomic_store_explicit(&v, n, memory_order_release)
static atomic_int x, y, sawX, sawY;
static void* t(void* a) {
  int r = GET(x);
  if (r == 2) PUT(y, 1);
  if (r == 1) PUT(sawX, 1);
  return 0;
}
static void* u(void* a) {
  int r = GET(y);
  if (r == 2) PUT(x, 1);
  if (r == 1) PUT(sawY, 1);
  return 0;
}
static void* w(void* a) {
  PUT(y, 2);
  return 0;
}
int main(void) {
  pthread_t h[5];
  pthread_create(&h[0], 0, t, 0);
  pthread_create(&h[1], 0, t, 0);
  pthread_create(&h[2], 0, u, 0);
  pthread_create(&h[3], 0, u, 0);
  pthread_create(&h[4], 0, w, 0);
  PUT(x, 2);
  for (int i = 0; i < 5; i++) pthread_join(h[i], 0);
  assert(!(x == 2 && y == 2 && sawX && sawY));
}
