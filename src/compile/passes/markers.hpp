// Opaque calls that hide a fact from LLVM's simplifications until instrumentation has used it.
// None survives into the object file.
#pragma once

#include "compile/passes/hooks.hpp"

namespace heddle::compile {

// The content of a local that nothing has written yet. LLVM would fold `undef` away.
llvm::Value* makeUninitialised(Builder& builder, llvm::Type* type);
[[nodiscard]] bool isUninitialisedMarker(const llvm::Value* value);

// Returns its operand. LLVM would fold a division by a constant zero away, and the crash with it.
llvm::Value* hideDivisor(Builder& builder, llvm::Value* divisor);
[[nodiscard]] bool isHiddenDivisor(const llvm::Value* value);

// Returns `index`, a 64-bit subscript of an array of `count` elements. See bounds.hpp.
llvm::Value* markSubscript(Builder& builder, llvm::Value* index, std::uint64_t count);
[[nodiscard]] bool isSubscriptMarker(const llvm::Value* value);

// What a pointer must stay within. See extents.hpp.
struct Extent {
  // ArrayOrStruct: the pointer may be to the struct that starts with this array of bytes. Only a
  // function for strings can mean nothing but the array.
  enum class Kind : std::uint8_t { Array, ArrayOrStruct, String };
  Kind kind;
  llvm::Type* element;
  std::uint64_t size = 0;          // of an array, in bytes
  std::uint64_t sizeOfStruct = 0;  // if the array is its first field

  friend auto operator<=>(const Extent&, const Extent&) = default;
};

// Returns `pointer`. `owner` is the address of the array, or of the std::string object.
llvm::Value* markExtent(Builder& builder, llvm::Value* pointer, llvm::Value* owner,
                        const Extent& extent);
[[nodiscard]] bool isExtentMarker(const llvm::Value* value);
[[nodiscard]] Extent extentOf(const llvm::CallInst& marker);
[[nodiscard]] inline llvm::Value* ownerOf(const llvm::CallInst& marker) {
  return marker.getArgOperand(1);
}
void removeExtentMarker(llvm::CallInst& marker);

// Ends the run as out of bounds unless the condition holds. The C++ library's containers make the
// same call; see support/include/bits/c++config.h.
void markRequirement(Builder& builder, llvm::Value* condition, llvm::StringRef message);
[[nodiscard]] bool isRequirement(const llvm::Value* value);

// Keeps a local in memory for as long as the returned call exists.
llvm::Instruction* pin(llvm::AllocaInst& local);

// Removes the markers, and makes every undef or poison operand zero, so that replays agree.
void resolveMarkers(llvm::Function& function);

}  // namespace heddle::compile
