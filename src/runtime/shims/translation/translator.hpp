// Translates x86-64 code, one function at a time, as requests.hpp describes.
#pragma once

#include <string>
#include <unordered_map>

#include "runtime/core/image.hpp"
#include "runtime/shims/translation/code_cache.hpp"

namespace heddle::runtime::translation {

class Translator {
 public:
  // The bytes that were linked at `code` are now at `originals`.
  Translator(Range code, Address originals);

  // Where to run in place of `target`. Code that is not the library's stands for itself.
  [[nodiscard]] Address translate(Address target);
  // The same for a trap at `code`, which it removes if it can. Returns 0 if that is no such trap.
  [[nodiscard]] Address resolveTrap(Address code);

  [[nodiscard]] Origin originOf(Address code) const { return cache_.originOf(code); }
  [[nodiscard]] std::string describe(Address instruction) const;

 private:
  // Those of the function in hand whose distances are yet to be set.
  struct Branch {
    Address end;
    Address target;
  };

  void translateBlock(Address begin, Address function, std::vector<Branch>& branches);
  [[nodiscard]] std::span<const std::uint8_t> bytesFrom(Address instruction) const;

  Range code_;
  Range publishers_;  // the functions whose stores are atomic
  Range skipped_;     // those that return at once
  Address originals_;
  CodeCache cache_;
  std::unordered_map<Address, Address> translations_;  // of instructions
  std::unordered_map<Address, Address> stubs_;  // traps that stand for jumps into other functions
};

}  // namespace heddle::runtime::translation
