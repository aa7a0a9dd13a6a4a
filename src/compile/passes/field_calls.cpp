#include "compile/passes/field_calls.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/Regex.h>

#include <array>

namespace heddle::compile {

using namespace llvm;
using namespace llvm::PatternMatch;

namespace {

constexpr const char* kWrittenPastField =
    "a block of bytes is written past the end of an array in a struct";

// A function for strings can only mean the field, never the struct that starts with it.
llvm::Value* roomForText(Builder& builder, llvm::Value* address) {
  if (llvm::Value* room = roomAt(builder, address, nullptr)) return room;
  return sizeOfFirstField(builder, address,
                          [](ArrayType* array) { return array->getElementType()->isIntegerTy(8); });
}

constexpr const char* kTextPastField = "a string is written past the end of an array in a struct";

llvm::Value* lengthOf(Builder& builder, llvm::Value* text) {
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(
      module.getOrInsertFunction("strlen", builder.getInt64Ty(), builder.getPtrTy()), text);
}

// Checks what a function for strings has written, once it has returned.
void checkTextOperation(CallInst& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_size() < 2) return;
  const StringRef name = callee->getName();
  const auto isSize = [&](unsigned position) {
    return position < call.arg_size() && call.getArgOperand(position)->getType()->isIntegerTy(64);
  };
  const bool pads = is_contained({"strncpy", "stpncpy"}, name) && isSize(2);
  const bool truncates = is_contained({"snprintf", "vsnprintf"}, name) && isSize(1);
  const bool formats =
      (truncates || is_contained({"sprintf", "vsprintf"}, name)) && call.getType()->isIntegerTy(32);
  if (!pads && !formats && !is_contained({"strcpy", "stpcpy", "strcat", "strncat"}, name)) return;

  Builder builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  llvm::Value* text = call.getArgOperand(0);
  llvm::Value* room = roomForText(builder, text);
  if (room == nullptr) return;
  llvm::Value* fits = nullptr;
  if (pads) {
    fits = builder.CreateICmpULE(call.getArgOperand(2), room);
  } else if (formats) {
    fits = builder.CreateICmpSLT(builder.CreateSExt(&call, builder.getInt64Ty()), room);
    if (truncates)
      fits = builder.CreateOr(fits, builder.CreateICmpULE(call.getArgOperand(1), room));
  } else {
    fits = builder.CreateICmpULT(lengthOf(builder, text), room);
  }
  markRequirement(builder, fits, kTextPastField);
}

// The same for each word that `sscanf` has stored. `%n` takes an argument, but is not counted.
void checkScannedWords(CallInst& call) {
  const Function* callee = call.getCalledFunction();
  StringRef format;
  if (callee == nullptr || !callee->isDeclaration() || call.arg_size() < 3 ||
      !is_contained({"sscanf", "__isoc99_sscanf", "__isoc23_sscanf"}, callee->getName()) ||
      !call.getType()->isIntegerTy(32) || !getConstantStringInfo(call.getArgOperand(1), format)) {
    return;
  }
  static const Regex kConversion("%([*]?)['0-9]*(m?)[hlLqjzt]*([[]\\^?[]]?[^]]*[]]|.)");
  Builder builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  unsigned position = 2;
  unsigned assigned = 0;
  for (SmallVector<StringRef, 4> parts;
       position < call.arg_size() && kConversion.match(format, &parts);) {
    format = format.drop_front(parts[0].end() - format.begin());
    const char conversion = parts[3].front();
    if (!parts[1].empty() || conversion == '%') continue;
    llvm::Value* text = call.getArgOperand(position++);
    if (conversion != 'n') assigned++;
    const bool isWord = (conversion == 's' || conversion == '[') && parts[2].empty();
    llvm::Value* room = isWord ? roomForText(builder, text) : nullptr;
    if (room == nullptr) continue;
    llvm::Value* isStored = builder.CreateICmpSGE(&call, builder.getInt32(assigned));
    llvm::Value* word = builder.CreateSelect(isStored, text, builder.CreateGlobalString(""));
    markRequirement(builder, builder.CreateICmpULT(lengthOf(builder, word), room), kTextPastField);
  }
}

void checkBlockOperation(CallBase& call) {
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || call.arg_size() < 2) return;
  const StringRef name = callee->getName();
  const bool copies = isa<MemTransferInst>(call) || name == "memcpy" || name == "memmove";
  const bool isSized = call.arg_size() > 2 && call.getArgOperand(2)->getType()->isIntegerTy(64) &&
                       (copies || isa<MemSetInst>(call) || name == "memset");
  if (!isSized) return;

  Builder builder(&call);
  for (unsigned side = 0; side < (copies ? 2 : 1); side++) {
    llvm::Value* address = call.getArgOperand(side);
    llvm::Value* length = call.getArgOperand(2);
    llvm::Value* room = roomAt(builder, address, length);
    if (room == nullptr) continue;
    markRequirement(builder, builder.CreateICmpULE(length, room),
                    side == 0 ? kWrittenPastField
                              : "a block of bytes is read past the end of an array in a struct");
  }
}

// A function that fills a buffer. The argument after the buffer is its size, or that of an item.
struct Filler {
  enum class Writes : std::uint8_t { All, ResultBytes, ResultItems, ResultText, Line };
  StringLiteral name;
  unsigned arguments;
  unsigned buffer;
  Writes writes;
};

constexpr auto kFillers = std::to_array<Filler>({
    {"arc4random_buf", 2, 0, Filler::Writes::All},
    {"bzero", 2, 0, Filler::Writes::All},
    {"explicit_bzero", 2, 0, Filler::Writes::All},
    {"getentropy", 2, 0, Filler::Writes::All},
    {"getrandom", 3, 0, Filler::Writes::ResultBytes},
    {"read", 3, 1, Filler::Writes::ResultBytes},
    {"pread", 4, 1, Filler::Writes::ResultBytes},
    {"fread", 4, 0, Filler::Writes::ResultItems},
    {"strftime", 4, 0, Filler::Writes::ResultText},
    {"fgets", 3, 0, Filler::Writes::Line},
});

// Checks what such a function has written, which may be less than it was allowed to.
void checkFilledBuffer(CallInst& call) {
  using enum Filler::Writes;
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return;
  const auto filler = std::ranges::find_if(kFillers, [&](const Filler& candidate) {
    return candidate.name == callee->getName() && candidate.arguments == call.arg_size();
  });
  if (filler == kFillers.end()) return;
  const Filler::Writes writes = filler->writes;
  llvm::Value* buffer = call.getArgOperand(filler->buffer);
  llvm::Value* size = call.getArgOperand(filler->buffer + 1);
  const bool hasUsualTypes =
      writes == Line
          ? call.getType() == buffer->getType()
          : size->getType()->isIntegerTy(64) && (writes == All || call.getType()->isIntegerTy(64));
  if (!hasUsualTypes) return;

  Builder builder(call.getNextNode());
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  if (writes == Line || writes == ResultText) {
    llvm::Value* room = roomForText(builder, buffer);
    if (room == nullptr) return;
    llvm::Value* length = &call;
    if (writes == Line) {
      length = lengthOf(builder, builder.CreateSelect(builder.CreateIsNotNull(&call), buffer,
                                                      builder.CreateGlobalString("")));
    }
    markRequirement(builder, builder.CreateICmpULT(length, room), kTextPastField);
    return;
  }
  llvm::Value* written = writes == All ? size : &call;
  if (writes == ResultItems) {
    if (call.getArgOperand(2)->getType() != size->getType()) return;
    written = builder.CreateMul(&call, size);
    size = builder.CreateMul(call.getArgOperand(2), size);
  }
  // The comparison is signed, since a failure returns -1.
  if (llvm::Value* room = roomAt(builder, buffer, size))
    markRequirement(builder, builder.CreateICmpSLE(written, room), kWrittenPastField);
}

}  // namespace

void lowerFieldOperation(CallInst& call) {
  StringRef name = call.getCalledOperand()->getName();
  if (!name.consume_front("__heddle_field_")) return;
  Builder builder(&call);
  llvm::Value* target = call.getArgOperand(0);
  llvm::Value* source = call.getArgOperand(2);
  llvm::Value* length = call.getArgOperand(3);
  const auto isTarget = [&](ArrayType* array) {
    return match(call.getArgOperand(1),
                 m_SpecificInt(call.getDataLayout().getTypeAllocSize(array).getFixedValue()));
  };
  // As in roomAt, a constant length may cover several fields on purpose.
  if (llvm::Value* room =
          isa<Constant>(length) ? nullptr : sizeOfFirstField(builder, target, isTarget)) {
    markRequirement(builder, builder.CreateICmpULE(length, room), kWrittenPastField);
  }
  if (name == "memset") {
    builder.CreateMemSet(target, builder.CreateTrunc(source, builder.getInt8Ty()), length, {});
  } else if (name == "memcpy") {
    builder.CreateMemCpy(target, {}, source, {}, length);
  } else {
    builder.CreateMemMove(target, {}, source, {}, length);
  }
  call.replaceAllUsesWith(target);
  call.eraseFromParent();
}

void checkFieldCall(CallBase& call) {
  checkBlockOperation(call);
  if (auto* plain = dyn_cast<CallInst>(&call)) {
    checkTextOperation(*plain);
    checkScannedWords(*plain);
    checkFilledBuffer(*plain);
  }
}

}  // namespace heddle::compile
