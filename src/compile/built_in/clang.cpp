// Runs clang's driver and front end in this process, and lists the files that they look at for the
// cache.
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/Support/BuryPointer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include "compile/built_in/tools.hpp"
#include "compile/inputs.hpp"

namespace heddle::compile {
namespace {

using Words = llvm::SmallVectorImpl<const char*>;

class WatchedFiles : public llvm::vfs::ProxyFileSystem {
 public:
  WatchedFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override {
    return watch(path, ProxyFileSystem::status(path));
  }
  bool exists(const llvm::Twine& path) override {
    return watch(path, ProxyFileSystem::exists(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(
      const llvm::Twine& path) override {
    return watch(path, ProxyFileSystem::openFileForRead(path));
  }
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine& path,
                                          std::error_code& error) override {
    if (exists(path)) inputs.addListing(path.str());
    return ProxyFileSystem::dir_begin(path, error);
  }

  Inputs inputs;

 private:
  template <typename Result>
  Result watch(const llvm::Twine& path, Result result) {
    inputs.add(path.str(), static_cast<bool>(result));
    return result;
  }
};

using Files = llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem>;

// Only the usual jobs are built in. Null for any other, and for a command line that has a fault.
std::unique_ptr<clang::FrontendAction> actionFor(const Words& words,
                                                 clang::CompilerInvocation& invocation) {
  clang::DiagnosticOptions options;
  clang::DiagnosticConsumer counter;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &counter, false);
  if (llvm::StringRef(words[1]) != "-cc1" ||
      !clang::CompilerInvocation::CreateFromArgs(invocation, llvm::ArrayRef(words).drop_front(2),
                                                 diagnostics, words[0]) ||
      counter.getNumWarnings() != 0) {
    return nullptr;
  }
  const clang::FrontendOptions& frontend = invocation.getFrontendOpts();
  if (!frontend.Plugins.empty() || !frontend.LLVMArgs.empty() ||
      !invocation.getCodeGenOpts().PassPlugins.empty() ||
      llvm::Triple(invocation.getTargetOpts().Triple).getArch() !=
          llvm::Triple(llvm::sys::getProcessTriple()).getArch()) {
    return nullptr;
  }
  if (frontend.ProgramAction == clang::frontend::EmitBC) {
    return std::make_unique<clang::EmitBCAction>();
  }
  if (frontend.ProgramAction == clang::frontend::GeneratePCH) {
    return std::make_unique<clang::GeneratePCHAction>();
  }
  return nullptr;
}

// Nothing if the job is not built in.
std::optional<int> runFrontEnd(const Words& words, const Files& files) {
  auto compiler = std::make_unique<clang::CompilerInstance>();
  auto action = actionFor(words, compiler->getInvocation());
  if (action == nullptr) return {};
  llvm::InitializeNativeTarget();
  llvm::InitializeNativeTargetAsmParser();
  compiler->createVirtualFileSystem(files);
  compiler->createDiagnostics();
  const bool succeeded = compiler->ExecuteAction(*action);
  // Freeing them would take a tenth of the time.
  llvm::BuryPointer(std::move(compiler));
  llvm::BuryPointer(std::move(action));
  return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}

// The driver finds clang's own headers from the path of the installed program.
int runClang(const Command& command, const std::filesystem::path& inputList) {
  clang::noteBottomOfStack();
  llvm::SmallVector<const char*, 64> words;
  for (const std::string& word : command) words.push_back(word.c_str());
  llvm::BumpPtrAllocator memory;
  if (llvm::Error error =
          clang::driver::expandResponseFiles(words, /*ClangCLMode=*/false, memory)) {
    llvm::errs() << "clang: error: " << toString(std::move(error)) << '\n';
    return EXIT_FAILURE;
  }
  const auto options = clang::CreateAndPopulateDiagOpts(words);
  clang::TextDiagnosticPrinter printer(llvm::errs(), *options);
  printer.setPrefix("clang");
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), *options, &printer, false);
  const auto watched = llvm::makeIntrusiveRefCnt<WatchedFiles>();
  const Files files = inputList.empty() ? llvm::vfs::getRealFileSystem() : Files(watched);
  clang::ProcessWarningOptions(diagnostics, *options, *files, false);
  clang::driver::Driver driver(std::filesystem::canonical(command.front()).string(),
                               llvm::sys::getDefaultTargetTriple(), diagnostics, "clang", files);
  bool isBuiltIn = false;
  const auto frontEnd = [&](Words& job) {
    const std::optional<int> status = runFrontEnd(job, files);
    isBuiltIn = status.has_value();
    if (isBuiltIn) return *status;
    return llvm::sys::ExecuteAndWait(job[0], std::vector<llvm::StringRef>(job.begin(), job.end()));
  };
  driver.CC1Main = frontEnd;
  const std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(words));
  if (compilation == nullptr || compilation->containsError()) return EXIT_FAILURE;
  llvm::SmallVector<std::pair<int, const clang::driver::Command*>> failures;
  const int status = driver.ExecuteCompilation(*compilation, failures);
  llvm::outs().flush();
  if (isBuiltIn && !inputList.empty()) watched->inputs.write(inputList);
  return status == 0 && failures.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace

Tool builtInClang(const std::filesystem::path& inputList) {
  if (!environmentVariable("HEDDLE_CLANG").empty()) return {};
  return [inputList](const Command& command) { return runClang(command, inputList); };
}

}  // namespace heddle::compile
