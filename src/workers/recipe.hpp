// How `heddle check` built an executable. A saved file keeps this in place of the executable, and
// it tells an edit to the program from a change of Heddle, the compiler or the folder.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace heddle::workers {

// Stored in files: see ByteWriter.
struct SourceFile {
  std::string path;
  std::uint64_t hash = 0;
};

struct Recipe {
  std::vector<SourceFile> sources;
  std::vector<std::string> flags;
  std::string entry;
  bool keepVariables = false;
  // The user's own headers and modules. The first release's recipes end before this.
  std::vector<SourceFile> included;
};

// For Settings::recipe. It is in hexadecimal, since settings travel in the environment.
[[nodiscard]] std::string encodeRecipe(const Recipe& recipe);
// Throws MalformedBytes.
[[nodiscard]] Recipe decodeRecipe(const std::string& text);

// Whether the two have the same text and flags, wherever their files lie.
[[nodiscard]] bool isSameProgram(const Recipe& one, const Recipe& other);

}  // namespace heddle::workers
