// The wrapper that cargo runs in place of rustc. It adds Heddle's flags after the user's own,
// wherever those were set.
#include <algorithm>
#include <sstream>

#include "base/process.hpp"
#include "cargo/loom.hpp"
#include "cargo/tools.hpp"
#include "compile/rustc.hpp"

namespace heddle::cargo {
namespace {

namespace fs = std::filesystem;

// rustc's arguments with files of arguments read, and with `-C name=value` as `-Cname=value`.
class Flags {
 public:
  explicit Flags(const Fields& command) {
    for (const std::string& word : command) {
      if (!word.starts_with('@')) add(word);
      std::istringstream lines(word.starts_with('@') ? readFile(word.substr(1)) : "");
      for (std::string line; std::getline(lines, line);) add(line);
    }
  }

  // What follows the prefix in the last flag that has it.
  [[nodiscard]] std::optional<std::string> last(std::string_view prefix) const {
    std::optional<std::string> rest;
    for (const std::string& word : words_) {
      if (word.starts_with(prefix)) rest = word.substr(prefix.size());
    }
    return rest;
  }

  [[nodiscard]] bool hasTarget() const { return last("--target=").has_value(); }

  [[nodiscard]] std::string source() const {
    const auto root = std::ranges::find_if(words_, [](const std::string& word) {
      return word.ends_with(".rs") && !word.starts_with('-');
    });
    return root == words_.end() ? "" : *root;
  }

 private:
  void add(std::string word) {
    if (!words_.empty() && (words_.back() == "-C" || words_.back() == "--target")) {
      word = words_.back() + (words_.back() == "-C" ? "" : "=") + word;
      words_.pop_back();
    }
    if (word == "--codegen") word = "-C";
    if (word.starts_with("--codegen=")) word = "-C" + word.substr(word.find('=') + 1);
    if (word == "-O") word = "-Copt-level=3";
    if (word.starts_with("-C")) {
      std::replace(word.begin(), std::ranges::find(word, '='), '_', '-');
    }
    words_.push_back(std::move(word));
  }

  Fields words_;
};

void addBitcodeFlags(const Flags& flags, const fs::path& tools, Fields& command) {
  // An optimiser may remove the very accesses that race. But the level also sets this default.
  if (!flags.last("-Cdebug-assertions")) {
    const bool isOn = flags.last("-Copt-level=").value_or("0") == "0";
    command.emplace_back(isOn ? "-Cdebug-assertions=on" : "-Cdebug-assertions=off");
  }
  // Such a crate's objects are machine code, and only a library's hold their bitcode too.
  if (readFile(flags.source()).find("no_builtins") != std::string::npos) {
    command.emplace_back("-Csave-temps");
  }
  std::erase_if(command, [](const std::string& word) { return word == "-O" || word == "-g"; });
  if (!flags.last("-Csymbol-mangling-version")) {
    command.insert(command.end(), compile::kStableManglingFlags.begin(),
                   compile::kStableManglingFlags.end());
  }
  setenv(compile::kUnstableFlagsVariable, "1", 1);
  command.insert(command.end(), compile::kUnoptimisedFlags.begin(),
                 compile::kUnoptimisedFlags.end());
  command.insert(command.end(),
                 {"-Cdebuginfo=2", "-Cstrip=none", "-Csplit-debuginfo=off", "-Ccodegen-units=1",
                  "-Clto=off", "-Cembed-bitcode=yes", "-Clinker-plugin-lto", "-Cprefer-dynamic=no",
                  "-Clinker=" + (tools / kLinkerTool).string()});
}

}  // namespace

void wrapRustc(const fs::path& tools, Fields command) {
  const Flags flags(command);
  // Build scripts, proc macros and what they depend on are compiled without --target.
  if (flags.hasTarget()) {
    command.emplace_back("--cfg=heddle");
    if (flags.last("--check-cfg")) command.emplace_back("--check-cfg=cfg(heddle)");
    const Fields more = decode(environmentVariable(kFlagsVariable)).value();
    command.insert(command.end(), more.begin(), more.end());
  }
  // The others are questions from cargo, and probes that build scripts make.
  if (flags.hasTarget() && flags.last("--error-format=json") && flags.last("-Cmetadata=")) {
    addBitcodeFlags(flags, tools, command);
    swapLoom(command);
    // A wrapper for the workspace may come before rustc.
    const bool isWrapped = command.at(1)[0] != '-' && command[1][0] != '@';
    setenv(kRustcVariable, command[isWrapped ? 1 : 0].c_str(), 1);
    setenv(kSourceVariable, flags.source().c_str(), 1);
  }
  if (const std::string wrapper = usersValueOf("RUSTC_WRAPPER"); !wrapper.empty()) {
    command.insert(command.begin(), wrapper);
  }
  replaceProcess(command);
}

}  // namespace heddle::cargo
