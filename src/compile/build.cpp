#include "compile/build.hpp"

#include <fmt/core.h>

#include "compile/adapter.hpp"
#include "compile/build_cache.hpp"
#include "compile/cache.hpp"
#include "compile/clang_jobs.hpp"
#include "compile/codegen.hpp"
#include "compile/debug_variables.hpp"
#include "compile/entry.hpp"
#include "compile/link.hpp"
#include "compile/modules.hpp"
#include "compile/passes/globals.hpp"
#include "compile/passes/pipeline.hpp"
#include "compile/passes/read_uses.hpp"
#include "compile/preamble.hpp"
#include "compile/rust_libraries.hpp"
#include "compile/rustc.hpp"
#include "compile/toolchain.hpp"
#include "report/library_files.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

bool isWithin(const fs::path& file, const fs::path& folder) {
  return !folder.empty() && file.native().starts_with((folder / "").native());
}

// A compiler also looks at its own parts and at the system's, which differ between machines.
bool isOfToolchain(const fs::path& file) {
  constexpr std::array kSystemFolders = {"/bin", "/etc", "/lib", "/lib64", "/opt", "/proc", "/usr"};
  constexpr std::array kBuiltKinds = {".a", ".o", ".pch", ".rlib", ".so"};
  const auto holdsFile = [&](const fs::path& folder) { return isWithin(file, folder); };
  const fs::path here = fs::current_path();
  const bool isHere = holdsFile(here) && here.has_relative_path();
  return report::isLibraryFile(file.native()) || isCacheEntry(file) || holdsFile(supportFolder()) ||
         llvm::is_contained(kBuiltKinds, file.extension()) ||
         (!isHere && llvm::any_of(kSystemFolders, holdsFile));
}

class Build {
 public:
  Build(const BuildRequest& request, bool listsIncluded)
      : request_(request), listsIncluded_(listsIncluded) {
    if (request.sources.empty()) throw BuildError("no source file was given");
    for (const fs::path& source : request.sources) languages_.push_back(languageOf(source));
    if (llvm::count(languages_, Language::Rust) > 1) {
      throw BuildError(
          "name only one .rs file, the crate's root; it brings in the others with `mod`");
    }
    flags_ = sortFlags(request.compilerFlags, uses(Language::C) || uses(Language::Cxx),
                       uses(Language::Rust));
    if (request.entry != "main" && request.entry != kAdapterEntry) {
      flags_.clang.emplace_back("-femit-all-decls");  // or clang drops an unused static function
      modules_.keepFunctionsLike(request.entry);
    }
  }

  fs::path run() {
    entry_ = cacheEntryFor(request_);
    if (!entry_) return make();
    // Another run may replace the entry while this one still needs it.
    const std::optional<fs::path> found = entry_->find(inputs_);
    if (found && linkOrCopy(*found, executable())) return executable();
    addHeddleItself(inputs_);
    entry_->store(make(), inputs_);
    return executable();
  }

  [[nodiscard]] std::vector<fs::path> included() const {
    Inputs others;
    addHeddleItself(others);
    for (const fs::path& source : request_.sources) others.add(source);
    const std::vector<fs::path> leftOut = others.found();
    const fs::path here = fs::current_path();
    std::vector<fs::path> files;
    for (const fs::path& file : inputs_.found()) {
      if (!is_regular_file(file) || llvm::is_contained(leftOut, file) || isOfToolchain(file) ||
          isWithin(file, request_.scratch)) {
        continue;
      }
      files.push_back(isWithin(file, here) ? file.lexically_relative(here) : file);
    }
    std::ranges::sort(files, {},
                      [](const fs::path& file) { return std::pair(file.is_absolute(), file); });
    return files;
  }

 private:
  [[nodiscard]] fs::path executable() const { return request_.scratch / "program"; }

  fs::path make() {
    compileSources();
    chooseEntry();
    llvm::Module& module = modules_.joined();
    const auto target = targetFor(module);
    if (request_.keepVariables) keepVariables(module);
    if (request_.followsReads) askForReadUses(module);
    askForRelativePaths(module);
    instrument(module, *target);
    defineProgramRecord(module);

    LinkRequest linking;
    linking.objects = {request_.scratch / "program.o"};
    linking.flags = flags_.linker;
    linking.needsCxxLibrary = needsCxxLibrary_;
    linking.compilerFlags = flags_.clang;
    linking.executable = executable();
    emitObject(module, *target, linking.objects.front());
    if (crate_) {
      linking.objects.push_back(instrumentedStandardLibrary(
          crate_->standardLibraries, request_.useCache ? cacheFolder() : "", request_.scratch));
      linking.archives.push_back(crate_->builtins);
    }
    link(linking);
    return linking.executable;
  }

  [[nodiscard]] bool uses(Language language) const {
    return llvm::is_contained(languages_, language);
  }

  void compileSources() {
    ClangJobs clang(modules_, request_.scratch, entry_ || listsIncluded_ ? &inputs_ : nullptr);
    needsCxxLibrary_ = uses(Language::Cxx);
    for (const auto& [source, language] : llvm::zip_equal(request_.sources, languages_)) {
      inputs_.add(source);
      if (language == Language::Ir) modules_.addUserIr(source);
    }
    if (uses(Language::Ir)) needsCxxLibrary_ |= importsCxxSymbols(modules_.joined());
    for (const auto& [source, language] : llvm::zip_equal(request_.sources, languages_)) {
      if (language == Language::Rust) {
        compileRust(source);
      } else if (language != Language::Ir) {
        clang.start(source, language, flagsFor(source, language),
                    /*isLast=*/&source == &request_.sources.back());
      }
    }
    clang.finish();
  }

  std::vector<std::string> flagsFor(const fs::path& source, Language language) {
    std::vector<std::string> flags = flags_.clang;
    if (language != Language::Cxx || !entry_) return flags;
    // A program that is being built again is being edited, and will be built yet again.
    const PreambleRequest preamble{source, flags, absolute(cacheFolder()), request_.scratch,
                                   /*mayMake=*/entry_->wasStored()};
    llvm::append_range(flags, preambleFlags(preamble, inputs_));
    return flags;
  }

  void compileRust(const fs::path& root) {
    const CrateKind kind = request_.entry != "main"      ? CrateKind::Functions
                           : request_.sources.size() > 1 ? CrateKind::ProgramIfItHasMain
                                                         : CrateKind::Program;
    crate_ = compileCrate(root, kind, flags_.rustc, request_.scratch / "crate");
    for (const fs::path& bitcode : crate_->bitcode) modules_.addCompiled(bitcode);
    for (const fs::path& rlib : crate_->otherLibraries) addRustLibrary(modules_, rlib);
    if (crate_->sources.empty() || !crate_->otherLibraries.empty()) inputs_.spoil();
    for (const fs::path& source : crate_->sources) inputs_.add(source);
    for (const fs::path& rlib : crate_->standardLibraries) inputs_.add(rlib);
  }

  void chooseEntry() {
    const std::string crate = crate_ ? crate_->name : "";
    llvm::Function& entry = request_.entry == kAdapterEntry
                                ? bindAdapter(modules_.joined(), crate)
                                : findEntry(modules_.joined(), request_.entry, crate);
    if (request_.entry == "main") {
      entry.setLinkage(llvm::Function::ExternalLinkage);
    } else if (crate_) {
      callEntryFrom(entry, kRustEntrySymbol);
      modules_.addCompiled(compileRustMain(request_.scratch / "main"));
    } else {
      callEntryFrom(entry, "main");
    }
    if (crate_) hideRustSymbols(modules_.joined());
  }

  const BuildRequest& request_;
  bool listsIncluded_;
  std::vector<Language> languages_;  // of each source
  Flags flags_;
  std::optional<TrackedEntry> entry_;
  Inputs inputs_;
  ModuleSet modules_;
  std::optional<Crate> crate_;
  bool needsCxxLibrary_ = false;
};

fs::path buildAndList(const BuildRequest& request, std::vector<fs::path>* included) {
  try {
    Build build(request, included != nullptr);
    fs::path executable = build.run();
    if (included != nullptr) *included = build.included();
    return executable;
  } catch (const fs::filesystem_error& error) {
    throw BuildError(
        fmt::format("cannot use `{}`: {}", error.path1().string(), error.code().message()));
  }
}

}  // namespace

fs::path build(const BuildRequest& request) { return buildAndList(request, nullptr); }

fs::path build(const BuildRequest& request, std::vector<fs::path>& included) {
  return buildAndList(request, &included);
}

}  // namespace heddle::compile
