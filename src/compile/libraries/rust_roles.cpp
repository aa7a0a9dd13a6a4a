#include "compile/libraries/rust_roles.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include "compile/libraries/loom_counts.hpp"
#include "compile/passes/atomics.hpp"

namespace heddle::compile {

using namespace llvm;
using abi::RustRole;

namespace {

enum Form : std::uint8_t { kLoad, kUpdate, kExchange, kOther };

struct Rule {
  StringLiteral file;
  StringLiteral function;
  Form form;
  RustRole role;
};

constexpr StringLiteral kMutex = "std/src/sys/sync/mutex/futex.rs";
constexpr StringLiteral kRwLock = "std/src/sys/sync/rwlock/futex.rs";
constexpr StringLiteral kCondvar = "std/src/sys/sync/condvar/futex.rs";
constexpr StringLiteral kParker = "std/src/sys/sync/thread_parking/futex.rs";
constexpr StringLiteral kOnce = "std/src/sys/sync/once/futex.rs";
constexpr StringLiteral kScope = "std/src/thread/scoped.rs";

// The function is the innermost one outside `core`.
constexpr Rule kRules[] = {
    {kMutex, "lock", kExchange, RustRole::Lock},
    {kMutex, "try_lock", kExchange, RustRole::TryLock},
    {kMutex, "unlock", kUpdate, RustRole::Unlock},
    {kRwLock, "write", kExchange, RustRole::Lock},
    {kRwLock, "try_write", kLoad, RustRole::LookBeforeLocking},
    {kRwLock, "try_write", kExchange, RustRole::TryLock},
    {kRwLock, "write_unlock", kUpdate, RustRole::Unlock},
    {kRwLock, "read", kLoad, RustRole::LookBeforeLocking},
    {kRwLock, "read", kExchange, RustRole::ReadLock},
    {kRwLock, "try_read", kLoad, RustRole::LookBeforeLocking},
    {kRwLock, "try_read", kExchange, RustRole::TryReadLock},
    {kRwLock, "read_unlock", kUpdate, RustRole::ReadUnlock},
    {kCondvar, "wait_optional_timeout", kLoad, RustRole::ConditionWait},
    {kCondvar, "notify_one", kUpdate, RustRole::NotifyOne},
    {kCondvar, "notify_all", kUpdate, RustRole::NotifyAll},
    {kParker, "park", kUpdate, RustRole::Park},
    {kParker, "park_timeout", kUpdate, RustRole::ParkWithTimeout},
    {kParker, "unpark", kUpdate, RustRole::Unpark},
    {"unix/futex.rs", "futex_wait", kLoad, RustRole::LookBeforeSleeping},
    {kOnce, "call", kLoad, RustRole::LookAtOnce},
    {kOnce, "call", kExchange, RustRole::EnterOnce},
    {kOnce, "is_completed", kLoad, RustRole::LookAtOnce},
    {kOnce, "drop", kUpdate, RustRole::LeaveOnce},
    // Each thread makes a key of its own to run its destructors with.
    {"std/src/sys/thread_local/key/racy.rs", "force", kLoad, RustRole::Private},
    // A thread only asks whether it is itself the owner of an output stream's lock.
    {"std/src/sync/reentrant_lock.rs", "contains", kLoad, RustRole::Private},
    {"std/src/sync/poison.rs", "get", kLoad, RustRole::LookAtPoison},
    {kScope, "increment_num_running_threads", kUpdate, RustRole::EnterScope},
    {kScope, "decrement_num_running_threads", kUpdate, RustRole::LeaveScope},
    {kScope, "scope", kLoad, RustRole::AwaitScope},
};

Form formOf(const Instruction& instruction) {
  if (isa<AtomicCmpXchgInst>(instruction)) return kExchange;
  if (isa<AtomicRMWInst>(instruction)) return kUpdate;
  return isa<LoadInst>(instruction) && instruction.isAtomic() ? kLoad : kOther;
}

// The toolchain's sources are under library/, whether or not a user has installed them.
bool isIn(const DILocation& frame, StringRef file) {
  return frame.getFilename().ends_with(file) && frame.getFilename().contains("library/");
}

StringRef functionOf(const DILocation& frame) {
  return frame.getScope()->getSubprogram()->getName().split('<').first;
}

// OnceLock::get and Once::is_completed tell the program what they see, and so stay as they are.
bool leadsToInitialiser(const DILocation* frame) {
  for (; frame != nullptr && frame->getFilename().contains("library/std/");
       frame = frame->getInlinedAt()) {
    if (is_contained({"call", "call_once", "call_once_force", "get_or_try_init"},
                     functionOf(*frame))) {
      return true;
    }
  }
  return false;
}

// One function can hold several atomics of one form.
std::optional<RustRole> refine(RustRole role, const Instruction& instruction,
                               const DILocation& frame) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  if (role == RustRole::ParkWithTimeout && update->getOperation() == AtomicRMWInst::Xchg) {
    return RustRole::EndOfTimedPark;
  }
  const bool isAnother =
      (role == RustRole::LookAtOnce && !leadsToInitialiser(&frame)) ||
      (role == RustRole::EnterOnce &&
       cast<AtomicCmpXchgInst>(instruction).getSuccessOrdering() != AtomicOrdering::Acquire) ||
      (role == RustRole::AwaitScope &&
       cast<LoadInst>(instruction).getOrdering() != AtomicOrdering::Acquire);
  return isAnother ? std::nullopt : std::optional(role);
}

// The name is like `drop<std::thread::lifecycle::Packet<()>, alloc::alloc::Global>`.
std::optional<RustRole> roleInArc(const DILocation& frame) {
  auto [function, arguments] = frame.getScope()->getSubprogram()->getName().split('<');
  if ((function != "clone" && function != "drop") || !arguments.starts_with("std::thread::")) {
    return std::nullopt;
  }
  const StringRef type =
      arguments.take_until([](char c) { return c == '<' || c == ','; }).rsplit(':').second;
  if (type == "Packet") return function == "drop" ? RustRole::DropPacket : RustRole::SharePacket;
  if (is_contained({"Inner", "OtherInner", "ScopeData"}, type)) return RustRole::CountOfHandle;
  return std::nullopt;
}

std::optional<RustRole> roleOfStatic(StringRef symbol) {
  // The global panic count only spares a look at the thread's own. The others are caches, and the
  // locks of a table that stays empty because Heddle handles stack overflows itself.
  constexpr std::pair<StringLiteral, StringLiteral> kPrivate[] = {
      {"3std9panicking", "18GLOBAL_PANIC_COUNT"},
      {"3std9panicking", "11FIRST_PANIC"},
      {"3std6thread", "3MIN"},
      {"3std3sys", "5DLSYM"},
      {"3std5panic", "14SHOULD_CAPTURE"},
      {"3std3sys", "14stack_overflow"},
      {"3std6thread", "11main_thread4MAIN"}};
  const auto names = [&](StringRef module, StringRef item) {
    const auto [before, after] = symbol.split(module);
    return after.contains(item) && (before == "_ZN" || before.starts_with("_RN"));
  };
  if (names("3std6thread", "7COUNTER") && symbol.contains("8ThreadId"))
    return RustRole::ThreadIdCounter;
  for (const auto& [module, item] : kPrivate) {
    if (names(module, item)) return RustRole::Private;
  }
  return std::nullopt;
}

std::optional<RustRole> roleOf(const Instruction& instruction) {
  const Form form = formOf(instruction);
  if (form == kOther) return std::nullopt;
  if (const auto* global = dyn_cast<GlobalVariable>(instruction.getOperand(0))) {
    if (const std::optional<RustRole> role = roleOfStatic(global->getName())) return role;
  }
  const DILocation* frame = instruction.getDebugLoc().get();
  while (frame != nullptr && frame->getFilename().contains("library/core/")) {
    frame = frame->getInlinedAt();
  }
  if (frame == nullptr) return std::nullopt;
  if (form == kUpdate && isIn(*frame, "alloc/src/sync.rs")) return roleInArc(*frame);
  for (const Rule& rule : kRules) {
    if (rule.form == form && isIn(*frame, rule.file) && functionOf(*frame) == rule.function) {
      return refine(rule.role, instruction, *frame);
    }
  }
  return std::nullopt;
}

}  // namespace

void assignRustRoles(Function& function) {
  makeRcCountsAtomic(function);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (const std::optional<RustRole> role = roleOf(instruction)) lowerWithRole(instruction, *role);
  }
}

}  // namespace heddle::compile
