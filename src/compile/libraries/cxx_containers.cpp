#include "compile/libraries/cxx_containers.hpp"

#include "compile/passes/markers.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

// Before release 15, libstdc++ has no assertion in std::list's front and back. The head of an empty
// list points to itself.
void checkListEnd(Function& function) {
  const StringRef name = function.getName();
  if (!(name.starts_with("_ZNSt7__cxx114listI") || name.starts_with("_ZNKSt7__cxx114listI")) ||
      !(name.ends_with("E5frontEv") || name.ends_with("E4backEv"))) {
    return;
  }
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::Value* head = function.getArg(0);
  markRequirement(builder, builder.CreateICmpNE(builder.CreateLoad(head->getType(), head), head),
                  "an empty `std::list` is asked for an element");
}

// There is no assertion in the subscript of vector<bool>, which starts with two iterators. Each is
// a pointer to a word and the number of a bit, and the first one's bit is 0.
void checkBitIndex(Function& function) {
  if (!is_contained({"_ZNSt6vectorIbSaIbEEixEm", "_ZNKSt6vectorIbSaIbEEixEm"}, function.getName()))
    return;
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  const auto field = [&](unsigned word, unsigned bits) {
    llvm::Value* address =
        builder.CreateConstGEP1_64(builder.getInt64Ty(), function.getArg(0), word);
    return builder.CreateZExt(builder.CreateLoad(builder.getIntNTy(bits), address),
                              builder.getInt64Ty());
  };
  llvm::Value* begin = field(0, 64);
  llvm::Value* inWholeWords = builder.CreateShl(builder.CreateSub(field(2, 64), begin), 3);
  llvm::Value* size = builder.CreateAdd(inWholeWords, field(3, 32));
  markRequirement(builder, builder.CreateICmpULT(function.getArg(1), size),
                  "a `std::vector<bool>` is asked for an element that it does not have");
}

// There is no assertion in the subscript of a bitset, whose size is in its name.
void checkBitsetIndex(Function& function) {
  StringRef name = function.getName();
  std::uint64_t size = 0;
  if (!(name.consume_front("_ZNSt6bitsetILm") || name.consume_front("_ZNKSt6bitsetILm")) ||
      name.consumeInteger(10, size) || name != "EEixEm") {
    return;
  }
  Builder builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  llvm::Value* index = function.getArg(function.arg_size() - 1);
  markRequirement(builder, builder.CreateICmpULT(index, builder.getInt64(size)),
                  "a `std::bitset` is asked for a bit that it does not have");
}

}  // namespace

void checkContainerAccess(Function& function) {
  checkListEnd(function);
  checkBitIndex(function);
  checkBitsetIndex(function);
}

// The library itself writes to a string's spare capacity, and sets the size afterwards.
void markStringPointer(CallInst& call) {
  StringRef name = call.getCalledOperand()->getName();
  if (!(name.consume_front("_ZNSt") || name.consume_front("_ZNKSt")) ||
      !name.consume_front("7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE") ||
      !is_contained({"4dataEv", "5c_strEv", "5beginEv", "6cbeginEv", "ixEm", "5frontEv", "4backEv"},
                    name) ||
      !call.getType()->isPointerTy()) {
    return;
  }
  const StringRef caller = call.getFunction()->getName();
  if (any_of(std::array{"_ZSt", "_ZNSt", "_ZNKSt", "_ZZNSt", "_ZN9__gnu_cxx"},
             [&](const char* prefix) { return caller.starts_with(prefix); })) {
    return;
  }
  Builder builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  llvm::Value* marker = markExtent(builder, &call, call.getArgOperand(0),
                                   {.kind = Extent::Kind::String, .element = builder.getInt8Ty()});
  call.replaceUsesWithIf(marker, [&](const Use& use) { return use.getUser() != marker; });
}

}  // namespace heddle::compile
