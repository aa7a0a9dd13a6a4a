// pthread_exit, cleanup handlers, and the settings for cancellation, which never comes.
//
// As in glibc, the thread is unwound by force. That runs C++ destructors, and the handlers of code
// that has exceptions. Plain C registers a jump buffer for each handler, and the unwinding is
// interrupted by a jump when it comes to that frame.
#include <unwind.h>

#include <cerrno>
#include <csetjmp>
#include <utility>

#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/libc/thread_storage.hpp"
#include "runtime/shims/pthreads/pthread.hpp"

namespace heddle::runtime {

HEDDLE_MODEL(void, longjmp)(__jmp_buf_tag* target, int value);

namespace {

struct Cleanup {
  Address frame;  // just below that of the function that registered it
  __pthread_unwind_buf_t* jump;
  _pthread_cleanup_buffer* call;  // instead, from code that was built for an old glibc
  int cancelType;                 // to go back to
};

struct Exiting {
  RunList<Cleanup> cleanups;
  void* result = nullptr;
  int cancelState = PTHREAD_CANCEL_ENABLE;
  int cancelType = PTHREAD_CANCEL_DEFERRED;
};
const PerThread<Exiting> exiting;

Cleanup popCleanup() {
  if (exiting->cleanups.empty()) fail(Verdict::Crash, "a cleanup handler is popped twice");
  const Cleanup innermost = exiting->cleanups.back();
  exiting->cleanups.pop();
  return innermost;
}

// Called for each frame, before its destructors run.
_Unwind_Reason_Code visitFrame(int /*version*/, _Unwind_Action actions,
                               _Unwind_Exception_Class /*kind*/, _Unwind_Exception* /*exception*/,
                               _Unwind_Context* context, void* /*argument*/) {
  const bool isLast = (actions & _UA_END_OF_STACK) != 0;
  while (!exiting->cleanups.empty() &&
         (isLast || _Unwind_GetCFA(context) > exiting->cleanups.back().frame)) {
    const Cleanup cleanup = popCleanup();
    if (cleanup.jump != nullptr) {
      model_longjmp(reinterpret_cast<__jmp_buf_tag*>(cleanup.jump->__cancel_jmp_buf), 1);
    }
    load (&cleanup.call->__routine)(load(&cleanup.call->__arg));
  }
  if (isLast) exitThread(exiting->result);
  return _URC_NO_REASON;
}

void onSwallowed(_Unwind_Reason_Code /*reason*/, _Unwind_Exception* /*exception*/) {
  fail(Verdict::Assertion,
       "`catch (...)` ends the unwinding of `pthread_exit` without `throw;`, so glibc aborts");
}

[[noreturn]] void unwindThread() {
  // The C++ library looks at it, so it lies in the program's memory.
  static const char kIdentity = 0;
  auto* const exception = static_cast<_Unwind_Exception*>(
      threadLocal(&kIdentity, sizeof(_Unwind_Exception), alignof(_Unwind_Exception), nullptr));
  exception->exception_cleanup = onSwallowed;
  _Unwind_ForcedUnwind(exception, visitFrame, nullptr);
  fail(Verdict::Crash, "`pthread_exit` cannot unwind the thread's stack");
}

int exchangeSetting(int& setting, int wanted, int* old) {
  if (wanted != 0 && wanted != 1) return EINVAL;  // each has just these two values
  const int previous = std::exchange(setting, wanted);
  if (old != nullptr) store(old, previous);
  return 0;
}

}  // namespace

HEDDLE_MODEL(void, pthread_exit)(void* result) {
  exiting->result = result;
  unwindThread();
}
HEDDLE_MODEL(void, thrd_exit)(int result) {
  model_pthread_exit(pointerTo(static_cast<unsigned>(result)));
}

HEDDLE_MODEL(void, __pthread_register_cancel)(__pthread_unwind_buf_t* buffer) {
  exiting->cleanups.push({.frame = addressOf(__builtin_frame_address(0)), .jump = buffer});
}
HEDDLE_MODEL(void, __pthread_unregister_cancel)() { popCleanup(); }
HEDDLE_MODEL(void, __pthread_unwind_next)() { unwindThread(); }

HEDDLE_MODEL(void, __pthread_register_cancel_defer)(__pthread_unwind_buf_t* buffer) {
  exiting->cleanups.push(
      {.frame = addressOf(__builtin_frame_address(0)),
       .jump = buffer,
       .cancelType = std::exchange(exiting->cancelType, PTHREAD_CANCEL_DEFERRED)});
}
HEDDLE_MODEL(void, __pthread_unregister_cancel_restore)() {
  exiting->cancelType = popCleanup().cancelType;
}

HEDDLE_MODEL(void, _pthread_cleanup_push)(_pthread_cleanup_buffer* buffer, void (*routine)(void*),
                                          void* argument) {
  store(buffer, {.__routine = routine, .__arg = argument});
  exiting->cleanups.push({.frame = addressOf(__builtin_frame_address(0)), .call = buffer});
}
HEDDLE_MODEL(void, _pthread_cleanup_pop)(_pthread_cleanup_buffer* buffer, int runs) {
  popCleanup();
  if (runs != 0) load (&buffer->__routine)(load(&buffer->__arg));
}

// For C that is compiled with -fexceptions.
HEDDLE_MODEL(void, __pthread_cleanup_routine)(__pthread_cleanup_frame* frame) {
  if (load(&frame->__do_it) != 0) load (&frame->__cancel_routine)(load(&frame->__cancel_arg));
}

HEDDLE_MODEL(int, pthread_setcancelstate)(int state, int* old) {
  return exchangeSetting(exiting->cancelState, state, old);
}
HEDDLE_MODEL(int, pthread_setcanceltype)(int type, int* old) {
  return exchangeSetting(exiting->cancelType, type, old);
}
HEDDLE_MODEL(void, pthread_testcancel)() {}

}  // namespace heddle::runtime
