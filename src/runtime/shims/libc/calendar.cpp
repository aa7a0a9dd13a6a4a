// Dates. The local time zone is UTC.
#include <array>
#include <ctime>
#include <string>

#include "runtime/os/clock.hpp"
#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/locale.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/text.hpp"
#include "runtime/time/stamps.hpp"

namespace heddle::runtime {
namespace {

using DateText = std::array<char, 26>;

const HiddenVariable<tm> sharedDate;
const HiddenVariable<DateText> sharedText;
const PerThread<std::string> buffers;

// Callers set only the fields that they need, so the others may be uninitialised.
tm readDate(const tm* date) {
  static_cast<void>(time::takeStamp(date, sizeof *date));
  readBytes(date, sizeof *date);
  tm copy = *date;
  copy.tm_zone = "UTC";
  return copy;
}

char* storeDateText(char* to, const tm& date) {
  DateText text{};
  // NOLINTNEXTLINE(bugprone-unsafe-functions): glibc fails if the text exceeds 26 bytes
  if (callWithErrno(asctime_r, &date, text.data()) == nullptr) return nullptr;
  storeText(to, text.data());
  return to;
}

}  // namespace

HEDDLE_MODEL(void, tzset)() {}

HEDDLE_MODEL(tm*, gmtime_r)(const time_t* time, tm* result) {
  const bool isReading = time::takeStamp(time, sizeof *time) != 0;
  const time_t seconds = loadToPrint(time, sizeof *time);
  tm date{};
  if (gmtime_r(&seconds, &date) == nullptr) return nullWithErrno(EOVERFLOW);
  store(result, date);
  // The date of a reading may be printed, but a branch on it cannot be decided.
  if (isReading) {
    for (int* field : {&result->tm_sec, &result->tm_min, &result->tm_hour, &result->tm_mday,
                       &result->tm_mon, &result->tm_year, &result->tm_wday, &result->tm_yday}) {
      time::putStamp(field, sizeof *field, time::unknown());
    }
  }
  return result;
}
HEDDLE_ALIAS(localtime_r, gmtime_r);

HEDDLE_MODEL(tm*, gmtime)(const time_t* time) { return model_gmtime_r(time, sharedDate.get()); }
HEDDLE_ALIAS(localtime, gmtime);

HEDDLE_MODEL(time_t, timegm)(tm* date) {
  useBytes(date, offsetof(tm, tm_wday));
  tm normal = readDate(date);
  normal.tm_wday = -1;  // a result of -1 may be a time; this stays only on failure
  const time_t seconds = timegm(&normal);
  if (normal.tm_wday < 0) return failWithErrno(EOVERFLOW);
  store(date, normal);
  return seconds;
}
HEDDLE_ALIAS(mktime, timegm);
HEDDLE_ALIAS(timelocal, timegm);

HEDDLE_MODEL(size_t, strftime)(char* to, size_t capacity, const char* format, const tm* date) {
  constexpr std::size_t kLongestText = 1 << 16;
  useLocale();
  useText(format);
  const tm copy = readDate(date);
  std::string& buffer = *buffers;
  buffer.resize(std::min(capacity, kLongestText));
  const std::size_t length = std::strftime(buffer.data(), buffer.size(), format, &copy);
  storeText(to, {buffer.data(), length}, capacity);
  return length;
}
HEDDLE_ALIAS(strftime_l, strftime);
HEDDLE_ALIAS(__strftime_l, strftime);

HEDDLE_MODEL(char*, asctime_r)(const tm* date, char* to) {
  return storeDateText(to, readDate(date));
}
HEDDLE_MODEL(char*, asctime)(const tm* date) {
  return model_asctime_r(date, sharedText.get()->data());
}

HEDDLE_MODEL(char*, ctime_r)(const time_t* time, char* to) {
  tm date{};
  const time_t seconds = loadToPrint(time, sizeof *time);
  return gmtime_r(&seconds, &date) != nullptr ? storeDateText(to, date) : nullWithErrno(EOVERFLOW);
}
HEDDLE_MODEL(char*, ctime)(const time_t* time) {
  return model_ctime_r(time, sharedText.get()->data());
}

}  // namespace heddle::runtime
