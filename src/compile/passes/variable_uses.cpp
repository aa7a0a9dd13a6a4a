#include "compile/passes/variable_uses.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "compile/libraries/rust_symbols.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr unsigned kMaxDepth = 8;
constexpr unsigned kMaxUses = 200;

bool isRustPrint(const User& user) {
  const auto* call = dyn_cast<CallBase>(&user);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && (isRustFunction(*callee, "3std2io5stdio", "_print") ||
                               isRustFunction(*callee, "3std2io5stdio", "_eprint"));
}

const AllocaInst* localAt(const Value* address) {
  return dyn_cast<AllocaInst>(getUnderlyingObject(address));
}

// Whether the memory is only filled and printed, as the arguments of `print!` are. `isPure` becomes
// false if it is filled with more than the addresses of locals and the library's formatters.
bool isFormatArgument(const Value* address, bool& isPure, unsigned depth = 0) {
  if (address == nullptr || depth == kMaxDepth) return false;
  return all_of(address->users(), [&](const User* user) {
    if (isa<GetElementPtrInst, InsertValueInst, ExtractValueInst>(user))
      return isFormatArgument(user, isPure, depth + 1);
    if (const auto* store = dyn_cast<StoreInst>(user)) {
      const Value* stored = store->getValueOperand();
      if (stored == address)
        return isFormatArgument(localAt(store->getPointerOperand()), isPure, depth + 1);
      if (isa<Function>(stored)) {
        isPure = isPure && stored->getName().contains("4core3fmt3num");
      } else if (stored->getType()->isPointerTy()) {
        isPure = isPure && isa<Constant, AllocaInst>(stored);
      }
      return true;
    }
    return isa<LifetimeIntrinsic>(user) || isRustPrint(*user);
  });
}

bool isPureFormatArgument(const Value* address) {
  bool isPure = true;
  return isFormatArgument(localAt(address), isPure) && isPure;
}

bool isConstantOrNumber(const Value* argument) {
  if (!argument->getType()->isPointerTy()) return true;
  if (const auto* load = dyn_cast<LoadInst>(argument)) return onlyPrints(*load);
  const auto* global = dyn_cast<GlobalVariable>(getUnderlyingObject(argument));
  return isa<Constant>(argument) && (global == nullptr || global->isConstant());
}

// `std::cout`, or what an insertion into it returns.
bool isStandardStream(const Value* stream) {
  if (const auto* call = dyn_cast<CallBase>(stream)) return onlyPrints(*call);
  return is_contained({"_ZSt4cout", "_ZSt4cerr", "_ZSt4clog"}, stream->getName());
}

bool isPrintCall(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr) return false;
  if (isRustPrint(call)) {
    return all_of(call.args(), [](const Value* argument) {
      return localAt(argument) != nullptr ? isPureFormatArgument(argument)
                                          : isa<Constant, ExtractValueInst>(argument);
    });
  }
  // A program that locks a stream can make a print wait.
  if (call.getModule()->getFunction("flockfile") != nullptr) return false;
  const StringRef name = callee->getName();
  if (name.starts_with("_ZNSolsE") || name.starts_with("_ZStlsISt11char_traitsIcEERSt13basic_o")) {
    return call.arg_size() == 2 && isStandardStream(call.getArgOperand(0)) &&
           isConstantOrNumber(call.getArgOperand(1));
  }
  return callee->isDeclaration() && call.use_empty() &&
         is_contained({"printf", "fprintf", "puts", "fputs", "putchar", "fputc", "fflush"}, name) &&
         all_of(call.args(), isConstantOrNumber);
}

class AccessFinder {
 public:
  AccessFinder(const DataLayout& layout, std::int64_t offset, std::int64_t size)
      : layout_(layout), begin_(offset), end_(offset + size) {}

  bool visit(const Value& address, std::int64_t offset) {
    return all_of(address.users(), [&](const User* user) {
      if (++visited_ > kMaxUses) return false;
      if (const auto* part = dyn_cast<GEPOperator>(user)) {
        APInt more(64, 0);
        return part->accumulateConstantOffset(layout_, more) &&
               visit(*part, offset + more.getSExtValue());
      }
      if (const auto* load = dyn_cast<LoadInst>(user)) {
        if (!overlaps(offset, load->getType())) return true;
        found.push_back(load);
        return load->isSimple();
      }
      const auto* store = dyn_cast<StoreInst>(user);
      if (store == nullptr) return isa<LifetimeIntrinsic>(user);
      return store->getValueOperand() != &address ||
             isPureFormatArgument(store->getPointerOperand());
    });
  }

  Loads found;

 private:
  [[nodiscard]] bool overlaps(std::int64_t offset, Type* type) const {
    const auto size = static_cast<std::int64_t>(layout_.getTypeStoreSize(type).getFixedValue());
    return offset < end_ && begin_ < offset + size;
  }

  const DataLayout& layout_;
  std::int64_t begin_;
  std::int64_t end_;
  unsigned visited_ = 0;
};

}  // namespace

std::optional<Loads> findLoadsOf(const StoreInst& store) {
  Type* type = store.getValueOperand()->getType();
  if (!store.isSimple() || !(type->isIntegerTy() || type->isFloatingPointTy())) return std::nullopt;
  const DataLayout& layout = store.getDataLayout();
  APInt offset(64, 0);
  const Value* variable =
      store.getPointerOperand()->stripAndAccumulateConstantOffsets(layout, offset, true);
  const auto* global = dyn_cast<GlobalVariable>(variable);
  if (global != nullptr ? !global->hasLocalLinkage() : !isa<AllocaInst>(variable))
    return std::nullopt;
  AccessFinder finder(layout, offset.getSExtValue(),
                      static_cast<std::int64_t>(layout.getTypeStoreSize(type).getFixedValue()));
  return finder.visit(*variable, 0) ? std::optional(std::move(finder.found)) : std::nullopt;
}

bool onlyPrints(const Instruction& instruction) {
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return is_contained({"stdout", "stderr"}, load->getPointerOperand()->getName());
  if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
    return store->isSimple() && store->getValueOperand()->getType()->isPointerTy() &&
           isPureFormatArgument(store->getPointerOperand());
  }
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call != nullptr && isPrintCall(*call);
}

}  // namespace heddle::compile
