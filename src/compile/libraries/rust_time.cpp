#include "compile/libraries/rust_time.hpp"

#include <linux/futex.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <sys/syscall.h>

#include "compile/libraries/rust_symbols.hpp"
#include "compile/passes/code_kind.hpp"
#include "compile/passes/effects.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

constexpr std::uint64_t kSecond = 1'000'000'000;

// Emits code at the start of a function whose arguments are times: each is a pointer to the two
// fields, or the fields themselves.
class TimeBuilder : public Builder {
 public:
  TimeBuilder(Function& function, bool isSigned)
      : Builder(function.getContext()), function_(function), isSigned_(isSigned) {}

  // Whether the arguments from `first` on are just so many times.
  [[nodiscard]] bool takes(unsigned times, unsigned first = 0) const {
    const ArrayRef<Type*> types = function_.getFunctionType()->params();
    std::size_t next = first;
    for (; times > 0 && next < types.size(); times--) {
      const bool isPair = types[next]->isIntegerTy(64) && next + 1 < types.size() &&
                          types[next + 1]->isIntegerTy(32);
      if (!isPair && !types[next]->isPointerTy()) return false;
      next += isPair ? 2 : 1;
    }
    // An operator that may panic is also told where it is called from.
    return times == 0 && (next == types.size() || types.drop_front(next).equals(getPtr()));
  }

  [[nodiscard]] bool returnsTime() {
    return function_.getReturnType() == StructType::get(getInt64Ty(), getInt32Ty());
  }

  void replaceBody() {
    DISubprogram* source = function_.getSubprogram();
    SetInsertPoint(&emptyBody(function_));
    function_.setSubprogram(source);
    setLocation();
  }

  void goBeforeBody() {
    SetInsertPoint(function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    setLocation();
  }

  // What is emitted next must return. The body runs if the condition fails.
  void enterIf(llvm::Value* condition) {
    Instruction* end = SplitBlockAndInsertIfThen(condition, GetInsertPoint(), /*Unreachable=*/true);
    BasicBlock* block = end->getParent();
    end->eraseFromParent();
    SetInsertPoint(block);
    setLocation();
  }

  llvm::Value* nextTime() { return nextTime(isSigned_); }
  llvm::Value* nextTime(bool isSigned) {
    llvm::Value* seconds = function_.getArg(next_++);
    llvm::Value* nanoseconds = nullptr;
    if (seconds->getType()->isPointerTy()) {
      nanoseconds = CreateLoad(getInt32Ty(), CreateConstGEP1_64(getInt8Ty(), seconds, 8));
      seconds = CreateLoad(getInt64Ty(), seconds);
    } else {
      nanoseconds = function_.getArg(next_++);
    }
    return CreateAdd(CreateMul(CreateIntCast(seconds, getInt128Ty(), isSigned), wide(kSecond)),
                     CreateZExt(nanoseconds, getInt128Ty()));
  }
  llvm::Value* nextArgument() { return function_.getArg(next_++); }

  // Of a time that is not negative.
  llvm::Value* secondsOf(llvm::Value* time) {
    return CreateTrunc(CreateUDiv(time, wide(kSecond)), getInt64Ty());
  }
  llvm::Value* nanosecondsOf(llvm::Value* time) {
    return CreateTrunc(CreateURem(time, wide(kSecond)), getInt32Ty());
  }
  void storeTime(llvm::Value* time, llvm::Value* address) {
    CreateStore(secondsOf(time), address);
    CreateStore(nanosecondsOf(time), CreateConstGEP1_64(getInt8Ty(), address, 8));
  }

  llvm::Value* wide(std::uint64_t value) { return getIntN(128, value); }

 private:
  [[nodiscard]] Type* getPtr() const { return PointerType::getUnqual(getContext()); }
  void setLocation() {
    DISubprogram* source = function_.getSubprogram();
    SetCurrentDebugLocation(DILocation::get(getContext(), source->getLine(), 0, source));
  }

  Function& function_;
  bool isSigned_;
  unsigned next_ = 0;
};

// An Option of a time has the same two fields, so one form serves the checked and the plain sums.
void shortenSum(Function& function, TimeBuilder& builder, bool adds) {
  const bool assigns = function.getReturnType()->isVoidTy();
  if (!builder.takes(2) || !(assigns || builder.returnsTime())) return;
  builder.goBeforeBody();
  llvm::Value* left = builder.nextTime();
  llvm::Value* right = builder.nextTime(/*isSigned=*/false);
  llvm::Value* sum = adds ? builder.CreateAdd(left, right) : builder.CreateSub(left, right);
  llvm::Value* limit = builder.CreateMul(builder.wide(INT64_MAX), builder.wide(kSecond));
  builder.enterIf(builder.CreateAnd(builder.CreateICmpSGE(sum, builder.wide(0)),
                                    builder.CreateICmpSLT(sum, limit)));
  if (assigns) {
    builder.storeTime(sum, function.getArg(0));
    builder.CreateRetVoid();
  } else {
    llvm::Value* const fields[] = {builder.secondsOf(sum), builder.nanosecondsOf(sum)};
    builder.CreateAggregateRet(fields, 2);
  }
}

// It stores a Result<Duration, Duration>: a word that is 1 if the time went back, and the distance.
void replaceDifference(Function& function, TimeBuilder& builder) {
  constexpr std::uint64_t kResultSize = 24;
  if (!builder.takes(2, 1) || function.getParamDereferenceableBytes(0) != kResultSize) return;
  builder.replaceBody();
  llvm::Value* result = builder.nextArgument();
  llvm::Value* later = builder.nextTime();
  llvm::Value* difference = builder.CreateSub(later, builder.nextTime());
  llvm::Value* isBack = builder.CreateICmpSLT(difference, builder.wide(0));
  builder.CreateStore(builder.CreateZExt(isBack, builder.getInt64Ty()), result);
  builder.storeTime(builder.CreateBinaryIntrinsic(Intrinsic::abs, difference, builder.getFalse()),
                    builder.CreateConstGEP1_64(builder.getInt8Ty(), result, 8));
  builder.CreateRetVoid();
}

// An Ordering, and Some of it, is -1, 0 or 1.
void replaceComparison(Function& function, TimeBuilder& builder, unsigned times) {
  Type* type = function.getReturnType();
  if (!builder.takes(times) || !type->isIntegerTy()) return;
  builder.replaceBody();
  llvm::Value* left = builder.nextTime();
  llvm::Value* right = times == 2 ? builder.nextTime() : builder.wide(0);
  builder.CreateRet(type->isIntegerTy(1)
                        ? builder.CreateICmpEQ(left, right)
                        : builder.CreateIntrinsic(type, Intrinsic::scmp, {left, right}));
}

void replaceSleep(Function& function, TimeBuilder& builder) {
  if (!builder.takes(1)) return;
  builder.replaceBody();
  builder.CreateCall(function.getParent()->getOrInsertFunction(
                         "__heddle_pass_time", builder.getVoidTy(), builder.getDoubleTy()),
                     builder.CreateUIToFP(builder.nextTime(), builder.getDoubleTy()));
  builder.CreateRetVoid();
}

// A futex wait adds its timeout to the clock. From a clock at 0 the sum is the timeout itself,
// which the plain form of the call takes.
void makeFutexWaitsRelative(Function& function) {
  SmallVector<CallBase*, 2> readings;
  SmallVector<CallBase*, 2> waits;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call == nullptr) continue;
    const auto hasArgument = [&](unsigned index, std::uint64_t value) {
      const auto* constant =
          index < call->arg_size() ? dyn_cast<ConstantInt>(call->getArgOperand(index)) : nullptr;
      return constant != nullptr && constant->equalsInt(value);
    };
    const StringRef callee = call->getCalledOperand()->getName();
    if (callee.contains("8Timespec3now") && call->getType()->isStructTy()) readings.push_back(call);
    if (callee == "syscall" && hasArgument(0, SYS_futex) &&
        hasArgument(2, FUTEX_WAIT_BITSET_PRIVATE)) {
      waits.push_back(call);
    }
  }
  if (readings.size() != 1 || waits.empty()) return;
  readings[0]->replaceAllUsesWith(Constant::getNullValue(readings[0]->getType()));
  eraseInstruction(*readings[0]);
  for (CallBase* wait : waits)
    wait->setArgOperand(2, ConstantInt::get(wait->getArgOperand(2)->getType(), FUTEX_WAIT_PRIVATE));
}

// A channel's loop compares the clock with its deadline field by field, in code that the library
// has inlined. To find the deadline past is the same as to wait and time out. So the clock that the
// loop sees is before every deadline, or after every one if its wait has just timed out.
void replaceClockOfChannel(Function& function) {
  SmallVector<CallBase*, 2> readings;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call != nullptr && call->getCalledOperand()->getName().contains("7Instant3now") &&
        call->getType()->isStructTy()) {
      readings.push_back(call);
    }
  }
  for (CallBase* call : readings) {
    Builder builder(call);
    llvm::Value* seconds = builder.CreateCall(
        function.getParent()->getOrInsertFunction("__heddle_channel_clock", builder.getInt64Ty()));
    call->replaceAllUsesWith(
        builder.CreateInsertValue(Constant::getNullValue(call->getType()), seconds, 0));
    eraseInstruction(*call);
  }
}

}  // namespace

void simplifyRustTime(Function& function) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || !source->getFilename().contains("library/")) return;
  const StringRef file = source->getFilename();
  const StringRef name = source->getName();
  const StringRef symbol = function.getName();
  const bool isDuration = file.ends_with("core/src/time.rs") && symbol.contains("Duration");
  const bool isTimespec = file.ends_with("unix/time.rs") && symbol.contains("Timespec");
  const bool isInstant = file.ends_with("std/src/time.rs");

  TimeBuilder builder(function, /*isSigned=*/isTimespec || isInstant);
  if (hintOf(function) == Hint::Sleep) {
    replaceSleep(function, builder);
  } else if ((isDuration || isTimespec) && is_contained({"partial_cmp", "cmp", "eq"}, name)) {
    replaceComparison(function, builder, 2);
  } else if (isDuration && name == "is_zero") {
    replaceComparison(function, builder, 1);
  } else if (isTimespec && name == "sub_timespec") {
    replaceDifference(function, builder);
  } else if ((isDuration || isInstant) && is_contained({"checked_add", "checked_sub"}, name)) {
    shortenSum(function, builder, name == "checked_add");
  } else if (isInstant && symbol.contains("Duration") &&
             is_contained({"add", "add_assign", "sub", "sub_assign"}, name)) {
    shortenSum(function, builder, name.starts_with("add"));
  } else if ((file.ends_with("mpmc/list.rs") || file.ends_with("mpmc/array.rs")) &&
             kindOf(function) == CodeKind::Unoptimised) {
    replaceClockOfChannel(function);
  } else if (file.contains("std/src/")) {
    makeFutexWaitsRelative(function);
  }
}

}  // namespace heddle::compile
