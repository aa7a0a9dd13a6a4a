// Has cargo build a workspace for Heddle, and learns what it would then have run.
//
// Cargo itself chooses the targets, and the folder, arguments and environment of each. So all of
// that is as under `cargo test` or `cargo run`, whatever the user's configuration.
#pragma once

#include "cargo/request.hpp"

namespace heddle::cargo {

struct Built {
  std::filesystem::path folder;  // Heddle's target folder
  std::vector<Program> programs;
  Fields notes;  // on what cargo would have run, and Heddle does not
};

// Cargo's messages go to standard error. Throws std::exception.
[[nodiscard]] Built build(const BuildRequest& request);

}  // namespace heddle::cargo
