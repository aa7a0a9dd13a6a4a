#include "compile/inputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "compile/cache.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace {

// A manifest is words that each end with a zero byte: this, the product's name, a path and a stamp
// for each input, and this again.
constexpr const char* kManifestVersion = "heddle inputs 1";
constexpr const char* kAbsent = "absent";
constexpr const char* kListed = "/./";  // ends the path of a folder whose entries matter

struct Stamp {
  std::string text;
  std::chrono::system_clock::time_point settled{};  // any change after this would show
};

// No program can set a file's time of change, unlike its time of modification.
Stamp stampOf(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return {kAbsent};
  if (S_ISDIR(status.st_mode) && !path.ends_with(kListed)) return {"folder"};
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  const std::chrono::milliseconds tick = status.st_ctim.tv_nsec != 0 ? 20ms : 2s;
  // What a pipe or a device gives has nothing to do with its times.
  const bool isStable = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
  return {fmt::format("{} {} {} {}", status.st_dev, status.st_ino, status.st_size, changed.count()),
          isStable ? std::chrono::system_clock::time_point(changed + tick)
                   : std::chrono::system_clock::time_point::max()};
}

std::vector<std::string> readWords(const fs::path& file) {
  std::vector<std::string> words;
  std::ifstream stream(file);
  for (std::string word; std::getline(stream, word, '\0');) words.push_back(word);
  return words;
}

bool isWhole(const std::vector<std::string>& manifest) {
  return manifest.size() >= 3 && manifest.size() % 2 == 1 && manifest.front() == kManifestVersion &&
         manifest.back() == kManifestVersion;
}

}  // namespace

void Inputs::add(const fs::path& path, bool exists) {
  if (!path.empty()) paths_.try_emplace(path.is_absolute() ? path : absolute(path), exists);
}

void Inputs::addListing(const fs::path& folder) { add(folder.string() + kListed); }

std::vector<fs::path> Inputs::found() const {
  std::vector<fs::path> paths;
  for (const auto& [path, exists] : paths_) {
    if (exists) paths.emplace_back(path);
  }
  return paths;
}

void Inputs::write(const fs::path& file) const {
  std::ofstream stream(file);
  for (const auto& [path, exists] : paths_) stream << (exists ? '+' : '-') << path << '\0';
  if (!isSpoilt_) stream << kManifestVersion << '\0';
}

void Inputs::read(const fs::path& file) {
  std::vector<std::string> words = readWords(file);
  if (words.empty() || words.back() != kManifestVersion) return spoil();
  words.pop_back();
  for (const std::string& word : words) paths_.try_emplace(word.substr(1), word.front() == '+');
}

TrackedEntry::TrackedEntry(fs::path folder, const std::string& kind, const std::string& identity)
    : folder_(std::move(folder)),
      name_(kind + '-' + hashOf(identity)),
      manifest_(cacheEntry(folder_, name_)) {}

std::optional<fs::path> TrackedEntry::find(Inputs& inputs) const {
  const std::vector<std::string> words = readWords(manifest_);
  if (!isWhole(words)) return {};
  for (std::size_t index = 2; index + 1 < words.size(); index += 2) {
    if (stampOf(words[index]).text != words[index + 1]) return {};
  }
  fs::path product = cacheEntry(folder_, words[1]);
  if (!useIfPresent(product) || !useIfPresent(manifest_)) return {};
  for (std::size_t index = 2; index + 1 < words.size(); index += 2) {
    inputs.paths_.try_emplace(words[index], words[index + 1] != kAbsent);
  }
  return product;
}

bool TrackedEntry::wasStored() const { return access(manifest_.c_str(), F_OK) == 0; }

void TrackedEntry::store(const fs::path& product, const Inputs& inputs) const {
  if (inputs.isSpoilt_) return;
  std::string stamps;
  bool isSettled = true;
  for (const auto& [path, existed] : inputs.paths_) {
    // Using an entry changes its times, and its name stands for its content.
    if (path.starts_with(folder_.native()) && isCacheEntry(path)) continue;
    const Stamp stamp = stampOf(path);
    isSettled &= stamp.settled < inputs.start_ && existed == (stamp.text != kAbsent);
    stamps += path + '\0' + stamp.text + '\0';
  }
  if (!isSettled) return;

  const std::vector<std::string> old = readWords(manifest_);
  const std::string name = name_ + '-' + hashOf(stamps);
  const auto copy = [&](const fs::path& to) { return linkOrCopy(product, to); };
  const auto list = [&](const fs::path& to) {
    std::ofstream stream(to);
    stream << kManifestVersion << '\0' << name << '\0' << stamps << kManifestVersion << '\0';
    return static_cast<bool>(stream.flush());
  };
  if (!putInCache(folder_, name, copy) || !putInCache(folder_, name_, list)) return;
  std::error_code ignored;
  if (isWhole(old) && old[1] != name) fs::remove(cacheEntry(folder_, old[1]), ignored);
}

}  // namespace heddle::compile
