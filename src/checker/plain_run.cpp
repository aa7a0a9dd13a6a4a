#include "checker/plain_run.hpp"

#include <cxxabi.h>
#include <sys/mman.h>

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <thread>
#include <utility>

#include "checker/launch.hpp"
#include "checker/process.hpp"
#include "runtime/core/abi.hpp"
#include "runtime/core/faults.hpp"
#include "runtime/core/layout.hpp"

namespace heddle::runtime {
namespace {

using Word = std::uint64_t;

Word nothing() { return 0; }

template <typename Number>
Number read(const void* address, Word size) {
  Number value = 0;
  std::memcpy(&value, address, size);
  return value;
}

template <Word kSize>
abi::Loaded load(const void* address) {
  return {read<Word>(address, kSize), 0};
}
template <Word kSize>
void store(void* address, Word value) {
  std::memcpy(address, &value, kSize);
}
abi::Loaded loadVolatile(const void* address, Word size) { return {read<Word>(address, size), 0}; }
void storeVolatile(void* address, Word size, Word value) { std::memcpy(address, &value, size); }
Word loadBytes(const void* address, void* buffer, Word size) {
  std::memcpy(buffer, address, size);
  return 0;
}
void copy(void* to, const void* from, Word size) {
  if (size != 0) std::memmove(to, from, size);
}
void fill(void* to, Word byte, Word size) {
  if (size != 0) std::memset(to, static_cast<int>(byte), size);
}

abi::Loaded atomicLoad(const void* address, std::uint32_t how) {
  return loadVolatile(address, abi::sizeOf(how));
}
void atomicStore(void* address, std::uint32_t how, Word value) {
  storeVolatile(address, abi::sizeOf(how), value);
}
abi::Loaded atomicUpdate(void* address, std::uint32_t how, Word operand) {
  const abi::Loaded old = atomicLoad(address, how);
  const Value value = applyUpdate(abi::updateOf(how), old.value, operand, abi::sizeOf(how));
  atomicStore(address, how, static_cast<Word>(value));
  return old;
}
Word count(void* address, std::uint32_t how, Word operand) {
  return atomicUpdate(address, how, operand).value;
}
abi::Exchanged atomicCompareExchange(void* address, std::uint32_t how, Word expected,
                                     Word desired) {
  const Word old = atomicLoad(address, how).value;
  if (old == expected) atomicStore(address, how, desired);
  return {old, old == expected ? 1U : 0U};
}
// A signal handler may end the wait.
Word atomicAwait(const void* address, std::uint32_t how, std::uint32_t test, Word constant) {
  for (;; std::this_thread::yield()) {
    const Word value = atomicLoad(address, how).value;
    if (holds(static_cast<Test>(test), value, constant)) return value;
  }
}
std::uint32_t atomicWide(void* address, std::uint32_t how, abi::WideAtomic kind, Value* values) {
  using enum abi::WideAtomic;
  const auto old = read<Value>(address, sizeof(Value));
  const bool writes = kind == CompareExchange ? old == values[1] : kind != Load;
  if (writes) {
    const Value value =
        kind == Update ? applyUpdate(abi::updateOf(how), old, values[0], sizeof old) : values[0];
    std::memcpy(address, &value, sizeof value);
  }
  values[1] = old;
  return writes ? 1 : 0;
}

void* newLocal(Word size, Word alignment) {
  const Address begin = roundUp(__heddle_state.localDepth, alignment);
  if (begin > process().localsEnd || size > process().localsEnd - begin) giveUp("stack overflow");
  __heddle_state.localDepth = begin + size;
  return pointerTo(begin);
}
void leaveFrame(Word depth) { __heddle_state.localDepth = depth; }

void* newBlock(Word size, Word alignment) {
  return alignment != 0 ? std::aligned_alloc(alignment, size) : std::malloc(size);
}
void deleteBlock(void* block) { std::free(block); }

bool enterOnce(const int* isDone) { return *isDone == 0; }
bool leaveOnce(int* isDone, bool succeeded) {
  *isDone = succeeded ? 1 : 0;
  return true;
}
void passTime(double nanoseconds) {
  std::this_thread::sleep_for(std::chrono::duration<double, std::nano>(nanoseconds));
}
template <typename Clock>
Word now() {
  return Clock::now().time_since_epoch().count();
}
Word keep(Word first) { return first; }
Word endRound(void* /*visit*/, Word /*mark*/, Word /*before*/, Word /*after*/,
              const abi::Counter* counter) {
  return counter != nullptr ? counter->after : 0;
}

void assume(int condition) {
  if (condition == 0) restartAsCheck();
}

struct Form {
  template <typename Function>
  Form(std::string_view hook, Function* plain)
      : name(hook), function(reinterpret_cast<const void*>(plain)) {}
  std::string_view name;
  const void* function;
};

const void* formOfHook(std::string_view name) {
  // clang-format off
  static const Form kForms[] = {
      {"load1", load<1>}, {"load2", load<2>}, {"load4", load<4>}, {"load8", load<8>},
      {"store1", store<1>}, {"store2", store<2>}, {"store4", store<4>}, {"store8", store<8>},
      {"load_volatile", loadVolatile}, {"store_volatile", storeVolatile},
      {"load_bytes", loadBytes}, {"store_bytes", copy}, {"copy", copy}, {"fill", fill},
      {"written", nothing}, {"used", nothing}, {"leap", nothing},
      {"atomic_load", atomicLoad}, {"atomic_store", atomicStore}, {"atomic_update", atomicUpdate},
      {"atomic_compare_exchange", atomicCompareExchange}, {"atomic_await", atomicAwait},
      {"atomic_wide", atomicWide}, {"fence", nothing}, {"pause", nothing}, {"count", count},
      {"argument_is_unused", nothing}, {"result_is_unused", nothing},
      {"new_local", newLocal}, {"leave_frame", leaveFrame},
      {"begin_scope", nothing}, {"end_scope", nothing},
      {"new", newBlock}, {"delete", deleteBlock},
      {"enter_once", enterOnce}, {"leave_once", leaveOnce}, {"notify", nothing},
      {"pass_time", passTime}, {"time_out", passTime},
      {"steady_now", now<std::chrono::steady_clock>}, {"system_now", now<std::chrono::system_clock>},
      {"assume", assume}, {"reach", nothing},
      {"compare_addresses", nothing}, {"order_addresses", nothing}, {"hash_address", nothing},
      {"pick", keep}, {"lend_part", keep}, {"return_part", keep}, {"release_pool", nothing},
      {"copy_disjoint", copy}, {"resize_vector", nothing}, {"release_mode", nothing},
      {"use_tree_node", nothing}, {"use_list_node", nothing},
      {"note_list_end", nothing}, {"forget_list_end", nothing},
      {"google_test_run", nothing}, {"google_test_result", nothing},
      {"statistics", nothing}, {"retries_start_afresh", nothing},
      {"loop_round", endRound}, {"forget", nothing}, {"end_shared_object", nothing},
      {"read_text_field", nothing}, {"compiler_fence", nothing},
      {"spare_tries", nothing}, {"try_fails_spuriously", nothing}, {"launch_policy", keep},
      {"destroy_at_thread_exit", __cxxabiv1::__cxa_thread_atexit},
      {"counter_is_watchdog", nothing},
      {"mock_lock", nothing}, {"mock_unlock", nothing}};
  // clang-format on
  for (const Form& form : kForms) {
    if (form.name == name) return form.function;
  }
  if (name.starts_with("loop_") || name.starts_with("time_"))
    return reinterpret_cast<const void*>(nothing);
  return name == "state" ? nullptr : reinterpret_cast<const void*>(restartAsCheck);
}

}  // namespace

void preparePlainRun() {
  void* locals = mmap(nullptr, kLocalsLimit, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (locals == MAP_FAILED) giveUp("cannot reserve memory for the program's locals");
  process().localsEnd = addressOf(locals) + kLocalsLimit;
  __heddle_state.localDepth = addressOf(locals);
  __heddle_state.loopLimit = UINT64_MAX;
}

const void* plainFormOf(std::string_view name) {
  constexpr std::string_view kHook = "__heddle_";
  if (name.starts_with(kHook)) return formOfHook(name.substr(kHook.size()));
  const bool needsCheck =
      name == "pthread_create" || name == "thrd_create" || name.starts_with("__VERIFIER_");
  return needsCheck ? reinterpret_cast<const void*>(restartAsCheck) : nullptr;
}

}  // namespace heddle::runtime
