#include "compile/libraries/time_roles.hpp"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

#include "compile/libraries/rust_time.hpp"
#include "compile/passes/code_kind.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr StringLiteral kRoleAttribute = "heddle-time-role";
constexpr StringLiteral kPartFlag = "heddle-expects-times";

// libstdc++ has these as machine code, which cannot follow a reading.
constexpr std::pair<StringLiteral, StringLiteral> kCxxClocks[] = {
    {"_ZNSt6chrono3_V212steady_clock3nowEv", "__heddle_steady_now"},
    {"_ZNSt6chrono3_V212system_clock3nowEv", "__heddle_system_now"}};

bool containsAny(StringRef text, std::initializer_list<StringRef> parts) {
  return any_of(parts, [&](StringRef part) { return text.contains(part); });
}

StringRef fileOf(const Function& function) {
  return function.getSubprogram() != nullptr ? function.getSubprogram()->getFilename() : "";
}

// A timed wait counts too, since only code that follows times can tell a watchdog from a fallback.
bool involvesTime(StringRef name) {
  return is_contained(
             {"time", "clock", "clock_gettime", "gettimeofday", "timespec_get", "epoll_wait"},
             name) ||
         is_contained(make_second_range(kCxxClocks), name) || name == "__heddle_time_out" ||
         (name.contains("3std4time") && containsAny(name, {"3now", "7elapsed"})) ||
         (name.contains("3std") && containsAny(name, {"wait_timeout", "park_timeout"}));
}

// Rust's channels share their code between waits with a deadline and those without.
bool isUntimedChannelCode(const User* user) {
  const auto* instruction = dyn_cast<Instruction>(user);
  const StringRef file = instruction != nullptr ? fileOf(*instruction->getFunction()) : "";
  return file.contains("std/src/sync/mpmc/") && !file.ends_with("mod.rs");
}

bool mayWaitOnTimedFutex(const User* user) {
  const auto* call = dyn_cast<CallBase>(user);
  return call != nullptr && call->arg_size() > 4 && !isa<Constant>(call->getArgOperand(4));
}

bool usesTime(const Module& module) {
  const auto isUsedForTime = [](const Function& callee) {
    if (callee.getName() == "syscall") return any_of(callee.users(), mayWaitOnTimedFutex);
    return callee.isDeclaration() && involvesTime(callee.getName()) &&
           !all_of(callee.users(), isUntimedChannelCode);
  };
  return module.getModuleFlag(kPartFlag) != nullptr || any_of(module, isUsedForTime);
}

bool formatsNumbers(const Function& function) {
  const StringRef name = function.getName();
  const StringRef file = fileOf(function);
  if (file.contains("library/core/src/")) {
    // The optimiser inlines a number's `Debug` into that of a reference to it.
    if (file.ends_with("fmt/mod.rs")) {
      return kindOf(function) == CodeKind::Optimised &&
             function.getSubprogram()->getName().starts_with("fmt<");
    }
    return name.contains("3fmt") &&
           containsAny(file, {"fmt/num.rs", "fmt/float.rs", "/time.rs", "niche_types.rs"});
  }
  if (file.ends_with("library/alloc/src/string.rs")) return name.contains("spec_to_string");
  return (file.contains("include/c++/") &&
          containsAny(name, {"9to_string", "10to_wstring", "to_chars", "8__format"})) ||
         name.starts_with("_ZN3fmt");
}

bool isOfTokioTimers(const Function& function, StringRef name) {
  return fileOf(function).ends_with("src/runtime/time/source.rs") &&
         function.getSubprogram()->getName() == name;
}

// Every Rust program links the whole of it, so only the parts that handle times follow them.
bool isRustLibrary(const Module& module) {
  const Function* support = module.getFunction("__heddle_rust_channel_wait");
  return support != nullptr && !support->isDeclaration();
}

bool handlesTimeInRustLibrary(const Function& function) {
  return containsAny(function.getName(),
                     {"4time", "..time..", "timeout", "sleep", "futex_wait", "channel_wait"});
}

}  // namespace

void expectTimesFromElsewhere(Module& module) { module.addModuleFlag(Module::Max, kPartFlag, 1); }

void assignTimeRoles(Module& module) {
  for (const auto& [symbol, model] : kCxxClocks) {
    Function* clock = module.getFunction(symbol);
    if (clock != nullptr && clock->isDeclaration()) clock->setName(model);
  }
  const bool isLibrary = isRustLibrary(module);
  if (!isLibrary && !usesTime(module)) return;
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    TimeRole role = TimeRole::Follows;
    // The second only chooses how long the driver sleeps.
    if (formatsNumbers(function) || isOfTokioTimers(function, "duration_until_tick")) {
      role = TimeRole::Prints;
    } else if (isOfTokioTimers(function, "instant_to_tick")) {
      role = TimeRole::Ticks;
    } else if (isLibrary && !handlesTimeInRustLibrary(function)) {
      continue;
    }
    simplifyRustTime(function);
    function.addFnAttr(kRoleAttribute, std::to_string(static_cast<unsigned>(role)));
  }
}

TimeRole timeRoleOf(const Function& function) {
  return static_cast<TimeRole>(function.getFnAttributeAsParsedInteger(kRoleAttribute));
}

bool printsArguments(const Function& declaration) {
  const StringRef name = declaration.getName();
  return name.starts_with("_ZNSolsE") || name.starts_with("_ZNSo9_M_insert") ||
         name.starts_with("_ZSt8to_chars") || name.starts_with("_ZNSt13basic_ostreamIw") ||
         is_contained({"srand", "srandom", "srand48"}, name);
}

}  // namespace heddle::compile
