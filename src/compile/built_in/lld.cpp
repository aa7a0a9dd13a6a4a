// Runs lld in this process.
#include <lld/Common/Driver.h>

#include "compile/built_in/tools.hpp"

LLD_HAS_DRIVER(elf)

namespace heddle::compile {
namespace {

int runLinker(const Command& command) {
  std::vector<const char*> words{"ld.lld"};
  for (const std::string& word : llvm::ArrayRef(command).drop_front()) {
    words.push_back(word.c_str());
  }
  const lld::Result result =
      lld::lldMain(words, llvm::outs(), llvm::errs(), {{lld::Gnu, &lld::elf::link}});
  llvm::outs().flush();
  return result.retCode;
}

}  // namespace

Tool builtInLinker() { return environmentVariable("HEDDLE_LLD").empty() ? runLinker : Tool(); }

}  // namespace heddle::compile
