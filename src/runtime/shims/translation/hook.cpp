#include "runtime/shims/translation/hook.hpp"

#include <fmt/core.h>

#include <cstring>

#include "runtime/core/faults.hpp"
#include "runtime/memory/accesses.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/shims/translation/library_accesses.hpp"
#include "runtime/shims/translation/translator.hpp"

// Saves all that a C++ function may change, apart from the x87 registers, which the runtime leaves
// alone. Its unwind table hides the caller's two adjustments of the stack.
asm(R"(
  .pushsection .text
  .p2align 4
  .type heddleTranslationHook, @function
heddleTranslationHook:
  .cfi_startproc
  .cfi_def_cfa %rsp, 144
  .cfi_offset %rip, -144
  push %rbp
  .cfi_def_cfa_offset 152
  .cfi_offset %rbp, -152
  mov %rsp, %rbp
  .cfi_def_cfa_register %rbp
  .irp name, rax, rcx, rdx, rsi, r8, r9, r10, r11
  push %\name
  .endr
  lahf
  seto %al
  push %rax
  mov %rsp, %rsi
  sub $256, %rsp
  and $-16, %rsp
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps %xmm\index, 16 * \index(%rsp)
  .endr
  call heddleServeTranslation
  .irp index, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
  movaps 16 * \index(%rsp), %xmm\index
  .endr
  lea -72(%rbp), %rsp
  pop %rax
  add $127, %al
  sahf
  .irp name, r11, r10, r9, r8, rsi, rdx, rcx, rax
  pop %\name
  .endr
  mov 16(%rbp), %rdi
  pop %rbp
  .cfi_def_cfa %rsp, 144
  .cfi_restore %rbp
  ret $136
  .cfi_endproc
  .size heddleTranslationHook, . - heddleTranslationHook
  .popsection
)");

extern "C" [[gnu::visibility("hidden")]] void heddleTranslationHook();

namespace heddle::runtime::translation {
namespace {

using Kind = Request::Kind;

// What the code above and its caller have pushed.
struct Registers {
  std::uint64_t flags, r11, r10, r9, r8, rsi, rdx, rcx, rax, rbp;
  const std::uint8_t* notes;
  std::uint64_t rdi;
};

template <typename T>
T noteAt(const Registers& registers, unsigned index) {
  T value;
  std::memcpy(&value, registers.notes + std::size_t{index} * kNoteSize + kNoteValueOffset,
              sizeof value);
  return value;
}

Address originOf(const Registers& registers) {
  return abi::kImageBase + noteAt<std::uint32_t>(registers, 0);
}

Value buffered(unsigned size) {
  if (size == sizeof(std::uint64_t)) return scratch().buffer[0];
  return truncate(std::bit_cast<Value>(scratch().buffer), size);
}

Action actionFor(Request request, const Registers& registers) {
  const Value operand = buffered(request.size);
  // x86 gives a plain store the order release, and a locked instruction the strongest.
  Action action = request.kind == Kind::AtomicStore
                      ? storeOf(request.size, operand, Order::Release)
                      : updateOf(request.size, request.update, operand, Order::SeqCst);
  if (request.kind == Kind::CompareExchange) {
    action = onlyIf(action, Test::Equal, truncate(registers.rax, request.size), Order::SeqCst);
  }
  action.site = originOf(registers);
  return action;
}

// The ABI keeps the direction flag clear, so these go upwards.
void copyOrFill(Request request, Registers& registers) {
  const std::uint64_t size = (request.repeats ? registers.rcx : 1) * request.size;
  const std::uint64_t pattern = (registers.rax & 0xff) * 0x0101'0101'0101'0101;
  if (request.kind == Kind::Copy) {
    copyBytes(pointerTo(registers.rdi), pointerTo(registers.rsi), size);
    registers.rsi += size;
  } else if (truncate(registers.rax ^ pattern, request.size) == 0) {
    fillBytes(pointerTo(registers.rdi), static_cast<std::uint8_t>(pattern), size);
  } else {
    for (std::uint64_t done = 0; done < size; done += request.size)
      storeBytes(pointerTo(registers.rdi + done), &registers.rax, request.size);
  }
  registers.rdi += size;
  if (request.repeats) registers.rcx = 0;
}

}  // namespace

extern "C" [[gnu::used]] void heddleServeTranslation(Address address, void* saved) {
  Registers& registers = *static_cast<Registers*>(saved);
  const auto request = noteAt<Request>(registers, 1);
  Value value = 0;
  switch (request.kind) {
    case Kind::Load:
      value = loadForLibrary(address, request.size);
      break;
    case Kind::Store:
      return storeForLibrary(address, request.size, buffered(request.size));
    case Kind::AtomicStore:
    case Kind::Update:
    case Kind::FetchAndUpdate:
    case Kind::CompareExchange:
      value = accessAtomicForLibrary(address, actionFor(request, registers),
                                     request.kind == Kind::FetchAndUpdate);
      break;
    case Kind::Fence:
      return __heddle_fence(static_cast<std::uint32_t>(Order::SeqCst));
    case Kind::Fill:
    case Kind::Copy:
      return copyOrFill(request, registers);
    case Kind::Jump:
      value = scratch().translator->translate(scratch().buffer[0]);
      break;
    case Kind::Refuse:
      unsupported(fmt::format("the instruction `{}` in libstdc++",
                              scratch().translator->describe(originOf(registers))));
  }
  scratch().buffer = {static_cast<std::uint64_t>(value), static_cast<std::uint64_t>(value >> 64)};
}

Address hookEntry() { return reinterpret_cast<Address>(&heddleTranslationHook); }

}  // namespace heddle::runtime::translation
