#include "compile/toolchain.hpp"

#include <fmt/core.h>
#include <llvm/Config/llvm-config.h>

#include <algorithm>

#include "compile/error.hpp"
#include "compile/process.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

#ifdef __aarch64__
constexpr std::string_view kProcessor = "aarch64";
#else
constexpr std::string_view kProcessor = "x86_64";
#endif

std::optional<fs::path> findOverride(const char* variable, std::string_view advice) {
  const std::string chosen = environmentVariable(variable);
  if (chosen.empty()) return std::nullopt;
  if (auto path = findProgram(chosen)) return path;
  throw BuildError(fmt::format("{} is `{}`, which is not a program; correct it, or unset it and {}",
                               variable, chosen, advice));
}

fs::path findLlvmTool(std::string_view name, std::string_view package, const char* variable) {
  const std::string advice =
      fmt::format("install the Debian package {}-{}", package, LLVM_VERSION_MAJOR);
  if (auto path = findOverride(variable, advice)) return *path;
  const std::string versioned = fmt::format("{}-{}", name, LLVM_VERSION_MAJOR);
  if (auto path = findProgram(fs::path(HEDDLE_LLVM_TOOLS) / name)) return *path;
  if (auto path = findProgram(versioned)) return *path;
  throw BuildError(
      fmt::format("cannot find {}; {}, or set {} to its path", versioned, advice, variable));
}

fs::path installationFolder() {
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path();
}

}  // namespace

fs::path findClang() { return findLlvmTool("clang", "clang", "HEDDLE_CLANG"); }

fs::path findLinker() { return findLlvmTool("ld.lld", "lld", "HEDDLE_LLD"); }

fs::path findRustc() {
  constexpr std::string_view kAdvice = "install stable Rust (https://rustup.rs)";
  if (auto path = findOverride("RUSTC", kAdvice)) return *path;
  if (auto path = findProgram("rustc")) return *path;
  throw BuildError(fmt::format("cannot find rustc; {}, or set RUSTC to its path", kAdvice));
}

fs::path findRuntimeLibrary() {
  fs::path path = installationFolder() / "lib" / "libheddle-runtime.so";
  if (exists(path)) return path;
  throw BuildError(fmt::format(
      "Heddle's runtime library is missing from {}; build or install Heddle again", path.string()));
}

fs::path includeFolder() { return installationFolder() / "include"; }

fs::path supportFolder() { return installationFolder() / "lib" / "heddle"; }

fs::path findLibcFolder() {
  for (const std::string& folder : {fmt::format("/usr/lib/{}-linux-gnu", kProcessor),
                                    std::string("/usr/lib64"), std::string("/usr/lib")}) {
    if (exists(fs::path(folder) / "Scrt1.o")) return folder;
  }
  throw BuildError(
      "cannot find the C library's start-up files; install the Debian package libc6-dev");
}

fs::path findGccFolder() {
  const std::vector<fs::path> folders = gccFoldersUnder("/usr");
  if (folders.empty()) {
    throw BuildError("cannot find GCC's support library; install the Debian package g++");
  }
  return std::ranges::max(folders, {}, releaseOf);
}

std::vector<fs::path> gccFoldersUnder(const fs::path& prefix) {
  std::vector<fs::path> folders;
  std::error_code ignored;
  for (const char* libraries : {"lib", "lib64"}) {
    for (const auto& target : fs::directory_iterator(prefix / libraries / "gcc", ignored)) {
      const std::string name = target.path().filename();
      if (!name.starts_with(kProcessor) || name.find("linux") == std::string::npos) continue;
      for (const auto& release : fs::directory_iterator(target, ignored)) {
        if (exists(release.path() / "crtbeginS.o", ignored)) folders.push_back(release);
      }
    }
  }
  return folders;
}

long releaseOf(const fs::path& gccFolder) {
  return std::strtol(gccFolder.filename().c_str(), nullptr, 10);
}

}  // namespace heddle::compile
