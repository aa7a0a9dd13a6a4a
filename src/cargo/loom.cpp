#include "cargo/loom.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/process.hpp"
#include "compile/toolchain.hpp"

namespace heddle::cargo {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::string_view kMarker = "--cfg=heddle_loom=";

fs::path standInFolder() { return compile::supportFolder() / "loom"; }

// The stand-in's version must satisfy the requirement, or cargo would warn of an unused patch.
bool acceptsStandIn(const Json& dependency) {
  constexpr std::array kRequirements = {"^0.7", "^0.7.0", "^0.7.1", "^0.7.2", "=0.7.2"};
  const Json& source = dependency.at("source");
  return dependency.at("name") == "loom" && source.is_string() &&
         source.get<std::string>().starts_with("registry+") &&
         dependency.at("registry").is_null() &&
         std::ranges::count(kRequirements, dependency.at("req").get<std::string>()) != 0;
}

// An entry without a source is the patch's own.
bool pinsLoom(const std::string& lockFile) {
  const std::size_t entry = lockFile.find("name = \"loom\"");
  if (entry == std::string::npos) return false;
  return lockFile.find("\nsource = ", entry) < lockFile.find("\n[", entry);
}

}  // namespace

Fields loomFlags() {
  // Cargo takes a registry's crate never to change.
  std::size_t hash = 0;
  for (const auto& entry : fs::recursive_directory_iterator(standInFolder() / "src")) {
    if (entry.is_regular_file()) hash += std::hash<std::string>()(readFile(entry));
  }
  return {"--cfg=loom", fmt::format("{}\"{:x}\"", kMarker, hash)};
}

Fields loomPatch(const std::string& metadata) {
  const Json workspace = Json::parse(metadata);
  const auto wantsStandIn = [](const Json& package) {
    return std::ranges::any_of(package.at("dependencies"), acceptsStandIn);
  };
  const fs::path root = workspace.at("workspace_root").get<std::string>();
  if (std::ranges::none_of(workspace.at("packages"), wantsStandIn) ||
      pinsLoom(readFile(root / "Cargo.lock"))) {
    return {};
  }
  return {"--config", "patch.crates-io.loom.path=" + Json(standInFolder().string()).dump()};
}

void swapLoom(Fields& command) {
  const auto has = [&](std::string_view prefix) {
    return std::ranges::any_of(command, [&](const auto& word) { return word.starts_with(prefix); });
  };
  if (!has(kMarker) || has("--test") || environmentVariable("CARGO_PKG_NAME") != "loom" ||
      environmentVariable("CARGO_CRATE_NAME") != "loom") {
    return;
  }
  for (std::string& word : command) {
    if (word.ends_with(".rs") && !word.starts_with('-')) word = standInFolder() / "src" / "lib.rs";
    if (word.starts_with("--edition=")) word = "--edition=2021";
  }
  if (!has("--cap-lints")) command.emplace_back("--cap-lints=allow");
}

}  // namespace heddle::cargo
