// Under Heddle, the "executable" that cargo's linker writes is only a *recipe*: a list of the
// bitcode and libraries to link. So Heddle instruments just the programs that cargo goes on to run,
// and a change to Heddle needs no work from rustc.
#pragma once

#include <optional>

#include "cargo/fields.hpp"

namespace heddle::cargo {

struct Recipe {
  std::filesystem::path folder;  // holds the bitcode, and what is made from it
  std::string package;
  std::string crate;
  std::string source;  // the crate's root, from the package's folder
  std::string rustc;
  std::string rustcFolder;  // where it ran
  Fields bitcode;
  Fields rlibs;
  Fields linkerFlags;

  [[nodiscard]] std::filesystem::path executable() const { return folder / crate; }
  // The harness's answer to `--list`. A program without a harness has no such file.
  [[nodiscard]] std::filesystem::path testList() const { return folder / "tests.list"; }
  // Says which Heddle made those two, once both are whole.
  [[nodiscard]] std::filesystem::path stamp() const { return folder / "made.by"; }
};

void writeRecipe(const Recipe& recipe, const std::filesystem::path& file);
// Nothing if the file is something else, such as a real executable. Cargo keeps its work when a
// project moves, so the paths are those of the place where the file is now.
[[nodiscard]] std::optional<Recipe> readRecipe(const std::filesystem::path& file);

// The latest executable in `folder` of a crate of this name that has this test, or an empty path.
// Its own folder's name has a hash that changes with the compiler and the features.
[[nodiscard]] std::filesystem::path findTestExecutable(const std::filesystem::path& folder,
                                                       const std::string& crate,
                                                       const std::string& test);

}  // namespace heddle::cargo
