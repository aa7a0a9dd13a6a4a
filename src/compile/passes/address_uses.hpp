// Shows the runtime each value that may be an address and is compared, ordered or hashed. Nothing
// else can tell a reused address from a fresh one; see runtime/choices/address_watch.hpp.
#pragma once

#include <llvm/IR/Function.h>
#include <llvm/IR/ValueHandle.h>

namespace heddle::compile {

// It notes the program's own instructions when it is made. The calls are added later, so that the
// loop passes do not take them for work.
class AddressUses {
 public:
  explicit AddressUses(llvm::Function& function);
  void instrument() const;

 private:
  llvm::SmallVector<llvm::WeakVH, 16> comparisons_;
  llvm::SmallVector<llvm::WeakVH, 4> hashes_;
};

}  // namespace heddle::compile
