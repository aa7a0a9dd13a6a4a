#include "compile/clang.hpp"

#include <llvm/ADT/STLExtras.h>

#include "compile/cxx_library.hpp"
#include "compile/toolchain.hpp"

namespace heddle::compile {

namespace {

// A mix of C and C++ files shares one list of flags.
bool isForOtherLanguage(const std::string& flag, Language language) {
  return flag.starts_with("-std=") &&
         (flag.find("++") != std::string::npos) != (language == Language::Cxx);
}

}  // namespace

std::vector<std::string> clangDefaults(Language language) {
  std::vector<std::string> flags{"-D__HEDDLE__", "-pthread", "-idirafter",
                                 includeFolder() / "heddle/compat"};
  // Naming a standard folder would move it before libstdc++'s, and so break `#include_next`.
  if (includeFolder() != "/usr/include" && includeFolder() != "/usr/local/include") {
    flags.insert(flags.end(), {"-isystem", includeFolder()});
  }
  flags.insert(flags.end(), {"-isystem", supportFolder() / "c_include"});
#ifdef __x86_64__
  flags.emplace_back("-mcx16");
#endif
  if (language == Language::Cxx) {
    const std::filesystem::path support = supportFolder();
    // Without _GLIBCXX_TSAN, shared_ptr reads its two counts with one double-width load. Reports
    // fold away frames in system folders, and ours should pass for one.
    flags.insert(flags.end(),
                 {"-D_GLIBCXX_TSAN=1", "-isystem", support / "include",
                  "-fdebug-prefix-map=" + support.string() + "=/usr/include/c++/heddle"});
  }
  return flags;
}

// Clang marks the lifetimes of locals only when optimising, but the headers must not think that it
// is: they would swap in inline and fortified variants.
std::vector<std::string> clangOverrides() {
  return {"-O1",
          "-Xclang",
          "-disable-llvm-passes",
          "-U__OPTIMIZE__",
          "-U_FORTIFY_SOURCE",
          "-fno-strict-aliasing",
          "-fno-delete-null-pointer-checks",
          "-fno-finite-loops",
          "-fno-sanitize=all",
          "-fno-lto",
          "-fno-stack-protector",
          "-g",
          "-fno-omit-frame-pointer",
          "-fPIC",
          "-Qunused-arguments"};
}

Command clangCommand(const std::filesystem::path& source, Language language,
                     const std::vector<std::string>& flags, const std::filesystem::path& bitcode) {
  Command command{findClang()};
  llvm::append_range(command, clangDefaults(language));
  if (language == Language::Cxx) command.emplace_back("-std=c++20");
  for (const std::string& flag : flags) {
    if (flag == "-fopenmp" || flag.starts_with("-fopenmp=")) {
      // Clang would ignore the pragmas for any runtime but its own.
      command.emplace_back("-fopenmp=libomp");
    } else if (!isForOtherLanguage(flag, language)) {
      command.push_back(flag);
    }
  }
  if (language == Language::Cxx) llvm::append_range(command, cxxLibraryFlags(flags));
  llvm::append_range(command, clangOverrides());
  command.insert(command.end(),
                 {"-emit-llvm", "-c", asArgument(source), "-o", asArgument(bitcode)});
  return command;
}

}  // namespace heddle::compile
