#include "compile/cxx_library.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

#include "compile/error.hpp"
#include "compile/toolchain.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

// Before adding a release, run tests/toolchains/libstdcxx.py on it.
constexpr long kOldestRelease = 12;
constexpr long kNewestRelease = 16;

bool isKnown(const CxxLibrary& library) {
  return library.release >= kOldestRelease && library.release <= kNewestRelease;
}

// `place` is a GCC folder, or else the prefix of an installation.
std::vector<CxxLibrary> librariesIn(const fs::path& place, bool isPrefix) {
  std::vector<CxxLibrary> libraries;
  for (const fs::path& folder : isPrefix ? gccFoldersUnder(place) : std::vector{place}) {
    std::error_code ignored;
    if (!exists(folder / "libstdc++.a", ignored)) continue;
    const fs::path whole = canonical(folder);
    libraries.push_back({whole, releaseOf(whole)});
  }
  return libraries;
}

}  // namespace

CxxLibrary findCxxLibrary(const std::vector<std::string>& flags) {
  fs::path prefix = "/usr";
  fs::path folder;
  for (llvm::StringRef flag : flags) {
    if (flag.consume_front("--gcc-install-dir=")) {
      folder = flag.str();
    } else if (flag.consume_front("--gcc-toolchain=")) {
      if (!flag.empty()) prefix = flag.str();
    } else if (flag.ends_with("-stdlib=libc++") || flag == "-nostdinc++") {
      throw BuildError(fmt::format("Heddle models GCC's libstdc++ only; remove {}", flag.str()));
    }
  }
  const fs::path& place = folder.empty() ? prefix : folder;
  const std::vector<CxxLibrary> libraries = librariesIn(place, /*isPrefix=*/folder.empty());
  if (libraries.empty()) {
    throw BuildError(fmt::format(
        "cannot find libstdc++.a in `{}`; install the Debian package g++, or name a GCC with "
        "--gcc-toolchain=PREFIX",
        place.string()));
  }
  CxxLibrary best = std::ranges::max(libraries, {}, [](const CxxLibrary& library) {
    return std::pair(isKnown(library), library.release);
  });
  if (isKnown(best)) return best;
  throw BuildError(fmt::format(
      "Heddle supports libstdc++ {} to {}, but `{}` is {}; name another GCC with "
      "--gcc-toolchain=PREFIX",
      kOldestRelease, kNewestRelease, best.folder.string(),
      best.release != 0 ? fmt::format("release {}", best.release) : "of no known release"));
}

std::vector<std::string> cxxLibraryFlags(const std::vector<std::string>& flags) {
  const CxxLibrary library = findCxxLibrary(flags);
  return {"--gcc-install-dir=" + library.folder.string(),
          fmt::format("-D__HEDDLE_LIBSTDCXX={}", library.release)};
}

}  // namespace heddle::compile
