#include "compile/driver/arguments.hpp"

#include <fmt/core.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>

#include <filesystem>

#include "compile/error.hpp"

namespace heddle::compile::driver {

using llvm::StringRef;

namespace {

using Kind = Input::Kind;

// Each list is of words. One that ends in `*` stands for all that start so.
constexpr StringRef kTakesValue =
    "-A -B -D -F -I -L -MF -MJ -MQ -MT -T -U -Xassembler -Xclang -Xlinker -Xpreprocessor -arch -e "
    "-idirafter -imacros -include -include-pch -iprefix -iquote -isysroot -isystem -isystem-after "
    "-ivfsoverlay -iwithprefix -iwithprefixbefore -iwithsysroot -cxx-isystem -l -mllvm -o -rpath "
    "-serialize-diagnostics --serialize-diagnostics -target -u -x -z --config --param --sysroot";
constexpr StringRef kQueries =
    "-E -M -MM -### -fsyntax-only -emit-llvm -help --help* --version --precompile --analyze "
    "-print-* --print-* -dumpmachine -dumpversion -dumpfullversion -dumpspecs";
constexpr StringRef kForLinker = "-l* -L* -u -z -e -T";
// Heddle lays out the executable itself, and adds no instrumentation but its own.
constexpr StringRef kIgnored =
    "-static -static-* -shared-libgcc -pie -no-pie -rdynamic -s -fuse-ld=* --ld-path=* -rpath "
    "-pg -p --coverage -coverage -ftest-coverage -fprofile-* -fcoverage-* -gsplit-dwarf* "
    "-ffat-lto-objects -fno-fat-lto-objects -save-temps*";
constexpr StringRef kIgnoredByLinker =
    "-s -S -x --strip-* -pie -no-pie -static -E --export-dynamic -export-dynamic --no-gc-sections "
    "--no-undefined --no-allow-shlib-undefined --icf=* -Bsymbolic* --version-script=* -soname=* "
    "--soname=* --dynamic-list=* --fatal-warnings";
constexpr StringRef kIgnoredByLinkerWithValue =
    "--version-script -version-script -soname --soname -h --dynamic-list --retain-symbols-file "
    "-retain-symbols-file";

bool isAmong(StringRef word, StringRef list) {
  return llvm::any_of(llvm::split(list, ' '), [&](StringRef entry) {
    return entry.consume_back("*") ? word.starts_with(entry) : word == entry;
  });
}

std::vector<std::string> expandResponseFiles(const std::vector<std::string>& words) {
  llvm::SmallVector<const char*> pointers;
  for (const std::string& word : words) pointers.push_back(word.c_str());
  llvm::BumpPtrAllocator memory;
  llvm::cl::ExpansionContext expansion(memory, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::Error error = expansion.expandResponseFiles(pointers)) {
    throw BuildError(llvm::toString(std::move(error)));
  }
  return {pointers.begin(), pointers.end()};
}

Kind kindOfLanguage(StringRef language) {
  if (language.ends_with("-header")) return Kind::Header;
  if (isAmong(language, "c cpp-output")) return Kind::C;
  if (isAmong(language, "c++ c++-cpp-output c++-module")) return Kind::Cxx;
  if (isAmong(language, "assembler assembler-with-cpp")) return Kind::Assembly;
  if (language == "ir") return Kind::Ir;
  throw BuildError(fmt::format("Heddle cannot compile the language `{}`", language.str()));
}

Kind kindOfFile(const std::string& file, bool isCxx) {
  const std::string extension = std::filesystem::path(file).extension();
  if (file == "-" || isAmong(extension, ".c .i")) return isCxx ? Kind::Cxx : Kind::C;
  if (isAmong(extension, ".cpp .cc .cxx .c++ .cp .C .CC .CPP .ii .cppm")) return Kind::Cxx;
  if (isAmong(extension, ".s .S .asm")) return Kind::Assembly;
  if (isAmong(extension, ".h .H .hh .hpp .hxx")) return Kind::Header;
  return isAmong(extension, ".ll .bc") ? Kind::Ir : Kind::LinkerArgument;
}

class Parser {
 public:
  explicit Parser(bool isCxx) : isCxx_(isCxx) {}

  Arguments parse(const std::vector<std::string>& words) {
    result_.all = expandResponseFiles(words);
    const std::vector<std::string>& all = result_.all;
    for (std::size_t index = 0; index < all.size(); ++index) {
      const std::string& word = all[index];
      if (word.empty()) continue;
      if (word == "-" || word.front() != '-') {
        addFile(word);
      } else if (!isAmong(word, kTakesValue)) {
        addOption(word);
      } else if (++index < all.size()) {
        addOption(word, all[index]);
      } else {
        throw BuildError(fmt::format("`{}` needs a value", word));
      }
    }
    const auto isHeader = [](const Input& input) { return input.kind == Kind::Header; };
    if (llvm::any_of(result_.inputs, isHeader) || result_.inputs.empty()) stopAt(Goal::Query);
    return std::move(result_);
  }

 private:
  void stopAt(Goal goal) { result_.goal = std::min(result_.goal, goal); }

  void addFile(const std::string& file) {
    const Kind kind = language_.empty() ? kindOfFile(file, isCxx_) : kindOfLanguage(language_);
    result_.inputs.push_back({kind, file, language_});
  }

  void addForLinker(StringRef word) {
    if (std::exchange(dropsNext_, isAmong(word, kIgnoredByLinkerWithValue)) || dropsNext_ ||
        isAmong(word, kIgnoredByLinker)) {
      return;
    }
    result_.inputs.push_back({.text = word == "-lsupc++" ? "-lstdc++" : word.str()});
  }

  void addOption(const std::string& option, const std::string& value) {
    if (option == "-o") {
      result_.output = value;
    } else if (option == "-x") {
      language_ = value == "none" ? "" : value;
    } else if (option == "-Xlinker") {
      addForLinker(value);
    } else if (isAmong(option, kForLinker)) {
      addForLinker(option == "-l" || option == "-L" ? option + value : option);
      if (option != "-l" && option != "-L") addForLinker(value);
    } else if (!isAmong(option, kIgnored)) {
      result_.compilerFlags.insert(result_.compilerFlags.end(), {option, value});
    }
  }

  void addOption(StringRef option) {
    if (isAmong(option, "-stdlib=libc++")) {
      throw BuildError("Heddle models GCC's libstdc++ only; remove -stdlib=libc++");
    }
    if (isAmong(option, "-fopenmp -fopenmp=*")) {
      throw BuildError("Heddle cannot model OpenMP's threads; remove -fopenmp");
    }
    if (isAmong(option, kQueries)) {
      stopAt(Goal::Query);
    } else if (option == "-S") {
      stopAt(Goal::Assembly);
    } else if (option == "-c") {
      stopAt(Goal::Object);
    } else if (option == "-r") {
      stopAt(Goal::Relocatable);
    } else if (option == "-shared") {
      stopAt(Goal::SharedLibrary);
    } else if (isAmong(option, "-o* -x*")) {
      addOption(option.take_front(2).str(), option.drop_front(2).str());
    } else if (option.consume_front("-Wl,")) {
      for (const StringRef word : llvm::split(option, ',')) addForLinker(word);
    } else if (isAmong(option, kForLinker)) {
      addForLinker(option);
    } else if (!isAmong(option, kIgnored)) {
      result_.verbose |= option == "-v";
      if (isAmong(option, "-g -g2 -g3 -ggdb -ggdb2 -ggdb3 -gdwarf*")) result_.wantsVariables = true;
      if (option == "-g0") result_.wantsVariables = false;
      result_.compilerFlags.push_back(option.str());
    }
  }

  bool isCxx_;
  Arguments result_;
  std::string language_;
  bool dropsNext_ = false;  // the linker's next word is the value of an ignored option
};

}  // namespace

Arguments parseArguments(const std::vector<std::string>& words, bool isCxx) {
  return Parser(isCxx).parse(words);
}

}  // namespace heddle::compile::driver
