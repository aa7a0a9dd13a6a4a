// setjmp and longjmp. glibc's own work on a fiber; the models add the end of the skipped locals.
#undef _FORTIFY_SOURCE  // its longjmp refuses stacks that it does not know
#include <csetjmp>
#include <cstddef>

#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"

namespace heddle::runtime {
namespace {

// No signal mask is saved, so its first word is free. That is within the shorter buffer of
// pthread_cleanup_push too.
auto& savedDepth(__jmp_buf_tag* target) { return target->__saved_mask.__val[0]; }

constexpr std::size_t kUsedSize = offsetof(__jmp_buf_tag, __saved_mask) + sizeof(std::uint64_t);

}  // namespace

extern "C" [[gnu::used]] __jmp_buf_tag* heddlePrepareJump(__jmp_buf_tag* target) {
  willWrite(target, kUsedSize);
  savedDepth(target) = __heddle_state.localDepth;
  return target;
}

HEDDLE_MODEL(void, longjmp)(__jmp_buf_tag* target, int value) {
  useBytes(target, kUsedSize);
  __jmp_buf_tag copy{};
  __builtin_memcpy(&copy, target, kUsedSize);
  leaveFrame(savedDepth(&copy));
  _longjmp(&copy, value);
}
HEDDLE_ALIAS(_longjmp, longjmp);
HEDDLE_ALIAS(siglongjmp, longjmp);
HEDDLE_ALIAS(__longjmp_chk, longjmp);

}  // namespace heddle::runtime

// _setjmp must see the program's own frame, so its model has to end in a true tail call.
asm(R"(
  .pushsection .text
  .p2align 4
  .irp name, model_setjmp, model__setjmp, model___sigsetjmp
  .globl \name
  .type \name, %function
\name:
  .endr
)"
#if defined(__x86_64__)
    R"(
  push %rbp
  mov %rsp, %rbp
  call heddlePrepareJump
  pop %rbp
  mov %rax, %rdi
  jmp _setjmp@PLT
)"
#elif defined(__aarch64__)
    R"(
  stp x29, x30, [sp, -16]!
  mov x29, sp
  bl heddlePrepareJump
  ldp x29, x30, [sp], 16
  b _setjmp
)"
#else
#error "setjmp has no model for this processor"
#endif
    ".popsection");
