// A TPL program, with each thread as a graph of instructions.
#pragma once

#include <string>

#include "tpl/expression.hpp"

namespace heddle::tpl {

constexpr std::size_t kMostThreads = 64;
constexpr std::size_t kMostLocations = 256;  // that a program declares
constexpr std::uint32_t kNone = 0xffff'ffff;

// With room for the location that SC fences update.
using LocationSet = std::bitset<kMostLocations + 1>;

struct Position {
  std::uint32_t line = 0;
  std::uint32_t column = 0;  // in bytes

  bool operator==(const Position&) const = default;
};

enum class Opcode : std::uint8_t {
  Skip,  // also `goto` and `verify`
  Assign,
  Branch,  // to the first target if the operand holds, else to the second. Also `assume`
  Choose,  // any target
  Assert,
  Fence,
  End,
  Load,
  Wait,  // for any of the operands
  Store,
  FetchAdd,
  Exchange,
  Cas,  // the operands are the expected value and the new one
  BlockingCas,
  PlainLoad,
  PlainStore,
};

constexpr bool isPlain(Opcode opcode) {
  return opcode == Opcode::PlainLoad || opcode == Opcode::PlainStore;
}
constexpr bool isCas(Opcode opcode) {
  return opcode == Opcode::Cas || opcode == Opcode::BlockingCas;
}
constexpr bool isUpdate(Opcode opcode) {
  return opcode == Opcode::FetchAdd || opcode == Opcode::Exchange || isCas(opcode);
}
constexpr bool comparesValue(Opcode opcode) { return opcode == Opcode::Wait || isCas(opcode); }
constexpr bool reads(Opcode opcode) {
  return opcode == Opcode::Load || opcode == Opcode::Wait || opcode == Opcode::PlainLoad ||
         isUpdate(opcode);
}
constexpr bool mayWrite(Opcode opcode) {
  return opcode == Opcode::Store || opcode == Opcode::PlainStore || isUpdate(opcode);
}
constexpr bool accesses(Opcode opcode) { return reads(opcode) || mayWrite(opcode); }

// All of an instruction that bears on what it does.
struct Operation {
  Opcode opcode = Opcode::Skip;
  bool acquires = false;
  bool releases = false;
  std::uint32_t location = 0;
  std::uint32_t destination = kNone;  // a register
  std::vector<Expression> operands;
  std::vector<std::uint32_t> targets;  // the instructions that may come next
  RegisterSet uses;                    // as written, whatever later becomes of the operands

  bool operator==(const Operation&) const = default;
};

struct Instruction : Operation {
  Position position;
  std::string text;  // as written, on one line; empty for a jump
};

struct Thread {
  std::string name;
  std::vector<std::string> registers;
  std::vector<Instruction> code;  // it starts at the first
};

struct Location {
  std::string name;
  std::uint8_t initial = 0;
  bool isAtomic = true;
  bool isHidden = false;  // the one that SC fences update
};

struct Source {
  std::int32_t modulus = 255;
  std::vector<Location> locations;
  std::vector<Thread> threads;
};

}  // namespace heddle::tpl
