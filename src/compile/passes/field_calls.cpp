#include "compile/passes/field_calls.hpp"

#include <llvm/ADT/Sequence.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <array>

namespace heddle::compile {

using namespace llvm;

namespace {

// The name of the library function that is called, or nothing.
StringRef libraryNameOf(const CallBase& call) {
  const Function* callee = call.getCalledFunction();
  return callee != nullptr && callee->isDeclarationForLinker() ? callee->getName() : "";
}

void require(Builder& builder, llvm::Value* fits, StringRef overrun, const Buffers& buffers) {
  markRequirement(builder, fits, (overrun + " past the end of " + buffers.noun).str());
}

constexpr StringLiteral kBlockWritten = "a block of bytes is written";
constexpr StringLiteral kTextWritten = "a string is written";

constexpr auto kTextWriters =
    std::to_array<StringRef>({"strcpy", "stpcpy", "strcat", "strncat", "strncpy", "stpncpy",
                              "sprintf", "vsprintf", "snprintf", "vsnprintf"});
constexpr auto kScanners =
    std::to_array<StringRef>({"sscanf", "__isoc99_sscanf", "__isoc23_sscanf"});

llvm::Value* lengthOf(Builder& builder, llvm::Value* text) {
  Module& module = *builder.GetInsertBlock()->getModule();
  CallInst* length = builder.CreateCall(
      module.getOrInsertFunction("strlen", builder.getInt64Ty(), builder.getPtrTy()), text);
  markOwn(length);
  return length;
}

// Checks what a function for strings has written, once it has returned.
void checkTextOperation(CallInst& call, const Buffers& buffers) {
  const StringRef name = libraryNameOf(call);
  if (!is_contained(kTextWriters, name) || call.arg_size() < 2) return;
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
  llvm::Value* room = buffers.roomAt(builder, text, nullptr);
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
  require(builder, fits, kTextWritten, buffers);
}

// The same for each word that `sscanf` has stored. `%n` takes an argument, but is not counted.
void checkScannedWords(CallInst& call, const Buffers& buffers) {
  StringRef format;
  if (!is_contained(kScanners, libraryNameOf(call)) || call.arg_size() < 3 ||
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
    llvm::Value* room = isWord ? buffers.roomAt(builder, text, nullptr) : nullptr;
    if (room == nullptr) continue;
    llvm::Value* isStored = builder.CreateICmpSGE(&call, builder.getInt32(assigned));
    llvm::Value* word = builder.CreateSelect(isStored, text, builder.CreateGlobalString(""));
    require(builder, builder.CreateICmpULT(lengthOf(builder, word), room), kTextWritten, buffers);
  }
}

// A function that reads whole strings. One that may stop at some other character is left out,
// since a field of fixed width is often read so.
struct TextReader {
  StringLiteral name;
  unsigned first;
  unsigned count;  // 0 if the argument is a format of printf
};

constexpr auto kTextReaders = std::to_array<TextReader>({
    {"strlen", 0, 1},
    {"strdup", 0, 1},
    {"strrchr", 0, 1},
    {"puts", 0, 1},
    {"fputs", 0, 1},
    {"strcmp", 0, 2},
    {"strcasecmp", 0, 2},
    {"strcoll", 0, 2},
    {"strstr", 1, 1},
    {"strcpy", 1, 1},
    {"stpcpy", 1, 1},
    {"strcat", 1, 1},
    {"printf", 0, 0},
    {"fprintf", 1, 0},
    {"dprintf", 1, 0},
    {"sprintf", 1, 0},
    {"asprintf", 1, 0},
    {"snprintf", 2, 0},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc", 1, 1},
});

// The positions of the arguments that a format prints with `%s` and no precision.
SmallVector<unsigned> findPrintedStrings(const CallBase& call, unsigned position) {
  static const Regex kConversion("%[-+ #0-9'I*]*([.][0-9*]*)?([hlLqjzt]*)(.)");
  SmallVector<unsigned> found;
  StringRef format;
  if (!getConstantStringInfo(call.getArgOperand(position), format)) return found;
  for (SmallVector<StringRef, 4> parts; kConversion.match(format, &parts) && parts[3] != "$";) {
    format = format.drop_front(parts[0].end() - format.begin());
    position += parts[0].count('*') + (parts[3] == "%" || parts[3] == "m" ? 0 : 1);
    if (parts[3] == "s" && parts[1].empty() && parts[2].empty()) found.push_back(position);
  }
  return found;
}

void checkReadStrings(CallBase& call, const Buffers& buffers) {
  const auto reader = std::ranges::find(kTextReaders, libraryNameOf(call), &TextReader::name);
  if (reader == kTextReaders.end() || isOwn(call) || reader->first >= call.arg_size()) return;
  Builder builder(&call);
  const SmallVector<unsigned> positions =
      reader->count == 0 ? findPrintedStrings(call, reader->first)
                         : to_vector(seq(reader->first, reader->first + reader->count));
  for (const unsigned position : positions) {
    if (position >= call.arg_size()) return;
    llvm::Value* text = call.getArgOperand(position);
    llvm::Value* room = buffers.roomAt(builder, text, nullptr);
    if (room == nullptr) continue;
    // A std::string always has its terminator, so only the start can be wrong.
    if (buffers.noun != kArrayField) {
      markRequirement(builder, builder.CreateIsNotNull(room),
                      "text is read past the size of a `std::string`, or after it has moved");
      continue;
    }
    const FunctionCallee hook = call.getModule()->getOrInsertFunction(
        "__heddle_read_text_field", builder.getVoidTy(), text->getType(), room->getType());
    builder.CreateCall(hook, {text, room})->setDoesNotThrow();
  }
}

// How many of the first arguments are blocks whose length is the third.
unsigned blocksOf(const CallBase& call) {
  if (call.arg_size() < 3 || !call.getArgOperand(2)->getType()->isIntegerTy(64)) return 0;
  const StringRef name = libraryNameOf(call);
  if (isa<MemTransferInst>(call) || name == "memcpy" || name == "memmove") return 2;
  return isa<MemSetInst>(call) || name == "memset" ? 1 : 0;
}

void checkBlockOperation(CallBase& call, const Buffers& buffers) {
  Builder builder(&call);
  for (unsigned side = 0; side < blocksOf(call); side++) {
    llvm::Value* length = call.getArgOperand(2);
    if (llvm::Value* room = buffers.roomAt(builder, call.getArgOperand(side), length)) {
      require(builder, builder.CreateICmpULE(length, room),
              side == 0 ? kBlockWritten : "a block of bytes is read", buffers);
    }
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
void checkFilledBuffer(CallInst& call, const Buffers& buffers) {
  using enum Filler::Writes;
  const auto filler = std::ranges::find_if(kFillers, [&](const Filler& candidate) {
    return candidate.name == libraryNameOf(call) && candidate.arguments == call.arg_size();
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
    llvm::Value* room = buffers.roomAt(builder, buffer, nullptr);
    if (room == nullptr) return;
    llvm::Value* length = &call;
    if (writes == Line) {
      length = lengthOf(builder, builder.CreateSelect(builder.CreateIsNotNull(&call), buffer,
                                                      builder.CreateGlobalString("")));
    }
    require(builder, builder.CreateICmpULT(length, room), kTextWritten, buffers);
    return;
  }
  llvm::Value* written = writes == All ? size : &call;
  if (writes == ResultItems) {
    if (call.getArgOperand(2)->getType() != size->getType()) return;
    written = builder.CreateMul(&call, size);
    size = builder.CreateMul(call.getArgOperand(2), size);
  }
  // The comparison is signed, since a failure returns -1.
  if (llvm::Value* room = buffers.roomAt(builder, buffer, size))
    require(builder, builder.CreateICmpSLE(written, room), kBlockWritten, buffers);
}

}  // namespace

bool isBufferCall(const User& user) {
  const auto* call = dyn_cast<CallBase>(&user);
  const StringRef name = call != nullptr ? libraryNameOf(*call) : "";
  return !name.empty() && (blocksOf(*call) != 0 || is_contained(kTextWriters, name) ||
                           is_contained(kScanners, name) ||
                           std::ranges::count(kTextReaders, name, &TextReader::name) != 0 ||
                           std::ranges::count(kFillers, name, &Filler::name) != 0);
}

void checkBufferCall(CallBase& call, const Buffers& buffers) {
  checkBlockOperation(call, buffers);
  checkReadStrings(call, buffers);
  if (auto* plain = dyn_cast<CallInst>(&call)) {
    checkTextOperation(*plain, buffers);
    checkScannedWords(*plain, buffers);
    checkFilledBuffer(*plain, buffers);
  }
}

}  // namespace heddle::compile
