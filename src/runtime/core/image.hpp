// The checked executable, as the dynamic loader laid it out.
#pragma once

#include <link.h>

#include <span>
#include <string>
#include <vector>
#include "runtime/core/layout.hpp"

namespace heddle::runtime {

using Initialiser = void (*)(int, char**, char**);

struct Image {
  std::vector<Range> constant;
  std::vector<Range> writable;
  Range protectedAfterLoading{};  // the part of `constant` that holds the imports

  std::span<const Initialiser> earlyInitialisers;
  std::span<const Initialiser> initialisers;
  std::span<void (*const)()> finalisers;

  std::span<const ElfW(Rela)> relocations;
  std::span<const ElfW(Rela)> callRelocations;
  const ElfW(Sym) * symbols = nullptr;
  const char* names = nullptr;
};

[[nodiscard]] const Image& image();

// What compile/foreign_code.ld.in puts between __heddle_NAME_begin and __heddle_NAME_end.
[[nodiscard]] Range linkedRange(const std::string& name);

}  // namespace heddle::runtime
