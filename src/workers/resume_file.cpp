#include "workers/resume_file.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "base/files.hpp"
#include "report/text.hpp"
#include "workers/origin.hpp"

namespace heddle::workers {
namespace {

// Returns the copy's name. It replaces no file, and one copy of the same bytes is enough.
std::string keepCopy(const std::string& path) {
  namespace fs = std::filesystem;
  const std::string bytes = readWholeFile(path);
  for (unsigned number = 1;; number++) {
    std::string copy = number == 1 ? path + ".old" : fmt::format("{}.old{}", path, number);
    std::error_code error;
    if (exists(fs::symlink_status(copy, error))) {
      if (fs::file_size(copy, error) == bytes.size() && readWholeFile(copy) == bytes) return copy;
    } else if (fs::copy_file(path, copy, error)) {
      return copy;
    } else {
      throw FileError(fmt::format("`{}` no longer fits, and cannot be copied to `{}`: {}", path,
                                  copy, error.message()));
    }
  }
}

// Only Heddle itself asks for a result file: for a test of a suite, or for a further search of its
// own. Those take no --resume, and nor does a replay.
bool canBeResumed(const Settings& settings) {
  return settings.resultFile.empty() && !settings.replay;
}

}  // namespace

void ResumeFile::attach(Coordinator& coordinator, const std::function<Origin()>& findOrigin) {
  coordinator_ = &coordinator;
  findOrigin_ = findOrigin;
  if (path_.empty()) return;
  const Origin origin = findOrigin();
  if (std::error_code ignored; std::filesystem::exists(path_, ignored)) {
    SavedFile file = readSavedFile(path_, SavedFile::Kind::Resume);
    const Mismatch mismatch = findMismatch(file.origin, origin, file.kind);
    if (mismatch.kind == Mismatch::Kind::OtherCheck) {
      throw FileError(fmt::format("cannot resume from `{}`: {}; remove it to start afresh", path_,
                                  mismatch.cause));
    }
    if (mismatch.kind == Mismatch::Kind::None) {
      coordinator.resumeFrom(std::move(file.state));
    } else {
      // The parts of a search add up to the whole only under one set of rules.
      announceRestart(fmt::format("the work left in `{}` no longer fits: {}; so the search starts "
                                  "again, and that file is kept as `{}`",
                                  path_, mismatch.cause, keepCopy(path_)),
                      remarks_);
    }
  }
  requireReplaceable(path_);
  coordinator.saveWith([this, origin](const SearchState& state) {
    try {
      writeSavedFile(path_, {SavedFile::Kind::Resume, origin, state});
      saveError_.clear();
      hasSaved_ = true;
    } catch (const FileError& error) {
      if (saveError_.empty()) fmt::print(stderr, "warning: {}\n", report::printable(error.what()));
      saveError_ = error.what();
    }
  });
}

void ResumeFile::conclude(const Outcome& outcome, bool hasFailed,
                          std::vector<std::string>& remarks) {
  remarks.insert(remarks.end(), remarks_.begin(), remarks_.end());
  if (path_.empty() && outcome.isOutOfMemory && !hasFailed && outcome.tally.runs() != 0 &&
      outcome.tally.samples == 0 && canBeResumed(coordinator_->settings())) {
    remarks.push_back(saveInTemporaryFile());
  }
  isSpent_ = !path_.empty() && outcome.end == Outcome::End::Finished;
  if (isSpent_) return;
  if (!saveError_.empty()) {
    remarks.push_back("the latest work is not saved: " + saveError_);
  } else if (hasSaved_ && !hasFailed) {
    remarks.push_back(
        fmt::format("the rest of the search is saved in `{}`; the same command goes on", path_));
  }
}

// Returns a remark that says how it went.
std::string ResumeFile::saveInTemporaryFile() const try {
  constexpr std::string_view kExtension = ".resume";
  std::string path =
      std::filesystem::temp_directory_path() / fmt::format("heddle-XXXXXX{}", kExtension);
  if (Descriptor(mkstemps(path.data(), kExtension.size())).number() < 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a temporary file");
  }
  writeSavedFile(path, {SavedFile::Kind::Resume, findOrigin_(), coordinator_->state()});
  return fmt::format("the rest of the search is saved; to go on, add --resume {}",
                     workers::quoted(path));
} catch (const std::runtime_error& error) {
  return fmt::format("the work is not saved: {}", error.what());
}

void ResumeFile::cleanUp() const {
  if (isSpent_) unlink(path_.c_str());
}

}  // namespace heddle::workers
