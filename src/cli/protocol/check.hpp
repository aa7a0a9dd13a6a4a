// One check of a protocol, from its options to its result.
#pragma once

#include "cli/protocol/arguments.hpp"
#include "protocol/threaded_search.hpp"
#include "workers/resume_file.hpp"

namespace heddle::cli {

class ProtocolCheck {
 public:
  ProtocolCheck(const protocol::detail::Builder& build, const ProtocolArguments& arguments);

  // Gives nothing on an MPI rank that only works for another. Throws std::exception.
  [[nodiscard]] std::optional<report::Result> run();
  // Once the result is printed.
  void cleanUp() const { resumeFile_.cleanUp(); }

 private:
  [[nodiscard]] protocol::Search makeSearch(protocol::ObserverList& observers) const;
  [[nodiscard]] workers::Origin origin(workers::SavedFile::Kind kind) const;

  // Returns false if the search must be made again.
  [[nodiscard]] bool replay(protocol::ObserverList& observers);
  void searchInThreads(protocol::ObserverList& observers);
  [[nodiscard]] bool searchInWorkers();
  void reportHalt(protocol::Search& search, const workers::Halt& halt);
  [[nodiscard]] bool reportEnd(protocol::Search& search, const workers::Outcome& outcome);
  [[nodiscard]] bool reproduce(protocol::Search& search, const Subtree& graph);
  void addCut(std::string reason);
  void saveCheckpoint(const Subtree& graph);
  void conclude();

  const protocol::detail::Builder& build_;
  const ProtocolArguments& arguments_;
  const Settings& settings_;
  workers::ResumeFile resumeFile_;
  report::Result result_{.protocol = report::ProtocolCounts{}};
};

}  // namespace heddle::cli
