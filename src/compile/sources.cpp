#include "compile/sources.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

namespace heddle::compile {

namespace {

constexpr std::pair<std::string_view, Language> kExtensions[] = {
    {".c", Language::C},     {".cpp", Language::Cxx}, {".cc", Language::Cxx},
    {".cxx", Language::Cxx}, {".rs", Language::Rust}, {".ll", Language::Ir},
    {".bc", Language::Ir},
};

// Each takes a value, joined to it or as the next argument.
constexpr std::string_view kRustcOptions[] = {
    "--cfg",       "--check-cfg", "--edition", "--extern", "--crate-name",
    "--cap-lints", "--codegen",   "-C",        "-Z",       "-A"};
constexpr std::string_view kPreprocessorOptions[] = {"-D", "-I", "-U"};
constexpr std::string_view kLinkerOptions[] = {"-l", "-L"};

template <typename Options>
bool startsWithAny(const std::string& flag, const Options& options) {
  return std::ranges::any_of(options,
                             [&](std::string_view option) { return flag.starts_with(option); });
}

template <typename Options>
bool isAny(const std::string& flag, const Options& options) {
  return std::ranges::find(options, flag) != std::end(options);
}

}  // namespace

Language languageOf(const std::filesystem::path& source) {
  if (access(source.c_str(), R_OK) != 0) {
    throw BuildError(fmt::format("cannot read `{}`: {}", source.string(), std::strerror(errno)));
  }
  if (is_directory(source)) {
    throw BuildError(fmt::format("`{}` is a folder; name the source files in it", source.string()));
  }
  for (const auto& [extension, language] : kExtensions) {
    if (source.extension() == extension) return language;
  }
  throw BuildError(fmt::format(
      "cannot tell the language of `{}`; its name must end in .c, .cpp, .cc, .cxx, .rs, .ll or .bc",
      source.string()));
}

Flags sortFlags(const std::vector<std::string>& flags, bool usesClang, bool usesRustc) {
  Flags sorted;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    std::vector<std::string>* taker = usesRustc && !usesClang ? &sorted.rustc : &sorted.clang;
    if (usesRustc && (startsWithAny(flag, kRustcOptions) || flag.starts_with("-L"))) {
      taker = &sorted.rustc;
    } else if (startsWithAny(flag, kLinkerOptions)) {
      taker = &sorted.linker;
    }
    taker->push_back(flag);
    const bool valueFollows = isAny(flag, kLinkerOptions) || isAny(flag, kPreprocessorOptions) ||
                              (usesRustc && isAny(flag, kRustcOptions));
    if (valueFollows && i + 1 < flags.size()) taker->push_back(flags[++i]);
    // The program is run at once, so a shared library is to be loaded from where it was found.
    if (taker == &sorted.linker && flag.starts_with("-L") && taker->back() != "-L") {
      const std::string folder = flag == "-L" ? taker->back() : flag.substr(2);
      if (!folder.empty())
        taker->push_back("--rpath=" + std::filesystem::absolute(folder).string());
    }
  }
  return sorted;
}

}  // namespace heddle::compile
