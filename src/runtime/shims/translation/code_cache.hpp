// The memory that holds translated code. It only grows, so the return addresses on the stacks of
// fibers and of their snapshots stay good.
//
// The unwinder sees the whole cache as one function with an empty frame, whose caller is the
// original instruction. So exceptions and call stacks use the library's own tables. Each call in
// the cache is followed by a no-op whose displacement says which instruction that is.
#pragma once

#include <initializer_list>
#include <span>
#include <vector>
#include "runtime/shims/translation/requests.hpp"

namespace heddle::runtime::translation {

// `hlt`. It raises SIGSEGV, which unlike a breakpoint's signal passes through a debugger.
constexpr std::uint8_t kTrap = 0xf4;
constexpr std::uint64_t kJumpSize = 5;

struct Origin {
  Address instruction;
  std::uint32_t pushed;  // how far the stack pointer is below where that instruction has it
};

class CodeCache {
 public:
  CodeCache();

  [[nodiscard]] Address top() const { return top_; }

  void add(std::span<const std::uint8_t> bytes);
  void add(std::initializer_list<std::uint8_t> bytes) { add({bytes.begin(), bytes.size()}); }
  // An instruction that ends in the 32-bit distance to `target`.
  void addRelative(std::initializer_list<std::uint8_t> opcode, Address target);
  // A no-op of kNoteSize bytes that holds the value.
  void addNote(std::uint32_t value);
  void addNoteOfOrigin();

  // Holds for the code that is added from now on.
  void setOrigin(Origin origin) { origins_.emplace_back(top_, origin); }
  [[nodiscard]] Origin originOf(Address code) const;

 private:
  Address top_;
  std::vector<std::pair<Address, Origin>> origins_;
};

// Sets the 32-bit distance at `field`, in an instruction that ends at `end`.
void setDistance(Address field, Address end, Address target);
void overwriteWithJump(Address code, Address target);

}  // namespace heddle::runtime::translation
