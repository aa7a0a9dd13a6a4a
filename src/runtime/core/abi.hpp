// The contract between instrumented code and the runtime. The passes emit calls to exactly these
// names. Hooks find their source line from the return address and the frame-pointer chain, so
// instrumented code keeps frame pointers, and hook calls are never merged or made tail calls.
//
// An "undefined mask" has bit i set when byte i of a value was never initialised.
#pragma once

#include <cstdint>

#include "graph/access.hpp"

namespace heddle::abi {

// The executable is linked at this address, so that one range covers all checked memory.
constexpr std::uint64_t kImageBase = 0x2000'0000'0000;

// Globals are aligned to this, and followed by at least kRedZone unused bytes.
constexpr std::uint64_t kGranule = 8;
constexpr std::uint64_t kRedZone = 64;

struct Type;

struct Field {
  const char* name;  // empty for a base class, an anonymous member or a transparent wrapper
  std::uint64_t offset;
  const Type* type;
};

// Enough of a source type to turn an offset into `ring[2].turn`. A scalar has a size alone.
struct Type {
  std::uint64_t size;
  const Type* element;  // of an array, else null
  const Field* fields;
  std::uint64_t fieldCount;
};

struct Variable {
  const char* name;
  const char* file;
  std::uint64_t line;
  const Type* type;  // may be null
};

struct Global {
  const void* address;
  std::uint64_t size;
  std::uint64_t paddedSize;  // with its red zone; equal to size when it could not be given one
  const Variable* variable;  // may be null
};

// Each object file puts its Global records in this section.
constexpr const char* kGlobalsSection = "heddle_globals";

// The executable exports one of these, named kProgramSymbol.
struct Program {
  const Global* globalsBegin;
  const Global* globalsEnd;
};
constexpr const char* kProgramSymbol = "__heddle_program";

// Read and written inline by instrumented code. The runtime keeps it true for the running thread.
struct State {
  std::uint64_t mark;        // opaque: how far the thread has got; loaded at a loop's head
  std::uint64_t loopLimit;   // back edges that a loop may take before it calls loop_limit
  std::uint64_t localDepth;  // opaque: loaded on entry to a function that has locals
  // Undefined mask of a scalar result. A caller that wants it zeroes it just before the call.
  std::uint64_t returnMask;
  std::uint64_t loopHead;  // `mark`, as it was at the latest head of a loop that may wait
};

struct Loaded {
  std::uint64_t value;
  std::uint64_t undefined;
};

struct Exchanged {
  std::uint64_t old;
  std::uint64_t succeeded;
};

// The constant part of an atomic access, in one register.
constexpr std::uint32_t describeAtomic(unsigned size, Order order, Update update = Update::None,
                                       Order failure = Order::Relaxed, bool weak = false) {
  return size | static_cast<std::uint32_t>(order) << 8 | static_cast<std::uint32_t>(failure) << 12 |
         static_cast<std::uint32_t>(update) << 16 | static_cast<std::uint32_t>(weak) << 24;
}
constexpr unsigned sizeOf(std::uint32_t how) { return how & 0xff; }
constexpr Order orderOf(std::uint32_t how) { return static_cast<Order>(how >> 8 & 0xf); }
constexpr Order failureOf(std::uint32_t how) { return static_cast<Order>(how >> 12 & 0xf); }
constexpr Update updateOf(std::uint32_t how) { return static_cast<Update>(how >> 16 & 0xff); }
constexpr bool isWeak(std::uint32_t how) { return (how >> 24 & 1) != 0; }

// Set in `how` for __heddle_rust_atomic when the access is a compare-exchange.
constexpr std::uint32_t kConditional = 1U << 25;
constexpr bool isConditional(std::uint32_t how) { return (how & kConditional) != 0; }

// Set in `how` when the value that the access reads decides nothing.
constexpr std::uint32_t kBlind = 1U << 26;

// The room that a function keeps for the runtime, for each of its loops that may wait.
constexpr std::uint64_t kVisitSize = 208;

// A register that counts a loop's rounds. Its values are zero-extended.
struct Counter {
  static constexpr std::uint64_t kMaxThresholds = 16;

  std::uint64_t before;  // at the head of this round
  std::uint64_t after;
  std::int64_t step;
  std::uint64_t mask;      // of its width
  std::uint64_t hasLimit;  // whether it may not wrap round
  std::uint64_t limit;     // the threshold at which it would
  std::uint64_t modulus;   // or 0
  std::uint64_t thresholds;
  std::uint64_t remainders;
  // So many thresholds, and then so many remainders. A decision may differ between each of those
  // and the value below it.
  std::uint64_t values[kMaxThresholds];
};

enum class WideAtomic : std::uint32_t { Load, Store, Update, CompareExchange };

// Rand is the C library's generator, whose sequence follows from its seed.
enum class RandomSource : std::uint32_t { System, Rand };

}  // namespace heddle::abi

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

extern heddle::abi::State __heddle_state;

// Plain accesses. Each hook checks the access and then makes it. Any alignment is allowed.
heddle::abi::Loaded __heddle_load1(const void* address);
heddle::abi::Loaded __heddle_load2(const void* address);
heddle::abi::Loaded __heddle_load4(const void* address);
heddle::abi::Loaded __heddle_load8(const void* address);
void __heddle_store1(void* address, std::uint64_t value, std::uint64_t undefined);
void __heddle_store2(void* address, std::uint64_t value, std::uint64_t undefined);
void __heddle_store4(void* address, std::uint64_t value, std::uint64_t undefined);
void __heddle_store8(void* address, std::uint64_t value, std::uint64_t undefined);
// Volatile accesses of 1, 2, 4 or 8 bytes.
heddle::abi::Loaded __heddle_load_volatile(const void* address, std::uint64_t size);
void __heddle_store_volatile(void* address, std::uint64_t size, std::uint64_t value,
                             std::uint64_t undefined);
// Other sizes go through a buffer on the machine stack. Masks cover the first 64 bytes.
std::uint64_t __heddle_load_bytes(const void* address, void* buffer, std::uint64_t size);
void __heddle_store_bytes(void* address, const void* buffer, std::uint64_t size,
                          std::uint64_t undefined);
void __heddle_copy(void* to, const void* from, std::uint64_t size);  // the ranges may overlap
void __heddle_fill(void* to, std::uint64_t byte, std::uint64_t size);
// Declares a write that the caller makes itself, such as va_start's.
void __heddle_written(void* address, std::uint64_t size);
// Declares a read of bytes that must be initialised.
void __heddle_used(const void* address, std::uint64_t size);

// Atomics of 1 to 8 bytes, zero-extended. `how` comes from describeAtomic.
heddle::abi::Loaded __heddle_atomic_load(const void* address, std::uint32_t how);
void __heddle_atomic_store(void* address, std::uint32_t how, std::uint64_t value);
heddle::abi::Loaded __heddle_atomic_update(void* address, std::uint32_t how, std::uint64_t operand);
heddle::abi::Exchanged __heddle_atomic_compare_exchange(void* address, std::uint32_t how,
                                                        std::uint64_t expected,
                                                        std::uint64_t desired);
// A whole loop whose only act is to repeat one load until holds(test, value, constant). `test` is
// a Test other than Always. Returns the value that ends the loop.
std::uint64_t __heddle_atomic_await(const void* address, std::uint32_t how, std::uint32_t test,
                                    std::uint64_t constant);
// 16 bytes. values[0] is the operand or desired value; values[1] is the expected value, and
// receives what was read. Returns whether a compare-exchange succeeded.
std::uint32_t __heddle_atomic_wide(void* address, std::uint32_t how, heddle::abi::WideAtomic kind,
                                   heddle::Value* values);
// A load, update or compare-exchange of Rust's standard library. `role` is a RustRole.
heddle::abi::Exchanged __heddle_rust_atomic(void* address, std::uint32_t how,
                                            std::uint64_t expected, std::uint64_t operand,
                                            std::uint32_t role);
// Adds 1 to a reference count of Arc or shared_ptr, or takes 1 from it. Returns the old value.
std::uint64_t __heddle_count(void* address, std::uint32_t how, std::uint64_t operand);
void __heddle_fence(std::uint32_t order);

// Locals that stay in memory live in the runtime's arena, not on the machine stack. A new local
// is in scope and uninitialised. leave_frame ends all that were made since localDepth was `depth`.
void* __heddle_new_local(std::uint64_t size, std::uint64_t alignment,
                         const heddle::abi::Variable* variable);
void __heddle_begin_scope(void* local);
void __heddle_end_scope(void* local);
void __heddle_leave_frame(std::uint64_t depth);

// On a back edge, when the loop has taken `count` of them since it was entered (this one included)
// and count > loopLimit. `mark` is State::mark as it was at the head of this iteration.
// With `isCounted`, a count of its iterations ends the loop.
void __heddle_loop_limit(std::uint64_t count, std::uint64_t mark, std::uint32_t isCounted);
// On each back edge of a loop that may wait. `visit` has kVisitSize bytes, of which the first 8 are
// cleared on entry to the loop. `before` and `after` are hashes of the registers that decide
// something, apart from `counter`, which may be null. Returns the counter's next value.
std::uint64_t __heddle_loop_round(void* visit, std::uint64_t mark, std::uint64_t before,
                                  std::uint64_t after, const heddle::abi::Counter* counter);
// On a back edge, after loop_round, when the iteration may have been a redundant attempt. What it
// stored before `afterScratch` the next one overwrites unread. Its registers are unchanged, unless
// `reloaded`: then it is the first iteration, and has only read again what was loaded for it.
void __heddle_loop_retry(std::uint64_t mark, std::uint64_t afterScratch, std::uint32_t reloaded);
// On leaving a loop that has a counter.
void __heddle_loop_exit(const void* visit);
// What the thread has changed since `mark` decides nothing.
void __heddle_forget(std::uint64_t mark);
// Before two words that may be addresses are tested for equality or for order, or one is hashed.
void __heddle_compare_addresses(std::uint64_t left, std::uint64_t right);
void __heddle_order_addresses(std::uint64_t left, std::uint64_t right);
void __heddle_hash_address(std::uint64_t value);

// `drawn` is a random number below `count`. Returns the one to use in its place.
std::uint64_t __heddle_pick(std::uint64_t drawn, std::uint64_t count, std::uint32_t source);

// A processor's spin-wait hint.
void __heddle_pause();

// Just before a call that starts a thread whose function at most returns its argument.
void __heddle_argument_is_unused();
// Just before a wait at a barrier.
void __heddle_result_is_unused();

// An uninitialised value decides a branch, forms an address or is passed where it may not be.
[[noreturn]] void __heddle_uninitialised();
// `what` is a noun phrase, such as "inline assembly `rdtsc`".
[[noreturn]] void __heddle_unsupported(const char* what);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
