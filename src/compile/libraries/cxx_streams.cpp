#include "compile/libraries/cxx_streams.hpp"

#include <llvm/IR/Constants.h>

namespace heddle::compile {

using namespace llvm;

void addStandardStreams(Module& module, SmallVectorImpl<Constant*>& records) {
  LLVMContext& context = module.getContext();
  Type* word = Type::getInt64Ty(context);
  Constant* null = ConstantPointerNull::get(PointerType::getUnqual(context));
  const auto define = [&](Constant* content) {
    return new GlobalVariable(module, content->getType(), /*isConstant=*/true,
                              GlobalValue::PrivateLinkage, content, "heddle.stream");
  };
  for (const std::string name :
       {"cin", "cout", "cerr", "clog", "wcin", "wcout", "wcerr", "wclog"}) {
    GlobalVariable* stream = module.getNamedGlobal("_ZSt" + std::to_string(name.size()) + name);
    if (stream == nullptr || !stream->isDeclaration() || !stream->getValueType()->isSized())
      continue;
    Constant* size =
        ConstantInt::get(word, module.getDataLayout().getTypeAllocSize(stream->getValueType()));
    Constant* variable = define(
        ConstantStruct::getAnon({define(ConstantDataArray::getString(context, "std::" + name)),
                                 null, ConstantInt::get(word, 0), null}));
    records.push_back(ConstantStruct::getAnon({stream, size, size, variable}));
  }
}

}  // namespace heddle::compile
