// Cache entries whose inputs are known only once they have been made, as a source file's headers
// are. An entry is good while each file that was looked at is unchanged, and each that was looked
// for in vain is still absent.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace heddle::compile {

class Inputs {
 public:
  // Make it before the work begins, so that a file that changes meanwhile is noticed.
  Inputs() = default;

  void add(const std::filesystem::path& path, bool exists = true);
  // For a folder whose entries were listed.
  void addListing(const std::filesystem::path& folder);
  // Some input cannot be tracked, so the product must not be kept.
  void spoil() { isSpoilt_ = true; }

  // Those that were found, as absolute paths.
  [[nodiscard]] std::vector<std::filesystem::path> found() const;

  // These carry a list from one process to another. A file that is missing spoils it.
  void write(const std::filesystem::path& file) const;
  void read(const std::filesystem::path& file);

 private:
  friend class TrackedEntry;

  std::chrono::system_clock::time_point start_ = std::chrono::system_clock::now();
  std::map<std::string, bool> paths_;  // and whether each existed
  bool isSpoilt_ = false;
};

class TrackedEntry {
 public:
  // `identity` is all that the product depends on besides files.
  TrackedEntry(std::filesystem::path folder, const std::string& kind, const std::string& identity);

  // The product, if it is still good. Its inputs then join `inputs`.
  [[nodiscard]] std::optional<std::filesystem::path> find(Inputs& inputs) const;
  // Whether it was ever stored, however stale it is now.
  [[nodiscard]] bool wasStored() const;
  // Keeps a copy, if it can.
  void store(const std::filesystem::path& product, const Inputs& inputs) const;

 private:
  std::filesystem::path folder_;
  std::string name_;
  std::filesystem::path manifest_;
};

}  // namespace heddle::compile
