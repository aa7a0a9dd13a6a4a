#include "runtime/core/checked_program.hpp"

#include "runtime/core/faults.hpp"

namespace heddle::runtime {

std::string CheckedProgram::refinements() const { return saveShared({Sharing::Refinement}); }

void CheckedProgram::setRefinements(const std::string& refinements) {
  loadShared(refinements, Sharing::Refinement);
}

std::string CheckedProgram::notes() const { return saveShared({Sharing::Note, Sharing::Premise}); }

void CheckedProgram::addNotes(const std::string& notes) {
  if (notes == lastAdded_) return;
  loadShared(notes, Sharing::Premise);
  loadShared(notes, Sharing::Note);
  lastAdded_ = notes;
}

std::string CheckedProgram::haltReason() const {
  const RunOutcome& outcome = runOutcome();
  if (outcome.restart) return toBytes(HaltReason{.restarts = true});
  const Fault& fault = *outcome.fault;
  return toBytes(HaltReason{false, fault.verdict, fault.message, fault.point.stack});
}

}  // namespace heddle::runtime
