// The printf family. A _chk form adds a flag and perhaps a size, which the shadow knows better.
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/format.hpp"
#include "runtime/shims/libc/heap.hpp"
#include "runtime/shims/libc/stream_locks.hpp"
#include "runtime/shims/libc/streams.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

template <typename Sink>
int formatTo(const char* format, va_list arguments, Sink sink, bool isKept = false,
             Target target = {}) {
  const std::optional<std::string_view> text = formatText(format, arguments, isKept, target);
  if (!text) return -1;
  sink(*text);
  return static_cast<int>(text->size());
}

}  // namespace

HEDDLE_MODEL(int, vdprintf)(int descriptor, const char* format, va_list arguments) {
  return isWritable(descriptor) ? formatTo(format, arguments, print) : -1;
}
HEDDLE_MODEL(int, vfprintf)(FILE* stream, const char* format, va_list arguments) {
  const StreamLock lock(stream);
  return model_vdprintf(descriptorOf(stream), format, arguments);
}
HEDDLE_MODEL(int, vprintf)(const char* format, va_list arguments) {
  return model_vfprintf(stdout, format, arguments);
}
HEDDLE_MODEL(int, vsnprintf)(char* to, size_t capacity, const char* format, va_list arguments) {
  return formatTo(format, arguments, [&](std::string_view text) { storeText(to, text, capacity); },
                  /*isKept=*/true, {to, capacity});
}
HEDDLE_MODEL(int, vsprintf)(char* to, const char* format, va_list arguments) {
  return model_vsnprintf(to, kNoLimit, format, arguments);
}
HEDDLE_MODEL(int, vasprintf)(char** to, const char* format, va_list arguments) {
  return formatTo(
      format, arguments, [&](std::string_view text) { store(to, copyToHeap(text)); },
      /*isKept=*/true);
}

HEDDLE_MODEL(int, dprintf)(int descriptor, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vdprintf(descriptor, format, arguments));
}
HEDDLE_MODEL(int, fprintf)(FILE* stream, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vfprintf(stream, format, arguments));
}
HEDDLE_MODEL(int, printf)(const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vprintf(format, arguments));
}
HEDDLE_MODEL(int, snprintf)(char* to, size_t capacity, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsnprintf(to, capacity, format, arguments));
}
HEDDLE_MODEL(int, sprintf)(char* to, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsprintf(to, format, arguments));
}
HEDDLE_MODEL(int, asprintf)(char** to, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vasprintf(to, format, arguments));
}

HEDDLE_MODEL(int, __dprintf_chk)(int descriptor, int /*flag*/, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vdprintf(descriptor, format, arguments));
}
HEDDLE_MODEL(int, __fprintf_chk)(FILE* stream, int /*flag*/, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vfprintf(stream, format, arguments));
}
HEDDLE_MODEL(int, __printf_chk)(int /*flag*/, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vprintf(format, arguments));
}
HEDDLE_MODEL(int, __snprintf_chk)(char* to, size_t capacity, int /*flag*/, size_t /*size*/,
                                  const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsnprintf(to, capacity, format, arguments));
}
HEDDLE_MODEL(int, __sprintf_chk)(char* to, int /*flag*/, size_t /*size*/, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsprintf(to, format, arguments));
}
HEDDLE_MODEL(int, __asprintf_chk)(char** to, int /*flag*/, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vasprintf(to, format, arguments));
}

HEDDLE_MODEL(int, __vdprintf_chk)(int descriptor, int /*flag*/, const char* format,
                                  va_list arguments) {
  return model_vdprintf(descriptor, format, arguments);
}
HEDDLE_MODEL(int, __vfprintf_chk)(FILE* stream, int /*flag*/, const char* format,
                                  va_list arguments) {
  return model_vfprintf(stream, format, arguments);
}
HEDDLE_MODEL(int, __vprintf_chk)(int /*flag*/, const char* format, va_list arguments) {
  return model_vprintf(format, arguments);
}
HEDDLE_MODEL(int, __vsnprintf_chk)(char* to, size_t capacity, int /*flag*/, size_t /*size*/,
                                   const char* format, va_list arguments) {
  return model_vsnprintf(to, capacity, format, arguments);
}
HEDDLE_MODEL(int, __vsprintf_chk)(char* to, int /*flag*/, size_t /*size*/, const char* format,
                                  va_list arguments) {
  return model_vsprintf(to, format, arguments);
}
HEDDLE_MODEL(int, __vasprintf_chk)(char** to, int /*flag*/, const char* format, va_list arguments) {
  return model_vasprintf(to, format, arguments);
}

}  // namespace heddle::runtime
