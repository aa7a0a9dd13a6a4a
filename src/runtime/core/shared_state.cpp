#include "runtime/core/shared_state.hpp"

#include "checker/signals.hpp"
#include "runtime/core/faults.hpp"

namespace heddle::runtime {
namespace {

struct Entry {
  Known::Kind kind;
  std::string_view name;
  std::function<std::string()> save;
  std::function<void(std::string_view)> load;
};

struct Saved {
  std::string name;
  std::string bytes;
};

std::vector<Entry>& registry() {
  static std::vector<Entry> entries;
  return entries;
}

std::string saveAll(bool refinements) {
  std::vector<Saved> all;
  for (const Entry& entry : registry()) {
    if ((entry.kind == Known::Kind::Refinement) == refinements)
      all.push_back({std::string(entry.name), entry.save()});
  }
  return toBytes(all);
}

// A checkpoint of another release may lack some names and have others.
void loadIf(const std::string& bytes, const std::function<bool(const Entry&)>& isWanted) {
  if (bytes.empty()) return;
  for (const Saved& saved : fromBytes<std::vector<Saved>>(bytes)) {
    const auto entry = std::ranges::find(registry(), saved.name, &Entry::name);
    if (entry != registry().end() && isWanted(*entry)) entry->load(saved.bytes);
  }
}

}  // namespace

void loadKnown(const std::string& bytes, Known::Kind kind) {
  loadIf(bytes, [&](const Entry& entry) { return entry.kind == kind; });
}

void loadKnown(const std::string& bytes, std::string_view name) {
  loadIf(bytes, [&](const Entry& entry) { return entry.name == name; });
}

Known::Known(Kind kind, const char* name, std::function<std::string()> save,
             std::function<void(std::string_view)> load) {
  registry().push_back({kind, name, std::move(save), std::move(load)});
}

Known Known::flag(const char* name, bool& variable, void (*onSet)()) {
  const auto load = [&variable, onSet](std::string_view bytes) {
    if (variable || !fromBytes<bool>(bytes)) return;
    variable = true;
    if (onSet != nullptr) onSet();
  };
  return {Kind::Note, name, [&] { return toBytes(variable); }, load};
}

std::string CheckedProgram::refinements() const { return saveAll(true); }
void CheckedProgram::setRefinements(const std::string& refinements) {
  loadKnown(refinements, Known::Kind::Refinement);
}
std::string CheckedProgram::notes() const { return saveAll(false); }

void CheckedProgram::addNotes(const std::string& notes) {
  if (notes == lastAdded_) return;
  loadKnown(notes, Known::Kind::Premise);
  loadKnown(notes, Known::Kind::Note);
  lastAdded_ = notes;
}

std::string CheckedProgram::haltReason() const {
  const RunOutcome& outcome = runOutcome();
  if (outcome.restart) return toBytes(HaltReason{.restarts = true});
  const Fault& fault = *outcome.fault;
  return toBytes(HaltReason{false, fault.verdict, fault.message, fault.point.stack});
}

void CheckedProgram::afterFork() { startWatchdog(); }

}  // namespace heddle::runtime
