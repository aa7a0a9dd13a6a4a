#include "compile/cache_limit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <fstream>

#include "compile/cache_entry.hpp"
#include "compile/error.hpp"
#include "compile/file_lock.hpp"
#include "compile/process.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

// Each new toolchain or Heddle strands an entry.
constexpr std::chrono::days kUnusedLife{30};
// A compiler or a linker may be about to open what was asked for so lately.
constexpr std::chrono::minutes kTimeInUse{10};
// Going through the whole folder takes longer than a small build. So this file has the bytes that
// the last sweep left plus those added since, and the day of that sweep.
constexpr const char* kTallyFile = "heddle-tally";

struct Entry {
  fs::path path;
  fs::file_time_type used;
  std::uintmax_t bytes;
};

// The user may have chosen a folder that holds other things too, so only our own names count.
std::vector<Entry> entriesIn(const fs::path& folder) {
  std::vector<Entry> entries;
  std::error_code error;
  for (const auto& file : fs::directory_iterator(folder, error)) {
    if (!isCacheEntry(file)) continue;
    const fs::file_time_type used = file.last_write_time(error);
    const std::uintmax_t bytes = file.file_size(error);
    if (!error) entries.push_back({file, used, bytes});
  }
  return entries;
}

// A run makes its own link to a finished executable, and builds it again if that fails.
bool mayBeInUse(const Entry& entry, fs::file_time_type now) {
  return now - entry.used < kTimeInUse &&
         !entry.path.filename().native().starts_with("heddle-build-");
}

// Returns the bytes that are left.
std::uintmax_t sweep(const fs::path& folder, std::uintmax_t mostBytes) {
  std::vector<Entry> entries = entriesIn(folder);
  std::ranges::sort(entries, {}, &Entry::used);
  std::uintmax_t bytes = 0;
  for (const Entry& entry : entries) bytes += entry.bytes;
  const auto now = fs::file_time_type::clock::now();
  for (const Entry& entry : entries) {
    if (bytes <= mostBytes && now - entry.used < kUnusedLife) break;
    std::error_code ignored;
    if (!mayBeInUse(entry, now) && fs::remove(entry.path, ignored)) bytes -= entry.bytes;
  }
  return bytes;
}

}  // namespace

std::uintmax_t cacheLimit() {
  constexpr std::string_view kUnits = "KMG";
  const std::string text = environmentVariable("HEDDLE_CACHE_SIZE");
  if (text.empty()) return std::uintmax_t{1} << 30;
  const char* last = &text.back();
  const std::size_t unit = kUnits.find(*last);
  std::uint32_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), last, count);
  if (error != std::errc{} || end != last || unit == std::string_view::npos) {
    throw BuildError(
        fmt::format("HEDDLE_CACHE_SIZE needs a size such as 500M or 4G, not `{}`", text));
  }
  return std::uintmax_t{count} << (10 * (unit + 1));
}

std::uintmax_t cacheSize(const fs::path& folder) {
  std::uintmax_t bytes = 0;
  for (const Entry& entry : entriesIn(folder)) bytes += entry.bytes;
  return bytes;
}

void accountFor(const fs::path& entry) {
  const fs::path tally = entry.parent_path() / kTallyFile;
  std::ofstream(tally, std::ios::app).close();
  const FileLock lock(tally);

  const auto sinceEpoch = std::chrono::system_clock::now().time_since_epoch();
  const std::int64_t today = std::chrono::floor<std::chrono::days>(sinceEpoch).count();
  std::uintmax_t bytes = 0;
  std::int64_t swept = 0;
  std::ifstream(tally) >> bytes >> swept;
  std::error_code gone;
  if (const std::uintmax_t added = file_size(entry, gone); !gone) bytes += added;

  // Leaving some room keeps a full cache from being swept by each build.
  const std::uintmax_t limit = cacheLimit();
  if (bytes > limit || swept != today) bytes = sweep(entry.parent_path(), limit - limit / 8);
  std::ofstream(tally) << bytes << ' ' << today << '\n';
}

}  // namespace heddle::compile
