// Keeps a pointer within the array field or the std::string that it was taken from, also when it is
// incremented or passed to another function. Red zones cannot, since the next bytes are live.
//
// subscripts.hpp wraps each such pointer in a marker. Once small functions are inlined and locals
// promoted, this follows it through registers, and into a copy of each function that walks along
// it. The copy takes the array's address as a further argument, as in SoftBound (Nagarakatte et
// al., PLDI 2009).
//
// C lets a program get from a field back to its struct. So a pointer is followed only while it
// steps by its own element type, and not once it steps back by bytes, as `container_of` does. Nor
// is it followed through memory, through an integer, or where it merges with another pointer.
#pragma once

#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>

#include <vector>

#include "compile/passes/markers.hpp"

namespace heddle::compile {

class Extents {
 public:
  // Follows the markers and removes them, so that no other pass need know them.
  explicit Extents(llvm::Module& module);

  // Adds the checks. They are branches, so this comes after the loop passes and before
  // instrumentBounds, which lowers the requirements among them.
  void instrument(llvm::Function& function) const;

 private:
  // An operand that must stay within an extent. Other passes may replace either value meanwhile.
  struct Operand {
    llvm::WeakVH user;
    unsigned position;
    llvm::WeakTrackingVH pointer;  // to the element; the operand may be one of its fields
    llvm::WeakTrackingVH owner;
    Extent extent;
  };

  void collect(llvm::Function& function);

  llvm::DenseMap<const llvm::Function*, std::vector<Operand>> operands_;
};

}  // namespace heddle::compile
