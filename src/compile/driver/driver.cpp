#include "compile/driver/driver.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "compile/built_in/tools.hpp"
#include "compile/cache.hpp"
#include "compile/clang.hpp"
#include "compile/codegen.hpp"
#include "compile/cxx_library.hpp"
#include "compile/debug_variables.hpp"
#include "compile/driver/arguments.hpp"
#include "compile/driver/libraries.hpp"
#include "compile/driver/temporary_files.hpp"
#include "compile/libraries/time_roles.hpp"
#include "compile/link.hpp"
#include "compile/modules.hpp"
#include "compile/passes/globals.hpp"
#include "compile/passes/pipeline.hpp"
#include "compile/source_hash.hpp"
#include "compile/toolchain.hpp"
#include "options/launch.hpp"

namespace heddle::compile::driver {

namespace fs = std::filesystem;

namespace {

using Kind = Input::Kind;

// A tool has failed, and has said why.
struct ToolFailure : std::exception {};

// With this process's standard streams, so that input, colours and warnings are as the tool's own.
void runTool(const Command& command, const Tool& tool = {}) {
  if (!runInFront(command, tool)) throw ToolFailure();
}

bool isCxxSource(const Input& input, bool isCxx) {
  if (input.kind != Kind::Header) return input.kind == Kind::Cxx;
  if (!input.language.empty()) return input.language.starts_with("c++");
  return isCxx || !input.text.ends_with(".h");
}

llvm::GlobalVariable& defineText(llvm::Module& module, const std::string& text,
                                 llvm::GlobalValue::LinkageTypes linkage) {
  llvm::Constant* bytes = llvm::ConstantDataArray::getString(module.getContext(), text);
  return *new llvm::GlobalVariable(module, bytes->getType(), /*isConstant=*/true, linkage, bytes);
}

// `spare` takes the object if the cache cannot.
fs::path compileLibrary(const std::string& name, Words flags, const fs::path& spare) {
  const auto make = [&](const fs::path& object) {
    flags.insert(flags.end(), {"-c", "-o", object});
    if (driver::run(flags, /*isCxx=*/true) != 0) throw ToolFailure();
  };
  const std::string key = fmt::format("{}-{}-{:.16}", name, LLVM_VERSION_STRING, kSourceHash);
  std::error_code error;
  const fs::path folder = cacheFolder();
  create_directories(folder, error);
  if (access(folder.c_str(), W_OK) == 0) return cached(folder, {}, key, make);
  make(spare);
  return spare;
}

class Driver {
 public:
  Driver(Arguments arguments, bool isCxx) : arguments_(std::move(arguments)), isCxx_(isCxx) {}

  void run() {
    if (arguments_.goal == Goal::Query) return answerQuery();
    if (arguments_.goal <= Goal::Object) return compileEach();
    std::vector<std::string> words;
    for (const Input& input : arguments_.inputs) {
      words.push_back(input.kind == Kind::LinkerArgument ? input.text : temporaries_.make("o"));
      if (input.kind != Kind::LinkerArgument) compile(input, words.back());
    }
    const std::string output = arguments_.output.empty() ? "a.out" : arguments_.output;
    if (arguments_.goal == Goal::Executable) return linkExecutable(words, output);
    if (arguments_.goal == Goal::SharedLibrary) return linkSharedLibrary(words, output);
    linkRelocatable(words, output);
  }

 private:
  [[nodiscard]] Command clangFor(bool compilesCxx, const std::vector<std::string>& flags) const {
    Command command{findClang()};
    if (isCxx_) command.emplace_back("--driver-mode=g++");
    llvm::append_range(command, clangDefaults(compilesCxx ? Language::Cxx : Language::C));
    if (compilesCxx) command.emplace_back("-std=gnu++20");
    llvm::append_range(command, flags);
    if (compilesCxx) llvm::append_range(command, cxxLibraryFlags(flags));
    llvm::append_range(command, clangOverrides());
    return command;
  }

  // Headers must look the same to the preprocessor alone as they do in a compilation.
  void answerQuery() {
    const auto isCxx = [&](const Input& input) { return isCxxSource(input, isCxx_); };
    runTool(clangFor(llvm::any_of(arguments_.inputs, isCxx), arguments_.all));
  }

  void compileEach() {
    std::vector<Input> sources = arguments_.inputs;
    std::erase_if(sources, [](const Input& input) { return input.kind == Kind::LinkerArgument; });
    if (sources.empty()) throw BuildError("no source file was given");
    if (sources.size() > 1 && !arguments_.output.empty()) {
      throw BuildError("-o names one file, but -c and -S make one for each source");
    }
    for (const Input& source : sources) compile(source, outputFor(source));
  }

  [[nodiscard]] fs::path outputFor(const Input& source) const {
    if (!arguments_.output.empty()) return arguments_.output;
    return fs::path(source.text)
        .filename()
        .replace_extension(arguments_.goal == Goal::Assembly ? ".s" : ".o");
  }

  // Clang would name the dependency file and its target after the temporary file that it writes.
  void nameDependencies(const Input& source, Command& command) const {
    const auto has = [&](std::string_view prefix) {
      return llvm::any_of(arguments_.compilerFlags,
                          [&](const std::string& flag) { return flag.starts_with(prefix); });
    };
    const bool namesFile = has("-Wp,-MD,") || has("-Wp,-MMD,");
    if (!namesFile && !has("-MD") && !has("-MMD")) return;
    fs::path target = outputFor(source);
    if (!has("-MT") && !has("-MQ")) command.insert(command.end(), {"-MQ", target});
    if (!namesFile && !has("-MF")) {
      command.insert(command.end(), {"-MF", target.replace_extension(".d")});
    }
  }

  void runClang(const Input& source, const Command& action, const fs::path& output) const {
    Command command = clangFor(source.kind == Kind::Cxx, arguments_.compilerFlags);
    nameDependencies(source, command);
    llvm::append_range(command, action);
    if (!source.language.empty()) command.insert(command.end(), {"-x", source.language});
    command.insert(command.end(), {source.text, "-o", output});
    runTool(command, builtInClang());
  }

  void compile(const Input& source, const fs::path& output) {
    const bool stopsAtAssembly = arguments_.goal == Goal::Assembly;
    if (source.kind == Kind::Assembly) {
      return runClang(source, {stopsAtAssembly ? "-E" : "-c"}, output);
    }
    ModuleSet modules;
    if (source.kind == Kind::Ir) {
      modules.addUserIr(source.text);
    } else {
      const fs::path bitcode = temporaries_.make("bc");
      runClang(source, {"-emit-llvm", "-c"}, bitcode);
      modules.addCompiled(bitcode);
    }
    llvm::Module& module = modules.joined();
    const auto target = targetFor(module);
    if (arguments_.wantsVariables) keepVariables(module);
    expectTimesFromElsewhere(module);
    instrument(module, *target);
    (stopsAtAssembly ? emitAssembly : emitObject)(module, *target, output);
  }

  // An object that holds nothing but what `define` adds.
  [[nodiscard]] fs::path makeObject(const std::function<void(llvm::Module&)>& define) {
    llvm::LLVMContext context;
    llvm::Module module("heddle", context);
    const auto target = targetFor(module);
    define(module);
    fs::path object = temporaries_.make("o");
    emitObject(module, *target, object);
    return object;
  }

  void linkExecutable(const Words& words, const fs::path& output) {
    const ResolvedLibraries libraries =
        resolveLibraries(words, [&](const std::string& name, Words flags) {
          const Words choice = cxxLibraryFlags(arguments_.compilerFlags);
          llvm::append_range(flags, choice);
          return compileLibrary(fmt::format("{}-{:.16}", name, hashOf(choice.front())), flags,
                                temporaries_.make("o"));
        });
    LinkRequest request{.flags = libraries.words,
                        .needsCxxLibrary = isCxx_ || libraries.needsCxxLibrary,
                        .compilerFlags = arguments_.compilerFlags,
                        .executable = output};
    request.objects.push_back(makeObject([&](llvm::Module& module) {
      defineProgramRecord(module);
      std::string copied;
      for (const fs::path& library : libraries.copied) copied += library.string() + '\0';
      defineText(module, copied, llvm::GlobalValue::ExternalLinkage).setName(kProjectSymbol);
    }));
    runLinker(linkCommand(request));
  }

  void linkSharedLibrary(Words words, const fs::path& output) {
    if (isCxx_) words.emplace_back("-lstdc++");
    SharedLibrary library = planSharedLibrary(words);
    library.objects.push_back(makeObject([&](llvm::Module& module) {
      defineText(module, library.needs, llvm::GlobalValue::InternalLinkage)
          .setSection(kNeedsSection);
    }));
    linkRelocatable(library.objects, output);
  }

  void linkRelocatable(const Words& words, const fs::path& output) const {
    Command command{findLinker(), "-r", "-o", asArgument(output)};
    llvm::append_range(command, words);
    runLinker(command);
  }

  // CMake learns the system's library folders from what -v prints.
  void runLinker(const Command& command) const {
    if (arguments_.verbose) fmt::print(stderr, " \"{}\"\n", fmt::join(command, "\" \""));
    runTool(command, builtInLinker());
  }

  Arguments arguments_;
  bool isCxx_;
  TemporaryFiles temporaries_;
};

}  // namespace

int run(const std::vector<std::string>& words, bool isCxx) {
  try {
    Driver(parseArguments(words, isCxx), isCxx).run();
    return 0;
  } catch (const ToolFailure&) {
    return 1;
  }
}

}  // namespace heddle::compile::driver
