// The str* and wcs* functions. Each reads no further than its result needs. The locale is "C".
#include <cctype>
#include <cstring>
#include <type_traits>

#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/overlap.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

enum class Case : std::uint8_t { Matters, Ignored };

int compareCharacters(char left, char right, Case letterCase) {
  const int a = static_cast<unsigned char>(left);
  const int b = static_cast<unsigned char>(right);
  return letterCase == Case::Ignored ? std::tolower(a) - std::tolower(b) : a - b;
}

int compareCharacters(wchar_t left, wchar_t right, Case /*letterCase*/) {
  return static_cast<int>(left > right) - static_cast<int>(left < right);
}

template <typename Char>
int compare(const Char* left, const Char* right, std::size_t limit = kNoLimit,
            Case letterCase = Case::Matters) {
  TextReader<Char> a(left);
  TextReader<Char> b(right);
  int difference = 0;
  for (std::size_t i = 0; i < limit; ++i) {
    difference = compareCharacters(a[i], b[i], letterCase);
    if (difference != 0 || a[i] == 0) break;
  }
  a.declare();
  b.declare();
  return difference;
}

// Copies up to `limit` characters and a terminator. Returns where that is.
template <typename Char>
Char* copy(Char* to, const Char* from, std::size_t limit = kNoLimit) {
  const std::size_t length = useText(from, limit).size();
  requireDisjoint(to, from, std::min(length + 1, limit) * sizeof(Char));
  if (length != 0) copyBytes(to, from, length * sizeof(Char));
  store(to + length, Char{});
  return to + length;
}

// Writes exactly `count` characters. Returns where the padding starts.
template <typename Char>
Char* copyAndPad(Char* to, const Char* from, std::size_t count) {
  const std::size_t length = useText(from, count).size();
  requireDisjoint(to, from, std::min(length + 1, count) * sizeof(Char));
  if (length != 0) copyBytes(to, from, length * sizeof(Char));
  if (length != count) fillBytes(to + length, 0, bytesOf(count - length, sizeof(Char)));
  return to + length;
}

template <typename Char>
Char* append(Char* to, const Char* from, std::size_t limit = kNoLimit) {
  copy(to + useText(to).size(), from, limit);
  return to;
}

template <typename Char>
std::size_t transform(Char* to, const Char* from, std::size_t capacity) {
  const std::size_t length = useText(from).size();
  if (capacity != 0) copyBytes(to, from, std::min(length + 1, capacity) * sizeof(Char));
  return length;
}

template <typename Char>
Char* findOrEnd(Char* text, Char wanted) {
  return text + scanUntil(text, kNoLimit, [&](Char c) { return c == wanted || c == 0; });
}

template <typename Char>
Char* findFirst(Char* text, Char wanted) {
  Char* found = findOrEnd(text, wanted);
  return *found == wanted ? found : nullptr;
}

template <typename Char>
Char* findLast(Char* text, Char wanted) {
  const auto whole = useText(text);
  const std::size_t index = wanted == 0 ? whole.size() : whole.rfind(wanted);
  return index == whole.npos ? nullptr : text + index;
}

template <typename Char>
Char* findText(Char* text, const Char* wanted, Case letterCase = Case::Matters) {
  const auto needle = useText(wanted);
  TextReader<Char> reader(text);
  for (std::size_t start = 0;; ++start) {
    std::size_t matched = 0;
    while (matched < needle.size() &&
           compareCharacters(reader[start + matched], needle[matched], letterCase) == 0) {
      ++matched;
    }
    if (matched == needle.size() || reader[start + matched] == 0) {
      reader.declare();
      return matched == needle.size() ? text + start : nullptr;
    }
  }
}

// The length of the prefix whose characters are all in `set`, or all outside it.
template <typename Char>
std::size_t span(const Char* text, const Char* set, bool inside) {
  const auto members = useText(set);
  return scanUntil(text, kNoLimit,
                   [&](Char c) { return c == 0 || (members.find(c) != members.npos) != inside; });
}

template <typename Char>
Char* findAny(Char* text, const Char* set) {
  Char* found = text + span(text, set, false);
  return *found != 0 ? found : nullptr;
}

template <typename Char>
Char* nextToken(Char* text, const Char* delimiters, Char** rest) {
  if (text == nullptr) text = load(rest);
  text += span(text, delimiters, true);
  Char* end = text + span(text, delimiters, false);
  Char* token = end != text ? text : nullptr;
  if (*end != 0) store(end++, Char{});
  store(rest, end);
  return token;
}

const HiddenVariable<char*> strtokRest;

}  // namespace

HEDDLE_MODEL(size_t, strlen)(const char* text) { return useText(text).size(); }
HEDDLE_MODEL(size_t, wcslen)(const wchar_t* text) { return useText(text).size(); }
HEDDLE_MODEL(size_t, strnlen)(const char* text, size_t n) { return useText(text, n).size(); }
HEDDLE_MODEL(size_t, wcsnlen)(const wchar_t* text, size_t n) { return useText(text, n).size(); }

HEDDLE_MODEL(int, strcmp)(const char* a, const char* b) { return compare(a, b); }
HEDDLE_MODEL(int, wcscmp)(const wchar_t* a, const wchar_t* b) { return compare(a, b); }
HEDDLE_MODEL(int, strncmp)(const char* a, const char* b, size_t n) { return compare(a, b, n); }
HEDDLE_MODEL(int, wcsncmp)(const wchar_t* a, const wchar_t* b, size_t n) {
  return compare(a, b, n);
}
HEDDLE_MODEL(int, strcasecmp)(const char* a, const char* b) {
  return compare(a, b, kNoLimit, Case::Ignored);
}
HEDDLE_MODEL(int, strncasecmp)(const char* a, const char* b, size_t n) {
  return compare(a, b, n, Case::Ignored);
}
HEDDLE_MODEL(int, strverscmp)(const char* a, const char* b) {
  return strverscmp(usedText(a), usedText(b));
}
HEDDLE_ALIAS(strcoll, strcmp);
HEDDLE_ALIAS(strcoll_l, strcmp);
HEDDLE_ALIAS(__strcoll_l, strcmp);
HEDDLE_ALIAS(wcscoll, wcscmp);
HEDDLE_ALIAS(__wcscoll_l, wcscmp);

HEDDLE_MODEL(char*, stpcpy)(char* to, const char* from) { return copy(to, from); }
HEDDLE_MODEL(char*, strcpy)(char* to, const char* from) {
  copy(to, from);
  return to;
}
HEDDLE_MODEL(wchar_t*, wcscpy)(wchar_t* to, const wchar_t* from) {
  copy(to, from);
  return to;
}
HEDDLE_MODEL(char*, stpncpy)(char* to, const char* from, size_t n) {
  return copyAndPad(to, from, n);
}
HEDDLE_MODEL(char*, strncpy)(char* to, const char* from, size_t n) {
  copyAndPad(to, from, n);
  return to;
}
HEDDLE_MODEL(wchar_t*, wcsncpy)(wchar_t* to, const wchar_t* from, size_t n) {
  copyAndPad(to, from, n);
  return to;
}
HEDDLE_MODEL(char*, strcat)(char* to, const char* from) { return append(to, from); }
HEDDLE_MODEL(wchar_t*, wcscat)(wchar_t* to, const wchar_t* from) { return append(to, from); }
HEDDLE_MODEL(char*, strncat)(char* to, const char* from, size_t n) { return append(to, from, n); }
HEDDLE_MODEL(wchar_t*, wcsncat)(wchar_t* to, const wchar_t* from, size_t n) {
  return append(to, from, n);
}
HEDDLE_MODEL(size_t, strxfrm)(char* to, const char* from, size_t n) {
  return transform(to, from, n);
}
HEDDLE_MODEL(size_t, wcsxfrm)(wchar_t* to, const wchar_t* from, size_t n) {
  return transform(to, from, n);
}
HEDDLE_ALIAS(__strxfrm_l, strxfrm);
HEDDLE_ALIAS(__wcsxfrm_l, wcsxfrm);
HEDDLE_ALIAS(__stpcpy_chk, stpcpy);
HEDDLE_ALIAS(__strcpy_chk, strcpy);
HEDDLE_ALIAS(__wcscpy_chk, wcscpy);
HEDDLE_ALIAS(__stpncpy_chk, stpncpy);
HEDDLE_ALIAS(__strncpy_chk, strncpy);
HEDDLE_ALIAS(__strcat_chk, strcat);
HEDDLE_ALIAS(__strncat_chk, strncat);

HEDDLE_MODEL(char*, strchr)(char* text, int c) { return findFirst(text, static_cast<char>(c)); }
HEDDLE_MODEL(char*, strchrnul)(char* text, int c) { return findOrEnd(text, static_cast<char>(c)); }
HEDDLE_MODEL(char*, strrchr)(char* text, int c) { return findLast(text, static_cast<char>(c)); }
HEDDLE_MODEL(wchar_t*, wcschr)(wchar_t* text, wchar_t c) { return findFirst(text, c); }
HEDDLE_MODEL(wchar_t*, wcsrchr)(wchar_t* text, wchar_t c) { return findLast(text, c); }
HEDDLE_ALIAS(index, strchr);
HEDDLE_ALIAS(rindex, strrchr);

HEDDLE_MODEL(char*, basename)(char* path) {
  char* slash = findLast(path, '/');
  return slash != nullptr ? slash + 1 : path;
}

HEDDLE_MODEL(char*, strstr)(char* text, const char* wanted) { return findText(text, wanted); }
HEDDLE_MODEL(char*, strcasestr)(char* text, const char* wanted) {
  return findText(text, wanted, Case::Ignored);
}
HEDDLE_MODEL(wchar_t*, wcsstr)(wchar_t* text, const wchar_t* wanted) {
  return findText(text, wanted);
}

HEDDLE_MODEL(size_t, strspn)(const char* text, const char* set) { return span(text, set, true); }
HEDDLE_MODEL(size_t, strcspn)(const char* text, const char* set) { return span(text, set, false); }
HEDDLE_MODEL(size_t, wcsspn)(const wchar_t* text, const wchar_t* set) {
  return span(text, set, true);
}
HEDDLE_MODEL(size_t, wcscspn)(const wchar_t* text, const wchar_t* set) {
  return span(text, set, false);
}
HEDDLE_MODEL(char*, strpbrk)(char* text, const char* set) { return findAny(text, set); }
HEDDLE_MODEL(wchar_t*, wcspbrk)(wchar_t* text, const wchar_t* set) { return findAny(text, set); }

HEDDLE_MODEL(char*, strtok_r)(char* text, const char* delimiters, char** rest) {
  return nextToken(text, delimiters, rest);
}
HEDDLE_ALIAS(__strtok_r, strtok_r);
HEDDLE_MODEL(wchar_t*, wcstok)(wchar_t* text, const wchar_t* delimiters, wchar_t** rest) {
  return nextToken(text, delimiters, rest);
}
HEDDLE_MODEL(char*, strtok)(char* text, const char* delimiters) {
  return nextToken(text, delimiters, strtokRest.get());
}

HEDDLE_MODEL(char*, strsep)(char** rest, const char* delimiters) {
  char* token = load(rest);
  if (token == nullptr) return nullptr;
  char* end = findAny(token, delimiters);
  if (end != nullptr) store(end++, '\0');
  store(rest, end);
  return token;
}

}  // namespace heddle::runtime
