// The passes' view of runtime/core/abi.hpp: how to call a hook and how to reach __heddle_state.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include <cstddef>
#include <optional>

#include "runtime/core/abi.hpp"

namespace heddle::compile {

using Builder = llvm::IRBuilder<>;

enum class Hook : std::uint8_t {
  Load1,
  Load2,
  Load4,
  Load8,
  Store1,
  Store2,
  Store4,
  Store8,
  LoadVolatile,
  StoreVolatile,
  LoadBytes,
  StoreBytes,
  Copy,
  Fill,
  Written,
  Used,
  AtomicLoad,
  AtomicStore,
  AtomicUpdate,
  AtomicCompareExchange,
  AtomicAwait,
  AtomicWide,
  RustAtomic,
  Count,
  Fence,
  NewLocal,
  BeginScope,
  EndScope,
  LeaveFrame,
  LoopLimit,
  LoopRound,
  LoopRetry,
  LoopExit,
  Forget,
  CompareAddresses,
  OrderAddresses,
  HashAddress,
  Pick,
  Pause,
  ArgumentIsUnused,
  ResultIsUnused,
  Uninitialised,
  Unsupported,
};

// Integer arguments are zero-extended to the parameter's width.
llvm::CallInst* callHook(Builder& builder, Hook hook, llvm::ArrayRef<llvm::Value*> arguments = {});
// Calls a function of one of the runtime's library models, without arguments or a result.
void callRuntime(Builder& builder, llvm::StringRef symbol);
[[nodiscard]] bool callsHook(const llvm::Instruction& instruction, Hook hook);
[[nodiscard]] bool callsAnyHook(const llvm::Instruction& instruction);

// `field` is an offsetof(abi::State, ...).
llvm::Value* loadState(Builder& builder, std::size_t field);
void storeState(Builder& builder, std::size_t field, llvm::Value* value);

// Marks an instruction as Heddle's own, so that later passes do not check it.
void markOwn(llvm::Instruction* instruction);
[[nodiscard]] bool isOwn(const llvm::Instruction& instruction);

// A slot on the machine stack, for handing a hook more than fits in a register.
llvm::AllocaInst* makeBuffer(llvm::Function& function, std::uint64_t size, llvm::Align alignment);

// Erases the instruction, and ends the run as "unsupported" if its place is ever reached.
void replaceWithUnsupported(llvm::Instruction& instruction, const llvm::Twine& what);

// Erases an instruction that has no uses. An invoke leaves a jump to its normal successor.
void eraseInstruction(llvm::Instruction& instruction);

// Conversions between a scalar of any type and the integer that has the same bits.
llvm::Value* toBits(Builder& builder, llvm::Value* value);
llvm::Value* fromBits(Builder& builder, llvm::Value* bits, llvm::Type* type);

}  // namespace heddle::compile
