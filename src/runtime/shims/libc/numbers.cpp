// Text to numbers. Only the locale "C" exists, so an _l form ignores its last argument.
#include <cstdlib>
#include <cwchar>

#include "runtime/shims/libc/locale.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

// How far the number goes is known only afterwards. Red zones keep glibc's reads in mapped memory.
template <typename Number, typename Char, typename... Base>
Number parse(Number (*native)(const Char*, Char**, Base...), const Char* text, Char** end,
             Base... base) {
  useLocale();
  scanUntil(text, kNoLimit, [](Char c) { return c != ' ' && (c < '\t' || c > '\r'); });
  auto* stop = const_cast<Char*>(text);
  const Number value = callWithErrno(native, text, &stop, base...);
  useBytes(text, (stop - text + 1) * sizeof(Char));
  if (end != nullptr) store(end, stop);
  return value;
}

}  // namespace

HEDDLE_MODEL(long, strtol)(const char* text, char** end, int base) {
  return parse(std::strtol, text, end, base);
}
HEDDLE_ALIAS(strtoll, strtol);
HEDDLE_ALIAS(strtoimax, strtol);
HEDDLE_ALIAS(__isoc23_strtol, strtol);
HEDDLE_ALIAS(__isoc23_strtoll, strtol);

HEDDLE_MODEL(unsigned long, strtoul)(const char* text, char** end, int base) {
  return parse(std::strtoul, text, end, base);
}
HEDDLE_ALIAS(strtoull, strtoul);
HEDDLE_ALIAS(strtoumax, strtoul);
HEDDLE_ALIAS(__isoc23_strtoul, strtoul);
HEDDLE_ALIAS(__isoc23_strtoull, strtoul);

HEDDLE_MODEL(float, strtof)(const char* text, char** end) { return parse(std::strtof, text, end); }
HEDDLE_ALIAS(strtof_l, strtof);
HEDDLE_ALIAS(__strtof_l, strtof);

HEDDLE_MODEL(double, strtod)(const char* text, char** end) { return parse(std::strtod, text, end); }
HEDDLE_ALIAS(strtod_l, strtod);
HEDDLE_ALIAS(__strtod_l, strtod);

HEDDLE_MODEL(long double, strtold)(const char* text, char** end) {
  return parse(std::strtold, text, end);
}
HEDDLE_ALIAS(strtold_l, strtold);

HEDDLE_MODEL(long, atol)(const char* text) { return model_strtol(text, nullptr, 10); }
HEDDLE_ALIAS(atoll, atol);
HEDDLE_MODEL(int, atoi)(const char* text) { return static_cast<int>(model_atol(text)); }
HEDDLE_MODEL(double, atof)(const char* text) { return model_strtod(text, nullptr); }

HEDDLE_MODEL(long, wcstol)(const wchar_t* text, wchar_t** end, int base) {
  return parse(std::wcstol, text, end, base);
}
HEDDLE_ALIAS(wcstoll, wcstol);

HEDDLE_MODEL(unsigned long, wcstoul)(const wchar_t* text, wchar_t** end, int base) {
  return parse(std::wcstoul, text, end, base);
}
HEDDLE_ALIAS(wcstoull, wcstoul);

HEDDLE_MODEL(double, wcstod)(const wchar_t* text, wchar_t** end) {
  return parse(std::wcstod, text, end);
}

}  // namespace heddle::runtime
