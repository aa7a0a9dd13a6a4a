#include "compile/libraries/rust_census.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstrTypes.h>

#include <bitset>

#include "runtime/core/rust_roles.hpp"

namespace heddle::compile {

using namespace llvm;
using abi::RustRole;

namespace {

// Each part has the roles from the previous part's last to its own.
constexpr std::pair<RustRole, const char*> kPartsByLastRole[] = {
    {RustRole::ReadUnlock, "the locks"},       {RustRole::NotifyAll, "`Condvar`"},
    {RustRole::LookBeforeSleeping, "parking"}, {RustRole::LeaveOnce, "`Once`"},
    {RustRole::AwaitScope, "the threads"},     {RustRole::LookAtPoison, "the poisoning of locks"}};

// What the passes call once they have found a part. Channels and barriers may run as they are.
constexpr std::pair<const char*, const char*> kPartsByCallee[] = {
    {"__heddle_panic_begins", "panics"},
    {"__heddle_panic_resumes", "panics"},
    {"__heddle_panic_is_caught", "panics"},
    {"__heddle_panic_personality", "panics"},
    {"__heddle_rust_panic_hook", "panics"},
    {"__heddle_thread_result_is_dropped", "the result of `join`"},
    {"__heddle_lock_result_is_dropped", "the poisoning of locks"},
    {"__heddle_rust_main_error", "the result of `main`"},
    {"__heddle_rust_print", "printing"},
    {"__heddle_rust_eprint", "printing"},
    {"__heddle_stream_is_locked", "printing"}};

void addRoles(const Module& module, std::bitset<abi::kRustRoleCount>& roles) {
  const Function* hook = module.getFunction("__heddle_rust_atomic");
  if (hook == nullptr) return;
  for (const User* user : hook->users()) {
    const auto& call = *cast<CallBase>(user);
    roles.set(cast<ConstantInt>(call.getArgOperand(call.arg_size() - 1))->getZExtValue());
  }
}

bool refersTo(const Module& module, StringRef symbol) {
  const Function* function = module.getFunction(symbol);
  return function != nullptr && !function->use_empty();
}

}  // namespace

std::optional<std::string> findUnrecognisedPart(const Module& library, const Module& probe) {
  std::bitset<abi::kRustRoleCount> roles;
  addRoles(library, roles);
  addRoles(probe, roles);
  std::size_t role = 0;
  for (const auto& [last, part] : kPartsByLastRole) {
    for (; role <= static_cast<std::size_t>(last); role++) {
      if (!roles.test(role)) return part;
    }
  }
  for (const auto& [callee, part] : kPartsByCallee) {
    if (!refersTo(library, callee) && !refersTo(probe, callee)) return part;
  }
  return std::nullopt;
}

}  // namespace heddle::compile
