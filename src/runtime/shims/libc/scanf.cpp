// The scanf family. glibc runs one directive at a time into a buffer, which tells exactly which of
// the program's bytes each one writes.
#include <cstdio>
#include <cstring>
#include <string>

#include "runtime/os/model.hpp"
#include "runtime/shims/libc/format.hpp"
#include "runtime/shims/libc/heap.hpp"
#include "runtime/shims/libc/locale.hpp"
#include "runtime/shims/libc/streams.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

// A conversion, or the literal text up to the next one.
struct Directive {
  std::string_view text;
  std::string_view length;  // such as "hh"
  char conversion = 0;
  bool assigns = false;
  bool allocates = false;
};

Directive parseDirective(const char* format) {
  if (*format != '%') return {.text = {format, std::strcspn(format, "%")}};
  useLocale();
  Directive directive;
  const char* next = format + 1;
  const bool suppressed = *next == '*';
  next += std::strspn(next, "*'0123456789");
  if (*next == '$') unsupported("a `scanf` format with numbered arguments");
  directive.allocates = *next == 'm';
  if (directive.allocates) ++next;
  directive.length = {next, std::strspn(next, "hlLqjzt")};
  next += directive.length.size();
  directive.conversion = *next;
  if (*next == '[') {
    next += next[1] == '^' ? 2 : 1;
    if (*next == ']') ++next;
    next += std::strcspn(next, "]");
  }
  if (*next != '\0') ++next;
  directive.text = {format, next};
  directive.assigns = !suppressed && directive.conversion != '%';
  return directive;
}

std::size_t sizeOfNumber(const Directive& directive) {
  const std::string_view length = directive.length;
  if (directive.conversion == 'p') return sizeof(void*);
  if (std::strchr("aAeEfFgG", directive.conversion) != nullptr) {
    if (length.empty()) return sizeof(float);
    return length == "l" ? sizeof(double) : sizeof(long double);
  }
  if (length.empty()) return sizeof(int);
  if (length == "hh") return sizeof(char);
  return length == "h" ? sizeof(short) : sizeof(long);
}

void assign(const Directive& directive, void* target, const char* value, std::size_t consumed) {
  const char conversion = directive.conversion;
  if (conversion != 'c' && conversion != 's' && conversion != '[') {
    storeBytes(target, value, sizeOfNumber(directive));
  } else if (directive.allocates) {
    store(static_cast<char**>(target), copyToHeap(value));
  } else {
    storeBytes(target, value, conversion == 'c' ? consumed : std::strlen(value) + 1);
  }
}

struct Scratch {
  std::string format;
  std::string value;
};
const PerThread<Scratch> scratch;

// Returns how many characters the directive consumed, or -1. `ended` tells why it failed.
int run(const Directive& directive, const char* input, bool& ended) {
  if (directive.conversion != 0 && std::strchr("cs[CS", directive.conversion) != nullptr &&
      (!directive.length.empty() || directive.conversion == 'C' || directive.conversion == 'S')) {
    unsupported("a `scanf` conversion to wide characters");
  }
  std::string& format = scratch->format;
  format = directive.text;
  if (directive.allocates) format.erase(format.find('m'), 1);
  format += "%n";
  scratch->value.assign(std::strlen(input) + 2 * sizeof(long double), '\0');
  int consumed = -1;
  const int result = directive.assigns
                         ? std::sscanf(input, format.c_str(), scratch->value.data(), &consumed)
                         : std::sscanf(input, format.c_str(), &consumed);
  ended = result == EOF;
  return consumed;
}

}  // namespace

HEDDLE_MODEL(int, vsscanf)(const char* text, const char* format, va_list arguments) {
  useText(text);
  useText(format);
  std::size_t position = 0;
  int assigned = 0;
  va_list targets;
  va_copy(targets, arguments);
  while (*format != '\0') {
    const Directive directive = parseDirective(format);
    format += directive.text.size();
    if (directive.conversion == 'n') {
      if (directive.assigns) storeBytes(va_arg(targets, void*), &position, sizeOfNumber(directive));
      continue;
    }
    bool ended = false;
    const int consumed = run(directive, text + position, ended);
    if (consumed < 0) {
      if (ended && assigned == 0) assigned = EOF;
      break;
    }
    position += consumed;
    if (directive.assigns) {
      assign(directive, va_arg(targets, void*), scratch->value.data(), consumed);
      ++assigned;
    }
  }
  va_end(targets);
  return assigned;
}

HEDDLE_MODEL(int, vfscanf)(FILE* stream, const char* format, va_list arguments) {
  readFromStream(stream);
  return stream == stdin ? model_vsscanf("", format, arguments) : EOF;
}

HEDDLE_MODEL(int, sscanf)(const char* text, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vsscanf(text, format, arguments));
}
HEDDLE_MODEL(int, fscanf)(FILE* stream, const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vfscanf(stream, format, arguments));
}
HEDDLE_MODEL(int, scanf)(const char* format, ...) {
  HEDDLE_WITH_ARGUMENTS(format, model_vfscanf(stdin, format, arguments));
}

HEDDLE_ALIAS(__isoc99_vsscanf, vsscanf);
HEDDLE_ALIAS(__isoc99_vfscanf, vfscanf);
HEDDLE_ALIAS(__isoc99_sscanf, sscanf);
HEDDLE_ALIAS(__isoc99_fscanf, fscanf);
HEDDLE_ALIAS(__isoc99_scanf, scanf);
HEDDLE_ALIAS(__isoc23_sscanf, sscanf);
HEDDLE_ALIAS(__isoc23_fscanf, fscanf);
HEDDLE_ALIAS(__isoc23_scanf, scanf);

}  // namespace heddle::runtime
