#include "compile/build_cache.hpp"

#include <llvm/ADT/STLExtras.h>

#include "compile/built_in/tools.hpp"
#include "compile/cache.hpp"
#include "compile/toolchain.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

constexpr const char* kVariables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH",
                                      "SOURCE_DATE_EPOCH", "RUSTC_BOOTSTRAP"};

// Libraries, other crates and response files are read by tools that do not say what they read.
bool bringsUntrackedFiles(const std::string& flag) {
  return llvm::any_of(std::array{"-l", "-L", "--extern", "--sysroot", "@", "-Z", "-fmodule"},
                      [&](const char* start) { return flag.starts_with(start); });
}

fs::path ownPath() { return fs::read_symlink("/proc/self/exe"); }

}  // namespace

std::string identityOf(const std::vector<std::string>& flags) {
  std::string identity = ownPath().string() + '\0' + fs::current_path().string() + '\0';
  for (const char* name : kVariables) identity += environmentVariable(name) + '\0';
  for (const std::string& flag : flags) identity += flag + '\0';
  // A newer GCC may have been installed since.
  for (const fs::path& folder : gccFoldersUnder("/usr")) identity += folder.string() + '\0';
  return identity + '\0';
}

void addHeddleItself(Inputs& inputs) {
  inputs.add(ownPath());
  inputs.add(findRuntimeLibrary());
  for (const char* name : {"cxx_library.o", "new_delete.o", "exports.map", "foreign_code.ld"}) {
    inputs.add(supportFolder() / name);
  }
  // A package manager replaces a file by renaming, which shows in its folder.
  inputs.addListing(findGccFolder());
  inputs.add(findLibcFolder() / "libc.so");
}

std::optional<TrackedEntry> cacheEntryFor(const BuildRequest& request) {
  const fs::path folder = request.useCache ? cacheFolder() : "";
  if (folder.empty() || !builtInLinker() || !builtInClang() ||
      llvm::any_of(request.compilerFlags, bringsUntrackedFiles)) {
    return {};
  }
  std::string identity = identityOf(request.compilerFlags) + request.entry + '\0';
  identity += request.keepVariables ? 'g' : '-';
  identity += request.followsReads ? 'r' : '-';
  for (const fs::path& source : request.sources) {
    identity += source.string() + '\0';
    // rustup may choose another compiler at any time.
    if (source.extension() == ".rs") identity += run({findRustc(), "-vV"}).output + '\0';
  }
  return TrackedEntry(absolute(folder), "build", identity);
}

}  // namespace heddle::compile
