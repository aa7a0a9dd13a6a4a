#include "compile/passes/pipeline.hpp"

#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "compile/libraries/cxx_headers.hpp"
#include "compile/libraries/google_test.hpp"
#include "compile/libraries/hash_functions.hpp"
#include "compile/libraries/parallelism.hpp"
#include "compile/libraries/reference_counts.hpp"
#include "compile/libraries/rust_barrier.hpp"
#include "compile/libraries/rust_channels.hpp"
#include "compile/libraries/rust_delays.hpp"
#include "compile/libraries/rust_panics.hpp"
#include "compile/libraries/rust_printing.hpp"
#include "compile/libraries/rust_roles.hpp"
#include "compile/libraries/rust_symbols.hpp"
#include "compile/libraries/time_roles.hpp"
#include "compile/passes/accesses.hpp"
#include "compile/passes/address_uses.hpp"
#include "compile/passes/atomic_sections.hpp"
#include "compile/passes/bounds.hpp"
#include "compile/passes/coroutines.hpp"
#include "compile/passes/extents.hpp"
#include "compile/passes/globals.hpp"
#include "compile/passes/influence.hpp"
#include "compile/passes/inliner.hpp"
#include "compile/passes/locals.hpp"
#include "compile/passes/loops.hpp"
#include "compile/passes/markers.hpp"
#include "compile/passes/prepare.hpp"
#include "compile/passes/random_picks.hpp"
#include "compile/passes/read_uses.hpp"
#include "compile/passes/simplify.hpp"
#include "compile/passes/subscripts.hpp"
#include "compile/passes/time_values.hpp"
#include "compile/passes/unused_values.hpp"

namespace heddle::compile {

using namespace llvm;

namespace {

void removeUnusedDefinitions(Module& module) {
  ModuleAnalysisManager unused;
  GlobalDCEPass().run(module, unused);
}

}  // namespace

void instrument(Module& module, const TargetMachine& target) {
  PassRunner runner;
  removeUnusedDefinitions(module);
  lowerCoroutines(module);
  encloseAtomicFunctions(module);
  adaptCxxHeaders(module);
  adaptGoogleTest(module);
  shortenChannelBackOff(module);
  replaceChannelWaits(module);
  replaceRustFunctions(module);
  replaceRustBarrier(module);
  checkFormattedNumbers(module);
  watchRustStreams(module);
  watchRustPanics(module);
  refuseImplicitThreads(module);
  assignTimeRoles(module);
  prepare(module, runner);
  for (Function& function : module) markSubscripts(function);
  watchHashFunctions(module);
  markLibraryPicks(module);
  inlineAndPromote(module, target, runner);
  removeUnusedDefinitions(module);
  const Extents extents(module);
  markUnusedValues(module);
  markInertOperations(module);
  markAccessedParameters(module);

  VariableRecords variables(module);
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    assignRustRoles(function);
    lowerReferenceCounts(function);
    markRandomPicks(function);
    const AddressUses addressUses(function);
    instrumentLoops(function, runner);
    addressUses.instrument();
    instrumentReadUses(function);
    extents.instrument(function);
    instrumentBounds(function);
    instrumentLocals(function, variables);
    followTimes(function);
    instrumentAccesses(function);
    resolveMarkers(function);
    simplify(function);
  }
  instrumentGlobals(module, variables);
}

}  // namespace heddle::compile
