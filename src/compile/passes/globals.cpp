#include "compile/passes/globals.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "compile/libraries/cxx_streams.hpp"
#include "runtime/core/abi.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

bool needsRecord(const GlobalVariable& global) {
  if (global.isDeclarationForLinker() || global.isThreadLocal() ||
      global.getName().starts_with("llvm.") || global.getAddressSpace() != 0) {
    return false;
  }
  if (!global.isConstant()) return true;
  // Of the constants, the program's named tables and string literals, but not the compiler's own.
  SmallVector<DIGlobalVariableExpression*, 1> sources;
  global.getDebugInfo(sources);
  return !sources.empty() && !sources.front()->getVariable()->getName().ends_with("{vtable}");
}

// An array's has room for one more element, since a pointer to that one is legal to pass on.
std::uint64_t redZoneAfter(const GlobalVariable& global) {
  constexpr std::uint64_t kLargest = 4096;
  const auto* array = dyn_cast<ArrayType>(global.getValueType());
  if (array == nullptr) return abi::kRedZone;
  const std::uint64_t element = global.getDataLayout().getTypeAllocSize(array->getElementType());
  return std::clamp(alignTo(element, abi::kGranule), abi::kRedZone, kLargest);
}

GlobalVariable* addRedZone(GlobalVariable& global, std::uint64_t padding) {
  Module& module = *global.getParent();
  Constant* zone =
      ConstantAggregateZero::get(ArrayType::get(Type::getInt8Ty(module.getContext()), padding));
  Constant* content = ConstantStruct::getAnon({global.getInitializer(), zone}, /*Packed=*/true);
  auto* padded = new GlobalVariable(module, content->getType(), global.isConstant(),
                                    global.getLinkage(), content, "", &global);
  padded->copyAttributesFrom(&global);
  padded->setComdat(global.getComdat());
  padded->copyMetadata(&global, 0);
  padded->setUnnamedAddr(GlobalValue::UnnamedAddr::None);  // the linker must not merge it
  padded->setAlignment(
      std::max(module.getDataLayout().getPreferredAlign(&global), Align(abi::kGranule)));
  padded->takeName(&global);
  global.replaceAllUsesWith(padded);
  global.eraseFromParent();
  return padded;
}

}  // namespace

void instrumentGlobals(Module& module, VariableRecords& variables) {
  SmallVector<GlobalVariable*> globals;
  for (GlobalVariable& global : module.globals()) {
    if (needsRecord(global)) globals.push_back(&global);
  }

  Type* word = Type::getInt64Ty(module.getContext());
  SmallVector<Constant*> records;
  for (GlobalVariable* global : globals) {
    const std::uint64_t size = module.getDataLayout().getTypeAllocSize(global->getValueType());
    std::uint64_t paddedSize = size;
    Constant* variable = variables.of(*global);
    // The members of a named section may be meant to form an array.
    if (!global->hasSection()) {
      paddedSize = alignTo(size, abi::kGranule) + redZoneAfter(*global);
      global = addRedZone(*global, paddedSize - size);
    }
    records.push_back(ConstantStruct::getAnon(
        {global, ConstantInt::get(word, size), ConstantInt::get(word, paddedSize), variable}));
  }
  addStandardStreams(module, records);
  if (records.empty()) return;
  Constant* content =
      ConstantArray::get(ArrayType::get(records.front()->getType(), records.size()), records);
  auto* table = new GlobalVariable(module, content->getType(), /*isConstant=*/true,
                                   GlobalValue::PrivateLinkage, content, "heddle.globals");
  table->setSection(abi::kGlobalsSection);
  table->setAlignment(Align(alignof(abi::Global)));
  appendToUsed(module, {table});
}

void defineProgramRecord(Module& module) {
  // Weak, because a program without globals has no such section.
  const auto boundary = [&](StringRef prefix) {
    auto* symbol = new GlobalVariable(module, Type::getInt8Ty(module.getContext()),
                                      /*isConstant=*/true, GlobalValue::ExternalWeakLinkage,
                                      nullptr, prefix + abi::kGlobalsSection);
    symbol->setVisibility(GlobalValue::HiddenVisibility);
    return symbol;
  };
  Constant* content = ConstantStruct::getAnon({boundary("__start_"), boundary("__stop_")});
  module.insertGlobalVariable(new GlobalVariable(content->getType(), /*isConstant=*/true,
                                                 GlobalValue::ExternalLinkage, content,
                                                 abi::kProgramSymbol));
}

}  // namespace heddle::compile
