// expect: ok
// expect: assertion
// args: -DSWALLOWS
// says: without `throw;`
// pthread_exit runs destructors, cleanup handlers and `catch (...)`, from the innermost outwards.
#include <pthread.h>

#include "../../outcome.h"

struct Noted {
  long number;
  ~Noted() { note(number); }
};

static void leave() {
  const Noted inner{1};
  pthread_cleanup_push([](void*) { note(0); }, nullptr);
  pthread_exit(reinterpret_cast<void*>(6));
  pthread_cleanup_pop(0);
}

static void* worker(void*) {
  static thread_local const Noted last{5};
  const Noted outer{last.number - 1};
  try {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, leave);
  } catch (int) {
    note(-1);
  } catch (...) {
    note(3);
#ifndef SWALLOWS
    throw;
#endif
  }
  return nullptr;
}

int main() {
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    void* result = nullptr;
    pthread_create(&thread, nullptr, worker, nullptr);
    pthread_join(thread, &result);
    note(reinterpret_cast<long>(result));
  }
  outcome();
}
