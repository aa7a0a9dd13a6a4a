// The file of --resume, from the start of a check to its end.
#pragma once

#include "workers/coordinator.hpp"

namespace heddle::workers {

class ResumeFile {
 public:
  // With an empty path nothing is saved, unless the search reaches its memory cap. The user could
  // not have foreseen that, so the work then goes into a new temporary file.
  explicit ResumeFile(std::string path) : path_(std::move(path)) {}

  // Has the coordinator go on from the file, if that exists, and save to it. Work that
  // another build has left is set aside unread. Throws FileError.
  void attach(Coordinator& coordinator, const std::function<Origin()>& findOrigin);
  // Adds what the user should know of the file, once the search has ended. The coordinator must
  // still exist.
  void conclude(const Outcome& outcome, bool hasFailed, std::vector<std::string>& remarks);
  // Once the result is printed.
  void cleanUp() const;

 private:
  [[nodiscard]] std::string saveInTemporaryFile() const;

  std::string path_;
  const Coordinator* coordinator_ = nullptr;
  std::function<Origin()> findOrigin_;
  std::vector<std::string> remarks_;
  std::string saveError_;
  bool hasSaved_ = false;
  bool isSpent_ = false;
};

}  // namespace heddle::workers
