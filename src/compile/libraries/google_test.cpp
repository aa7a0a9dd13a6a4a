#include "compile/libraries/google_test.hpp"

#include <llvm/IR/InstIterator.h>

#include "compile/error.hpp"
#include "compile/passes/hooks.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// By the start of their symbols. Under its lock each of these only reads, or writes what belongs to
// the calling thread, or prints.
constexpr StringRef kNeedNoLock[] = {
    "_ZN7testing8UnitTest14PushGTestTraceE",
    "_ZN7testing8UnitTest13PopGTestTraceE",
    "_ZN7testing8UnitTest17AddTestPartResultE",
    "_ZNK7testing8UnitTest17current_test_infoE",
    "_ZNK7testing8UnitTest17current_test_caseE",
    "_ZNK7testing8UnitTest18current_test_suiteE",
    "_ZN7testing8internal12UnitTestImpl31GetGlobalTestPartResultReporterE",
    "_ZN7testing8internal3LogE",
    "_ZNK7testing8internal25UntypedFunctionMockerBase10MockObjectE",
    "_ZNK7testing8internal25UntypedFunctionMockerBase4NameE"};

// Each call of a mocked method begins here, and stores the same two pointers.
constexpr StringRef kNameMock = "_ZN7testing8internal25UntypedFunctionMockerBase15SetOwnerAndNameE";

// All results arrive here, but for those that EXPECT_FATAL_FAILURE and its like intercept.
constexpr StringRef kReport =
    "_ZN7testing8internal35DefaultGlobalTestPartResultReporter20ReportTestPartResultE";

Builder atStartOf(Function& function) {
  return {&function.getEntryBlock(), function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
}

void locateAtStart(Builder& builder, Function& function) {
  if (DISubprogram* source = function.getSubprogram()) {
    builder.SetCurrentDebugLocation(
        DILocation::get(function.getContext(), source->getLine(), 0, source));
  }
}

void returnIf(llvm::Value* condition, Builder& builder) {
  Instruction* end = SplitBlockAndInsertIfThen(condition, builder.GetInsertPoint(), true);
  Builder(end).CreateRetVoid();
  end->eraseFromParent();
}

void reportResults(Function& report) {
  Module& module = *report.getParent();
  Builder builder = atStartOf(report);
  locateAtStart(builder, report);
  SmallVector<llvm::Value*> parts;
  SmallVector<Type*> types;
  for (const char* name : {"4type", "9file_name", "11line_number", "7message"}) {
    Function* getter =
        module.getFunction((Twine("_ZNK7testing14TestPartResult") + name + "Ev").str());
    if (getter == nullptr) throw BuildError("Heddle does not know this version of GoogleTest");
    parts.push_back(builder.CreateCall(getter, report.getArg(1)));
    types.push_back(getter->getReturnType());
  }
  const FunctionCallee hook = module.getOrInsertFunction(
      "__heddle_google_test_result", FunctionType::get(builder.getInt8Ty(), types, false));
  returnIf(builder.CreateIsNotNull(builder.CreateCall(hook, parts)), builder);
}

void dropLocks(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const auto* call = dyn_cast<CallBase>(&instruction);
    const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr &&
        callee->getName().starts_with("_ZN7testing8internal14GTestMutexLock")) {
      eraseInstruction(instruction);
    }
  }
}

// The remaining locks are GoogleMock's. See modes/google_test/mock_lock.hpp.
void redirectCalls(Function& function, StringRef from, StringRef to) {
  Module& module = *function.getParent();
  const Function* old = module.getFunction(from);
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallBase>(&instruction);
    if (call != nullptr && call->getCalledOperand() == old) {
      call->setCalledFunction(module.getOrInsertFunction(to, call->getFunctionType()));
    }
  }
}

void storeAlike(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || isa<AllocaInst>(store->getPointerOperand())) continue;
    Builder builder(store);
    Type* pointer = builder.getPtrTy();
    if (store->getValueOperand()->getType() != pointer) continue;
    builder.CreateCall(function.getParent()->getOrInsertFunction(
                           "__heddle_mock_store", builder.getVoidTy(), pointer, pointer),
                       {store->getPointerOperand(), store->getValueOperand()});
    store->eraseFromParent();
  }
}

void adapt(Function& function) {
  const StringRef name = function.getName();
  if (any_of(kNeedNoLock, [&](StringRef start) { return name.starts_with(start); })) {
    return dropLocks(function);
  }
  if (name.starts_with(kNameMock)) {
    dropLocks(function);
    return storeAlike(function);
  }
  if (name.starts_with(kReport)) return reportResults(function);
  if (name.starts_with("_ZN7testing8internal9MutexBase")) {
    redirectCalls(function, "pthread_mutex_lock", "__heddle_mock_lock");
    return redirectCalls(function, "pthread_mutex_unlock", "__heddle_mock_unlock");
  }
  Builder builder = atStartOf(function);
  locateAtStart(builder, function);
  if (name == "_ZN7testing8UnitTest3RunEv") {
    callRuntime(builder, "__heddle_google_test_run");
  } else if (name == "_ZN7testing8UnitTestD2Ev") {
    returnIf(builder.getTrue(), builder);  // or each execution would free the record of every test
  } else if (name.starts_with("_ZN7testing8internal9DeathTest6CreateE")) {
    callHook(builder, Hook::Unsupported, builder.CreateGlobalString("a death test"));
  }
}

}  // namespace

void adaptGoogleTest(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration() && function.getName().contains("7testing8")) adapt(function);
  }
}

}  // namespace heddle::compile
