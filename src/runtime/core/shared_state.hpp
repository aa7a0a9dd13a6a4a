// What a process learns during a search, and so must pass to workers, checkpoints and resume files.
//
// Any variable that outlives a run, and that affects later runs or the report, registers itself:
//
//   std::vector<Address> endlessLoops;
//   const Known kEndlessLoops = Known::refinement("endless-loops", endlessLoops);
//
// It may hold what ByteWriter takes, and addresses of checked memory, but no ThreadId or
// LocationId. Names are stored in files. One whose type changes needs a new name.
#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "base/bytes.hpp"
#include "runtime/core/evidence.hpp"
#include "workers/work.hpp"

namespace heddle::runtime {

class Known {
 public:
  // A premise travels with the notes, and loading it throws if it does not hold here.
  enum class Kind : std::uint8_t { Refinement, Note, Premise };

  Known(Kind kind, const char* name, std::function<std::string()> save,
        std::function<void(std::string_view)> load);

  // It changes the program's events, so the search restarts when it changes. Loading replaces it.
  template <typename T>
  [[nodiscard]] static Known refinement(const char* name, T& variable) {
    return {Kind::Refinement, name, [&] { return toBytes(variable); },
            [&](std::string_view bytes) { variable = fromBytes<T>(bytes); }};
  }

  // It only grows, and only the report depends on it. Loading adds the items with a new key.
  template <typename T, typename Key = std::identity>
  [[nodiscard]] static Known notes(const char* name, std::vector<T>& list, Key key = {}) {
    const auto load = [&list, key](std::string_view bytes) {
      for (T& item : fromBytes<std::vector<T>>(bytes)) {
        const auto isSame = [&, wanted = toBytes(std::invoke(key, item))](const T& other) {
          return toBytes(std::invoke(key, other)) == wanted;
        };
        if (std::ranges::none_of(list, isSame)) list.push_back(std::move(item));
      }
    };
    return {Kind::Note, name, [&] { return toBytes(list); }, load};
  }

  // A note that something has happened in some run. `onSet` follows a load that sets it.
  [[nodiscard]] static Known flag(const char* name, bool& variable, void (*onSet)() = nullptr);
};

// Parts of CheckedProgram::addNotes, for a checkpoint that may turn out not to fit.
void loadKnown(const std::string& bytes, Known::Kind kind);
void loadKnown(const std::string& bytes, std::string_view name);

// Enough to report a halt that cannot be replayed.
struct HaltReason {
  bool restarts = false;
  Verdict verdict = Verdict::Error;
  std::string message;
  CallStack stack;
};

// The runtime's side of sharing a search.
class CheckedProgram : public workers::SharedProgram {
 public:
  [[nodiscard]] std::string refinements() const override;
  void setRefinements(const std::string& refinements) override;
  [[nodiscard]] std::string notes() const override;
  void addNotes(const std::string& notes) override;
  [[nodiscard]] std::string haltReason() const override;
  void afterFork() override;

  // Reports the fault of the latest run, whose graph this is. Returns false, and reports nothing,
  // if it has learnt a refinement instead.
  virtual bool explain(Graph& graph) = 0;
  virtual void runWithTrace(Execution& execution) = 0;

 private:
  std::string lastAdded_;
};

}  // namespace heddle::runtime
