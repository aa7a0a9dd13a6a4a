#include "compile/cache.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>
#include <unistd.h>

#include <random>

#include "compile/cache_limit.hpp"
#include "compile/file_lock.hpp"
#include "compile/process.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

// Where an entry is written before it is renamed. Containers that share a cache may share process
// ids too.
class Draft {
 public:
  explicit Draft(const fs::path& entry)
      : path_(fmt::format("{}.{}-{:x}", entry.string(), getpid(), std::random_device()())) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  [[nodiscard]] const fs::path& path() const { return path_; }

 private:
  fs::path path_;
};

}  // namespace

fs::path cacheFolder() {
  if (fs::path chosen = environmentVariable("HEDDLE_CACHE"); !chosen.empty()) return chosen;
  if (const fs::path base = environmentVariable("XDG_CACHE_HOME"); base.is_absolute())
    return base / "heddle";
  if (const fs::path home = environmentVariable("HOME"); !home.empty())
    return home / ".cache" / "heddle";
  return {};
}

fs::path cached(const fs::path& folder, const fs::path& fallback, const std::string& name,
                const std::function<void(const fs::path&)>& make) {
  fs::path entry = cacheEntry(folder, name);
  if (!folder.empty() && useIfPresent(entry)) return entry;
  std::error_code ignored;
  create_directories(folder, ignored);
  if (!is_directory(folder, ignored) || access(folder.c_str(), W_OK) != 0) {
    make(fallback / name);
    return fallback / name;
  }
  const FileLock lock(folder);
  if (useIfPresent(entry)) return entry;
  const Draft draft(entry);
  make(draft.path());
  rename(draft.path(), entry);
  accountFor(entry);
  return entry;
}

bool useIfPresent(const fs::path& entry) {
  std::error_code ignored;
  fs::last_write_time(entry, fs::file_time_type::clock::now(), ignored);
  return exists(entry, ignored);
}

bool putInCache(const fs::path& folder, const std::string& name,
                const std::function<bool(const fs::path&)>& write) {
  std::error_code error;
  create_directories(folder, error);
  const fs::path entry = cacheEntry(folder, name);
  const Draft draft(entry);
  if (!write(draft.path())) return false;
  rename(draft.path(), entry, error);
  if (!error) accountFor(entry);
  return !error;
}

bool linkOrCopy(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::remove(to, error);
  create_hard_link(from, to, error);
  return !error || copy_file(from, to, error);
}

std::string hashOf(const std::string& text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace heddle::compile
