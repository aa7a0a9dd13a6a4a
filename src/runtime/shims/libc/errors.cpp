// Error numbers as text, and the functions that print them.
#include <cstring>

#include "runtime/os/model.hpp"
#include "runtime/shims/libc/format.hpp"
#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/libc/stream_locks.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

// Constant text, so that any thread may keep it.
const char* describe(int error) {
  const char* text = strerrordesc_np(error);
  return text != nullptr ? text : "Unknown error";
}

enum class Cause : std::uint8_t { Omitted, Errno };

void printMessage(Cause cause, const char* format, va_list arguments) {
  const char* reason = cause == Cause::Errno ? describe(load(errnoLocation())) : "";
  const std::string_view text = format != nullptr ? formatText(format, arguments).value_or("") : "";
  print(text);
  if (format != nullptr && cause == Cause::Errno) print(": ");
  print(reason);
  print("\n");
}

void complain(Cause cause, const char* format, va_list arguments) {
  const StreamLock lock(stderr);
  printMessage(cause, format, arguments);
}

}  // namespace

HEDDLE_MODEL(const char*, strerror)(int error) { return describe(error); }
HEDDLE_ALIAS(strerror_l, strerror);
// The GNU form need not use its buffer.
HEDDLE_ALIAS(strerror_r, strerror);

HEDDLE_MODEL(int, __xpg_strerror_r)(int error, char* to, size_t capacity) {
  const std::string_view text = describe(error);
  storeText(to, text, capacity);
  if (strerrordesc_np(error) == nullptr) return EINVAL;
  return text.size() < capacity ? 0 : ERANGE;
}

HEDDLE_MODEL(const char*, strsignal)(int number) {
  const char* text = sigdescr_np(number);
  return text != nullptr ? text : "Unknown signal";
}

HEDDLE_MODEL(void, perror)(const char* startUp) {
  const StreamLock lock(stderr);
  const char* reason = describe(load(errnoLocation()));
  if (const std::string_view text = startUp != nullptr ? useText(startUp) : ""; !text.empty()) {
    print(text);
    print(": ");
  }
  print(reason);
  print("\n");
}

HEDDLE_MODEL(int, vwarn)(const char* format, va_list arguments) {
  complain(Cause::Errno, format, arguments);
  return 0;
}
HEDDLE_MODEL(int, vwarnx)(const char* format, va_list arguments) {
  complain(Cause::Omitted, format, arguments);
  return 0;
}
HEDDLE_MODEL(int, verr)(int status, const char* format, va_list arguments) {
  complain(Cause::Errno, format, arguments);
  exitProgram(status, true);
}
HEDDLE_MODEL(int, verrx)(int status, const char* format, va_list arguments) {
  complain(Cause::Omitted, format, arguments);
  exitProgram(status, true);
}

HEDDLE_MODEL(int, warn)(const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vwarn(format, arguments));
}
HEDDLE_MODEL(int, warnx)(const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vwarnx(format, arguments));
}
HEDDLE_MODEL(int, err)(int status, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_verr(status, format, arguments));
}
HEDDLE_MODEL(int, errx)(int status, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_verrx(status, format, arguments));
}

// The system log is shown with the program's other output.
HEDDLE_MODEL(void, openlog)() {}
HEDDLE_ALIAS(closelog, openlog);
HEDDLE_MODEL(int, vsyslog)(int /*priority*/, const char* format, va_list arguments) {
  printMessage(Cause::Omitted, format, arguments);
  return 0;
}
HEDDLE_MODEL(int, syslog)(int priority, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsyslog(priority, format, arguments));
}
HEDDLE_MODEL(int, __syslog_chk)(int priority, int /*flag*/, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsyslog(priority, format, arguments));
}

}  // namespace heddle::runtime
