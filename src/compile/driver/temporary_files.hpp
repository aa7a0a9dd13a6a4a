// Files that go away with this object, or with the process if a signal ends it.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Signals.h>

#include <deque>

#include "compile/error.hpp"

namespace heddle::compile::driver {

class TemporaryFiles {
 public:
  [[nodiscard]] std::string make(llvm::StringRef extension) {
    llvm::SmallString<64> path;
    if (const std::error_code error =
            llvm::sys::fs::createTemporaryFile("heddle", extension, path)) {
      throw BuildError("cannot make a temporary file (set TMPDIR): " + error.message());
    }
    removers_.emplace_back(path);
    llvm::sys::RemoveFileOnSignal(path);
    return path.str().str();
  }

 private:
  std::deque<llvm::FileRemover> removers_;
};

}  // namespace heddle::compile::driver
