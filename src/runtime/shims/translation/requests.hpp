// The contract between translated code and the runtime.
//
// An instruction that accesses memory is rewritten to access a buffer. The hook fills the buffer
// before it, or stores the buffer after it. So the processor still computes all results and flags,
// and the runtime makes every real access. A call of the hook changes no register:
//
//   lea rsp, [rsp - kRedZone]
//   push rdi
//   lea rdi, [the operand]
//   call [scratch.hook]         ; it pops rdi and the red zone
//   nop [the origin]
//   nop [the request]
#pragma once

#include <array>
#include "runtime/core/layout.hpp"

namespace heddle::runtime::translation {

class Translator;

// Leaf functions keep data in this many bytes below the stack pointer.
constexpr std::uint32_t kRedZone = 128;

constexpr std::uint8_t kNoteSize = 7;

constexpr std::uint8_t kNoteValueOffset = 3;

// The first page of the cache. One serves all threads: the hook reads the buffer before it can
// pause, and writes it afterwards.
struct alignas(4096) Scratch {
  std::array<std::uint64_t, 2> buffer;
  Address hook;
  Translator* translator;
};

inline Scratch& scratch() { return *pointerTo<Scratch>(kCodeCacheBase); }

struct Request {
  enum class Kind : std::uint8_t {
    Load,
    Store,
    AtomicStore,
    // These three find their operand in the buffer, and leave the old value there.
    Update,
    FetchAndUpdate,
    CompareExchange,
    Fence,
    Fill,  // stos
    Copy,  // movs
    Jump,  // translates the address in the buffer
    Refuse,
  };
  Kind kind;
  std::uint8_t size = 0;
  Update update = Update::None;
  bool repeats = false;  // as often as rcx says
};

static_assert(sizeof(Request) == sizeof(std::uint32_t));

}  // namespace heddle::runtime::translation
