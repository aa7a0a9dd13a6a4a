// Turns edits of source files into a patch.
#pragma once

#include "fixes/tokens.hpp"
#include "report/fix.hpp"

namespace heddle::fixes {

// Replaces a range of bytes. The new text has no line break.
struct TextEdit {
  const SourceFile* file = nullptr;
  std::size_t offset = 0;
  std::size_t length = 0;
  std::string text;
};

// Sets the fix's patch, a unified diff for `patch -p1` or `git apply`, and its folder.
void addPatch(std::vector<TextEdit> edits, report::Fix& fix);

}  // namespace heddle::fixes
