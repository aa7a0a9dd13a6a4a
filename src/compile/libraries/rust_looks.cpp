#include "compile/libraries/rust_looks.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compile/libraries/rust_debug_info.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// Position 0 is the result, and the parameters follow.
const DIType* typeInSignature(const Function& function, unsigned position) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || source->getType() == nullptr) return nullptr;
  const auto types = source->getType()->getTypeArray();
  return position < types.size() ? types[position] : nullptr;
}

// Or a reference to one. After the payload, the name only closes the box and the result.
bool isThreadResult(const DIType* type) {
  if (type == nullptr) return false;
  const auto [before, after] = type->getName().rsplit(kPayloadBox);
  return before.split('<').first.ends_with("Result") && after.count('>') == 2;
}

bool isInResultModule(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  return source != nullptr && source->getFilename().ends_with("library/core/src/result.rs");
}

bool isMethodOfThreadResult(const Function* function) {
  return function != nullptr && isInResultModule(*function) &&
         isThreadResult(typeInSignature(*function, 1));
}

// Knows the types from which fields, pointers and type arguments lead to a result.
class Holders {
 public:
  explicit Holders(const Module& module)
      : isReturnedIndirectly_(any_of(module, [&](const Function& function) {
          return isThreadResult(typeInSignature(function, 0)) && function.hasAddressTaken();
        })) {}

  [[nodiscard]] bool mayComeFromIndirectCall() const { return isReturnedIndirectly_; }

  bool contains(const DIType* root) {
    if (root == nullptr) return false;
    if (const auto known = known_.find(root); known != known_.end()) return known->second;
    SetVector<const DIType*> reached;
    reached.insert(root);
    for (std::size_t index = 0; index < reached.size(); index++) {
      const DIType* type = reached[index];
      if (isThreadResult(type) || known_.lookup(type)) return known_[root] = true;
      // The result in a thread's packet comes out only through `join`.
      if (!known_.contains(type) && !type->getName().starts_with("Packet<"))
        addParts(*type, reached);
    }
    for (const DIType* type : reached) known_[type] = false;
    return false;
  }

 private:
  static void addParts(const DIType& type, SetVector<const DIType*>& parts) {
    const auto add = [&](const Metadata* node) {
      if (const auto* part = dyn_cast_or_null<DIType>(node)) parts.insert(part);
    };
    if (const auto* derived = dyn_cast<DIDerivedType>(&type)) add(derived->getBaseType());
    const auto* composite = dyn_cast<DICompositeType>(&type);
    if (composite == nullptr) return;
    add(composite->getBaseType());
    for (const DINode* element : composite->getElements()) add(element);
    for (const DITemplateParameter* argument : composite->getTemplateParams())
      add(argument->getType());
  }

  DenseMap<const DIType*, bool> known_;
  bool isReturnedIndirectly_;
};

// Where the value that `test` examines comes from, within its function.
class Origins {
 public:
  Origins(Instruction& test, Holders& holders) : test_(test), holders_(holders) {
    for (llvm::Value* operand : test.operands()) values_.insert(operand);
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile
    for (std::size_t index = 0; index < values_.size(); index++) trace(*values_[index]);
  }

  SmallVector<const CallBase*, 2> makers;  // calls of `join` and `catch_unwind`
  bool hasHolder = false;                  // a parameter, a static or another call's result
  bool hasHoldingVariable = false;

 private:
  void trace(llvm::Value& value) {
    if (auto* call = dyn_cast<CallBase>(&value); call != nullptr && !isa<IntrinsicInst>(call)) {
      traceCall(*call);
    } else if (auto* local = dyn_cast<AllocaInst>(&value)) {
      traceWritesTo(*local);
    } else if (auto* instruction = dyn_cast<Instruction>(&value)) {
      for (llvm::Value* operand : instruction->operands()) values_.insert(operand);
    } else if (auto* parameter = dyn_cast<Argument>(&value)) {
      // The machine's parameters do not correspond one to one to those of the source.
      const DISubprogram* source = parameter->getParent()->getSubprogram();
      for (const DIType* type : source->getType()->getTypeArray())
        hasHolder = hasHolder || holders_.contains(type);
    } else if (isa<Constant>(value) && value.getType()->isPointerTy()) {
      SmallVector<DIGlobalVariableExpression*, 1> statics;
      if (auto* global = dyn_cast<GlobalVariable>(value.stripInBoundsOffsets()))
        global->getDebugInfo(statics);
      for (const auto* each : statics)
        hasHolder = hasHolder || holders_.contains(each->getVariable()->getType());
    }
  }

  void traceCall(CallBase& call) {
    const Function* callee = call.getCalledFunction();
    if (callee == nullptr || callee->getSubprogram() == nullptr) {
      hasHolder = hasHolder || (callee == nullptr && holders_.mayComeFromIndirectCall());
    } else if (makesThreadResult(*callee)) {
      makers.push_back(&call);
    } else if (!isEndTestOfLoop(call)) {
      hasHolder = hasHolder || holders_.contains(typeInSignature(*callee, 0));
    }
  }

  // `for` asks only whether there is another item.
  [[nodiscard]] bool isEndTestOfLoop(const CallBase& call) const {
    return call.getCalledFunction()->getSubprogram()->getName().split('<').first == "next" &&
           call.getDebugLoc() == test_.getDebugLoc();
  }

  void traceWritesTo(Instruction& pointer) {
    for (const DbgVariableRecord* record : findDVRDeclares(&pointer))
      hasHoldingVariable =
          hasHoldingVariable || holders_.contains(record->getVariable()->getType());
    for (User* user : pointer.users()) {
      if (auto* field = dyn_cast<GetElementPtrInst>(user)) {
        traceWritesTo(*field);
      } else if (auto* store = dyn_cast<StoreInst>(user)) {
        values_.insert(store->getValueOperand());
      } else if (auto* copy = dyn_cast<MemTransferInst>(user)) {
        values_.insert(copy->getRawSource());
      } else if (auto* call = dyn_cast<CallBase>(user)) {
        if (call->hasStructRetAttr() && call->getArgOperand(0) == &pointer) values_.insert(call);
      }
    }
  }

  Instruction& test_;
  Holders& holders_;
  SetVector<llvm::Value*> values_;
};

}  // namespace

bool makesThreadResult(const Function& function) {
  const DISubprogram* source = function.getSubprogram();
  if (source == nullptr || !isInRustLibrary(*source)) return false;
  const StringRef name = source->getName().split('<').first;
  return (name == "join" || name == "catch_unwind") && isThreadResult(typeInSignature(function, 0));
}

RustLooks findRustLooks(Module& module, function_ref<bool(Instruction&)> isIdle) {
  RustLooks looks;
  Holders holders(module);
  for (Function& function : module) {
    const DISubprogram* source = function.getSubprogram();
    if (function.isDeclaration() || source == nullptr || source->getType() == nullptr) continue;
    // Formatting calls it through a pointer.
    if (isMethodOfThreadResult(&function) && function.hasAddressTaken())
      looks.ofKeptResults.push_back(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    if (isInResultModule(function)) continue;
    const bool isOfProgram = !isInRustLibrary(*source);
    for (Instruction& test : instructions(function)) {
      const auto* call = dyn_cast<CallBase>(&test);
      const bool isMethod = call != nullptr && isMethodOfThreadResult(call->getCalledFunction());
      const bool isBranch = isa<BranchInst, SwitchInst>(test) && test.getNumSuccessors() > 1;
      if (!isMethod && !(isBranch && isOfProgram)) continue;
      const Origins origins(test, holders);
      const bool isOfKept =
          origins.hasHolder || (origins.makers.empty() && (isMethod || origins.hasHoldingVariable));
      if ((!isOfKept && origins.makers.empty()) || isIdle(test)) continue;
      looks.testedCalls.insert_range(origins.makers);
      if (isOfKept) looks.ofKeptResults.push_back(&test);
    }
  }
  return looks;
}

}  // namespace heddle::compile
