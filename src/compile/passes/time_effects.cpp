#include "compile/passes/time_effects.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Path.h>

#include "compile/passes/hooks.hpp"
#include "report/library_files.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

bool isOfLibrary(const DILocation& place) {
  // Most instructions are in the same file as the one before.
  thread_local std::string latestFile;
  thread_local bool latestAnswer = false;
  SmallString<256> file(place.getFilename());
  sys::path::make_absolute(place.getDirectory(), file);
  if (file != latestFile) {
    latestFile = file.str();
    latestAnswer =
        report::isLibraryFile(latestFile) || report::startOfFetchedCrate(latestFile) != 0;
  }
  return latestAnswer;
}

// The locals of an `async` body live in its future, wherever that is.
bool isInFuture(const DILocation& place) {
  return place.getScope()->getSubprogram()->getName().starts_with("{async_");
}

}  // namespace

bool isEffectOfProgram(const Instruction& instruction) {
  if (!isa<StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(instruction)) return false;
  const DILocation* place = instruction.getDebugLoc();
  if (instruction.isAtomic()) {
    while (place != nullptr && isOfLibrary(*place) && place->getFilename().contains("atomic"))
      place = place->getInlinedAt();
    return place != nullptr && !isOfLibrary(*place);
  }
  const llvm::Value* address = instruction.getOperand(isa<StoreInst>(instruction) ? 1 : 0);
  const auto* object = dyn_cast<Instruction>(getUnderlyingObject(address));
  if (object != nullptr && callsHook(*object, Hook::NewLocal)) return false;
  return place != nullptr && address->getType()->getPointerAddressSpace() == 0 &&
         !isOfLibrary(*place) && !isInFuture(*place);
}

}  // namespace heddle::compile
