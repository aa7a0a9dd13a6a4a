// What the user asks to have built.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace heddle::compile {

// Given as the entry, it says that the sources are an adapter for `heddle lin`. No function can
// have this name.
inline constexpr const char* kAdapterEntry = "<adapter>";

struct BuildRequest {
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> compilerFlags;  // -D, -I and whatever followed `--`
  std::string entry = "main";
  bool useCache = true;
  bool keepVariables = false;     // so that a debugger can read those of the user's own code
  bool followsReads = false;      // for observational robustness
  std::filesystem::path scratch;  // an empty folder that the caller makes and removes
};

}  // namespace heddle::compile
