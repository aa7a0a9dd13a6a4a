// What cargo is asked to build, and the programs that come of it.
#pragma once

#include "cargo/recipe.hpp"

namespace heddle::cargo {

struct BuildRequest {
  bool isRun = false;                  // `cargo run`, and not `cargo test`
  Fields workspaceArguments;           // those that `cargo metadata` takes too
  Fields arguments;                    // the others, with `--` and what follows it
  std::string target;                  // what --target said
  std::filesystem::path targetFolder;  // what --target-dir said
  unsigned jobs = 1;
  bool useCache = true;
  bool quiet = false;
  bool isForLoom = false;

  // Builds that differ in `rustcFlags` should differ in this, or each will remove the other's work.
  std::string folderName = "heddle";
  Fields rustcFlags;  // for each crate that is checked
};

struct Program {
  Recipe recipe;  // its executable is made
  Fields arguments;
  Fields environment;  // what cargo adds
  std::filesystem::path folder;
};

}  // namespace heddle::cargo
