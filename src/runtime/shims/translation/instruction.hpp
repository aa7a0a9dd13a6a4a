// One x86-64 instruction, and the code that stands for it. Zydis decodes and encodes.
#pragma once

#include <Zydis/Zydis.h>

#include <optional>
#include <string>

#include "runtime/shims/translation/code_cache.hpp"

namespace heddle::runtime::translation {

class Instruction {
 public:
  // `bytes` begin with the instruction that was linked at `address`.
  Instruction(Address address, std::span<const std::uint8_t> bytes);

  [[nodiscard]] Address end() const { return address_ + decoded_.length; }
  [[nodiscard]] bool isCall() const { return decoded_.mnemonic == ZYDIS_MNEMONIC_CALL; }
  // Of a direct jump, which the caller translates itself.
  [[nodiscard]] std::optional<Address> jumpTarget() const;
  // The low four bits of a conditional jump's opcode.
  [[nodiscard]] std::optional<std::uint8_t> condition() const;
  [[nodiscard]] std::string text() const;

  // Returns whether the next instruction may follow. One that Heddle does not understand becomes a
  // request to end the run as unsupported.
  bool translateInto(CodeCache& cache, bool storesAtomically) const;

 private:
  // Each of these adds nothing if it returns false.
  bool addTranslation(CodeCache& cache, bool storesAtomically) const;
  bool addStringOperation(CodeCache& cache) const;
  bool addAtomic(CodeCache& cache) const;

  void addIndirectJump(CodeCache& cache) const;
  void addCopy(CodeCache& cache) const;
  void addOnBuffer(CodeCache& cache) const;
  void addHook(CodeCache& cache, Request request) const;

  [[nodiscard]] bool isUnderstood() const;
  [[nodiscard]] bool needsHook() const;
  [[nodiscard]] std::uint8_t accessSize() const { return memory_->size / 8; }
  [[nodiscard]] Address relativeAddress() const { return end() + memory_->mem.disp.value; }

  Address address_;
  const std::uint8_t* bytes_;
  ZydisDecodedInstruction decoded_{};
  std::array<ZydisDecodedOperand, ZYDIS_MAX_OPERAND_COUNT> operands_;
  const ZydisDecodedOperand* memory_ = nullptr;  // the explicit operand in memory
};

}  // namespace heddle::runtime::translation
