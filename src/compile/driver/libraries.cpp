#include "compile/driver/libraries.hpp"

#include <fmt/core.h>
#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/ObjectFile.h>

#include <optional>

#include "compile/error.hpp"
#include "compile/toolchain.hpp"

namespace heddle::compile::driver {

namespace fs = std::filesystem;
using llvm::StringRef;

namespace {

// The first word of kNeedsSection. Each word ends with a zero byte.
constexpr StringRef kNeedsVersion = "heddle shared library 1";

constexpr const char* kGoogleTestSources = "/usr/src/googletest";
constexpr std::pair<StringRef, const char*> kGoogleTestParts[] = {
    {"libgtest.a", "googletest/src/gtest-all.cc"},
    {"libgtest_main.a", "googletest/src/gtest_main.cc"},
    {"libgmock.a", "googlemock/src/gmock-all.cc"},
    {"libgmock_main.a", "googlemock/src/gmock_main.cc"}};

bool isRelocatable(const fs::path& file) {
  llvm::file_magic kind;
  return !identify_magic(file.string(), kind) && kind == llvm::file_magic::elf_relocatable;
}

bool isGccLibrary(const std::string& word) {
  return word.starts_with("-l") && exists(findGccFolder() / ("lib" + word.substr(2) + ".a"));
}

// Nothing unless `heddle cc -shared` made the file.
std::optional<Words> needsOf(const fs::path& file) {
  if (!isRelocatable(file)) return {};
  auto binary = llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(file.string()));
  if (!binary) return {};  // the linker will say what is wrong with it
  for (const llvm::object::SectionRef& section : binary->getBinary()->sections()) {
    if (llvm::expectedToOptional(section.getName()) != kNeedsSection) continue;
    llvm::SmallVector<StringRef> words;
    llvm::expectedToOptional(section.getContents()).value_or("").split(words, '\0', -1, false);
    if (words.empty() || words.front() != kNeedsVersion) {
      throw BuildError(
          fmt::format("another version of Heddle made `{}`; build it again", file.string()));
    }
    return Words(words.begin() + 1, words.end());
  }
  return {};
}

// Finds the file that a word names, as the linker would.
class Finder {
 public:
  explicit Finder(const Words& words) {
    for (StringRef word : words) {
      if (word.consume_front("-L")) folders_.emplace_back(word.str());
    }
    folders_.insert(folders_.end(), {findLibcFolder(), "/usr/local/lib", "/usr/lib"});
  }

  [[nodiscard]] std::optional<fs::path> find(StringRef word) {
    if (word == "-Bstatic" || word == "-Bdynamic") isStatic_ = word == "-Bstatic";
    if (!word.starts_with("-")) return existing(word.str());
    if (!word.consume_front("-l")) return {};
    Words names{("lib" + word + ".so").str(), ("lib" + word + ".a").str()};
    if (isStatic_) names.erase(names.begin());
    if (word.consume_front(":")) names = {word.str()};
    for (const fs::path& folder : folders_) {
      for (const std::string& name : names) {
        if (auto path = existing(folder / name)) return path;
      }
    }
    return {};
  }

 private:
  static std::optional<fs::path> existing(const fs::path& path) {
    std::error_code error;
    return is_regular_file(path, error) ? std::optional(canonical(path)) : std::nullopt;
  }

  std::vector<fs::path> folders_;
  bool isStatic_ = false;
};

class Resolver {
 public:
  explicit Resolver(const Compile& compile) : compile_(compile) {}

  void add(const Words& words) {
    Finder finder(words);
    for (const std::string& word : words) {
      const std::optional<fs::path> file = finder.find(word);
      if (file && (addIfGoogleTest(*file) || addIfShared(*file))) continue;
      if (word == "-lstdc++") {
        result.needsCxxLibrary = true;
      } else {
        result.words.push_back(word);
      }
    }
  }

  ResolvedLibraries result;

 private:
  bool addIfShared(const fs::path& file) {
    if (llvm::is_contained(result.copied, file)) return true;
    const std::optional<Words> needs = needsOf(file);
    if (!needs) return false;
    result.copied.push_back(file);
    result.words.push_back(file);
    add(*needs);
    return true;
  }

  // Any other prebuilt copy stays foreign code, since these sources might not match its headers.
  bool addIfGoogleTest(const fs::path& file) {
    for (const auto& [archive, part] : kGoogleTestParts) {
      const fs::path source = fs::path(kGoogleTestSources) / part;
      if (file.filename() != archive.str() || !exists(source) ||
          !equivalent(file.parent_path(), findLibcFolder())) {
        continue;
      }
      const std::string name = fmt::format("{}-{:x}-{:x}", file.stem().string(), file_size(file),
                                           last_write_time(file).time_since_epoch().count());
      const fs::path object =
          compile_(name, {"-w", "-I", source.parent_path().parent_path(), source});
      result.words.insert(result.words.end(), {"--start-lib", object, "--end-lib"});
      return true;
    }
    return false;
  }

  const Compile& compile_;
};

}  // namespace

SharedLibrary planSharedLibrary(const Words& words) {
  SharedLibrary library{.needs = kNeedsVersion.str() + '\0'};
  Finder finder(words);
  for (const std::string& word : words) {
    const std::optional<fs::path> file = finder.find(word);
    if (file && isRelocatable(*file) && !needsOf(*file)) {
      library.objects.push_back(*file);
    } else if (file) {
      library.needs += file->string() + '\0';
    } else if (isGccLibrary(word) || word.ends_with("whole-archive")) {
      library.needs += word + '\0';
    } else if (word.starts_with("-l") || word.ends_with(".o") || word.ends_with(".a")) {
      throw BuildError(fmt::format("cannot find `{}`", word));
    }
  }
  return library;
}

ResolvedLibraries resolveLibraries(const Words& words, const Compile& compile) {
  Resolver resolver(compile);
  resolver.add(words);
  return resolver.result;
}

}  // namespace heddle::compile::driver
