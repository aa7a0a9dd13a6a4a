#include "compile/rustc.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Config/llvm-config.h>

#include <fstream>

#include "compile/error.hpp"
#include "compile/toolchain.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;
using llvm::StringRef;

namespace {

// The minor version of the oldest release that is supported.
constexpr unsigned kOldestRelease = 85;

// The value of `--option value` or `--option=value`.
std::optional<std::string> optionValue(const std::vector<std::string>& flags, StringRef option) {
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const auto [name, value] = StringRef(flags[i]).split('=');
    if (name == option) return value.empty() && i + 1 < flags.size() ? flags[i + 1] : value.str();
  }
  return std::nullopt;
}

// rustc would refuse a file whose name is no identifier.
std::string crateNameFor(const fs::path& root) {
  std::string name = root.stem();
  std::ranges::replace_if(name, [](char c) { return !llvm::isAlnum(c); }, '_');
  // With the name of one of the toolchain's crates, its functions would pass for the library's.
  return llvm::is_contained({"std", "core", "alloc"}, StringRef(name)) ? name + "_" : name;
}

Command rustcCommand(const fs::path& root, bool isProgram, const std::vector<std::string>& flags,
                     const fs::path& folder) {
  create_directories(folder);
  Command command{"/usr/bin/env", std::string(kUnstableFlagsVariable) + "=1",
                  findRustc(),    asArgument(root),
                  "--cfg=heddle", "-Cdebug-assertions=on"};
  command.insert(command.end(), kStableManglingFlags.begin(), kStableManglingFlags.end());
  if (!optionValue(flags, "--edition")) command.emplace_back("--edition=2021");
  if (!optionValue(flags, "--crate-name")) command.push_back("--crate-name=" + crateNameFor(root));
  if (!optionValue(flags, "--cap-lints")) command.emplace_back("--cap-lints=allow");
  for (const std::string& flag : flags) {
    if (flag != "-O" && flag != "-g") command.push_back(flag);
  }
  // These come last, so that they win.
  command.insert(command.end(), kUnoptimisedFlags.begin(), kUnoptimisedFlags.end());
  command.insert(
      command.end(),
      {isProgram ? "--crate-type=bin" : "--crate-type=cdylib", "-Cdebuginfo=2", "-Ccodegen-units=1",
       "-Clto=off", "-Clinker-plugin-lto", "-Clinker=true", "-Csave-temps", "--print=link-args",
       "--emit=link,dep-info", "--out-dir", asArgument(folder)});
  if (!isProgram) command.emplace_back("-Clink-dead-code");
  return command;
}

// rustc prints the linker's arguments as Rust string literals.
std::vector<std::string> quotedStrings(StringRef text) {
  std::vector<std::string> strings;
  while (!(text = text.split('"').second).empty()) {
    std::string& string = strings.emplace_back();
    for (; !text.empty() && !text.consume_front("\""); text = text.drop_front()) {
      unsigned byte = 0;
      if (text.starts_with("\\x") && !text.substr(2, 2).getAsInteger(16, byte)) {
        text = text.drop_front(3);
        string += static_cast<char>(byte);
        continue;
      }
      if (text.size() > 1) text.consume_front("\\");
      string += text.front();
    }
  }
  return strings;
}

void sortLibraries(StringRef output, Crate& crate) {
  std::vector<fs::path> libraries;
  for (const StringRef line : llvm::split(output, '\n')) {
    for (const std::string& argument : quotedStrings(line)) {
      if (argument.ends_with(".rlib")) libraries.emplace_back(argument);
    }
  }
  const auto builtins = std::ranges::find_if(libraries, [](const fs::path& library) {
    return library.filename().string().starts_with("libcompiler_builtins-");
  });
  if (builtins == libraries.end()) {
    throw BuildError(
        "rustc did not link its standard library statically; remove -Cprefer-dynamic or -Clto");
  }
  crate.builtins = *builtins;
  libraries.erase(builtins);
  for (const fs::path& library : libraries) {
    const bool isStandard = library.parent_path() == crate.builtins.parent_path();
    (isStandard ? crate.standardLibraries : crate.otherLibraries).push_back(library);
  }
}

// The crate's own code, then the allocator shim. Under #![no_builtins] the `.o` is machine code.
std::vector<fs::path> objectsIn(const fs::path& folder) {
  std::vector<fs::path> objects;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().string().ends_with(".rcgu.bc")) objects.push_back(entry);
  }
  std::ranges::sort(objects, {}, [](const fs::path& object) {
    return std::pair(!object.string().ends_with("-cgu.0.rcgu.bc"), object.filename());
  });
  if (objects.empty()) throw BuildError("rustc wrote no bitcode; remove any --emit or -o flag");
  return objects;
}

// rustc writes a Makefile that ends with an empty rule for each file.
std::vector<fs::path> sourcesIn(const fs::path& makefile) {
  std::vector<fs::path> sources;
  std::ifstream lines(makefile);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("# env-dep:")) return {};
    if (!line.ends_with(':')) continue;
    line.pop_back();
    for (std::size_t at = 0; (at = line.find("\\ ", at)) != std::string::npos;) line.erase(at, 1);
    sources.emplace_back(line);
  }
  return sources;
}

fs::path compileSupport(const std::string& name, Command command, const fs::path& folder) {
  create_directories(folder);
  fs::path bitcode = folder / (name + ".bc");
  command.insert(command.end(),
                 {findRustc(), supportFolder() / (name + ".rs"), "--edition=2021",
                  "--crate-name=heddle_" + name, "--emit=llvm-bc", "-Ccodegen-units=1",
                  "-Cdebug-assertions=off", "-o", asArgument(bitcode)});
  const Finished rustc = run(command);
  if (!rustc.succeeded) throw BuildError("rustc cannot compile Heddle's support:\n" + rustc.output);
  return bitcode;
}

}  // namespace

void requireSupportedRelease(std::string_view description) {
  const StringRef text = description;
  const StringRef release = text.split("\nrelease: ").second.split('\n').first;
  unsigned minor = 0;
  if (StringRef rest = release; !rest.consume_front("1.") || rest.consumeInteger(10, minor)) {
    throw BuildError(fmt::format("`{}` is no Rust that Heddle knows; it needs 1.{} or later",
                                 text.split('\n').first.str(), kOldestRelease));
  }
  if (minor >= kOldestRelease) return;
  throw BuildError(
      fmt::format("Rust {} is too old: Heddle needs 1.{} or later; run `rustup update`",
                  release.str(), kOldestRelease));
}

void requireSupportedRustc() {
  const Finished version = run({findRustc(), "-vV"});
  const StringRef text = version.output;
  unsigned major = 0;
  if (!version.succeeded || text.split("LLVM version: ").second.consumeInteger(10, major)) {
    throw BuildError(fmt::format("`{} -vV` does not name an LLVM version:\n{}",
                                 findRustc().string(), version.output));
  }
  requireSupportedRelease(version.output);
  if (major <= LLVM_VERSION_MAJOR) return;
  throw BuildError(fmt::format(
      "{0} uses LLVM {1}, whose bitcode Heddle's LLVM {2} cannot read; run `rustup toolchain "
      "install {3}` and set RUSTUP_TOOLCHAIN={3}, or set RUSTC to an older compiler",
      text.split('\n').first.split(" (").first.str(), major, LLVM_VERSION_MAJOR, kKnownRelease));
}

Crate compileCrate(const fs::path& root, CrateKind kind, const std::vector<std::string>& flags,
                   const fs::path& folder) {
  Crate crate;
  crate.name = optionValue(flags, "--crate-name").value_or(crateNameFor(root));
  crate.hasMain = kind != CrateKind::Functions;
  Process compiler(rustcCommand(root, crate.hasMain, flags, folder));
  requireSupportedRustc();
  Finished rustc = compiler.wait();
  if (!rustc.succeeded && StringRef(rustc.output).contains("[E0601]")) {  // `main` not found
    if (kind == CrateKind::Program && llvm::StringRef(rustc.output).count("error[") == 1) {
      throw BuildError(kNoMainMessage);
    }
    crate.hasMain = false;
    rustc = run(rustcCommand(root, false, flags, folder));
  }
  if (!rustc.succeeded) {
    throw BuildError(fmt::format("`{}` does not compile:\n{}", root.string(), rustc.output));
  }
  crate.bitcode = objectsIn(folder);
  crate.sources = sourcesIn(folder / (crate.name + ".d"));
  sortLibraries(rustc.output, crate);
  return crate;
}

fs::path compileRustMain(const fs::path& folder) {
  create_directories(folder);
  const fs::path root = folder / "heddle_main.rs";
  std::ofstream(root) << fmt::format(
      "extern \"Rust\" {{ fn {0}(); }} fn main() {{ unsafe {{ {0}() }} }}\n", kRustEntrySymbol);
  Command command = rustcCommand(root, true, {}, folder);
  command.emplace_back("-Cdebuginfo=0");  // no report should point at this file
  const Finished rustc = run(command);
  if (!rustc.succeeded) throw BuildError("rustc cannot compile an empty program:\n" + rustc.output);
  return objectsIn(folder).front();
}

fs::path compileRustSupport(const fs::path& folder) {
  return compileSupport("rust_library", {}, folder);
}

fs::path compileRustProbe(const fs::path& folder) {
  return compileCrate(supportFolder() / "rust_probe.rs", CrateKind::Program, {}, folder)
      .bitcode.front();
}

// The types that describe tests are unstable, though every stable compiler has them.
fs::path compileRustHarness(const fs::path& folder) {
  return compileSupport("rust_harness",
                        {"/usr/bin/env", std::string(kUnstableFlagsVariable) + "=1"}, folder);
}

}  // namespace heddle::compile
