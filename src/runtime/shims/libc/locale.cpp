// Locales and multibyte text. "C" is the only locale, and the user's default.
#include "runtime/shims/libc/locale.hpp"

#include <clocale>
#include <cwchar>
#include <cwctype>

#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

constexpr std::size_t kInvalid = SIZE_MAX;
constexpr std::size_t kIncomplete = SIZE_MAX - 1;

// Any other may be installed where the program really runs, so the call must not just fail.
void requireTheLocale(const char* name) {
  const std::string_view text = useText(name);
  if (text == "C" || text == "POSIX") return;
  if (!text.empty()) unsupported("a locale other than \"C\"");
  noteAssumption({"c-locale", "the only locale is \"C\""});
}

// glibc's object for it is static and constant.
locale_t theLocale() { return newlocale(LC_ALL_MASK, "C", nullptr); }

const PerThread<bool> usesOwnLocale;
const OrderedUse localeUse("a call to `setlocale` while another thread may use the locale");

// A conversion that is given no shift state keeps one of its own, for the whole process.
class ShiftState {
 public:
  explicit ShiftState(const char* name) : own_(name) {}
  void use(mbstate_t* given = nullptr) const {
    useLocale();
    given == nullptr ? store(own_.get(), '\0') : store(given, {});
  }

 private:
  HiddenVariable<char> own_;
};

// Every character is one byte, so there is no shift state.
bool convert(char from, wchar_t& to) {
  const wint_t wide = std::btowc(static_cast<unsigned char>(from));
  to = static_cast<wchar_t>(wide);
  return wide != WEOF;
}

bool convert(wchar_t from, char& to) {
  const int narrow = std::wctob(from);
  to = static_cast<char>(narrow);
  return narrow != EOF;
}

template <typename To, typename From>
std::size_t convertOne(To* to, From from) {
  To converted{};
  if (!convert(from, converted)) {
    failWithErrno(EILSEQ);
    return kInvalid;
  }
  if (to != nullptr) store(to, converted);
  return 1;
}

// Leaves `from` at the first character not converted, or null after the terminator.
template <typename To, typename From>
std::size_t convertText(To* to, const From*& from, std::size_t available, std::size_t capacity) {
  const std::size_t limit = to != nullptr ? std::min(available, capacity) : available;
  for (std::size_t count = 0; count < limit; ++count, ++from) {
    const From character = load(from);
    if (convertOne(to != nullptr ? to + count : nullptr, character) == kInvalid) return kInvalid;
    if (character == 0) {
      from = nullptr;
      return count;
    }
  }
  return limit;
}

template <typename To, typename From>
std::size_t convertAndAdvance(To* to, const From** source, std::size_t available,
                              std::size_t capacity) {
  const From* from = load(source);
  const std::size_t count = convertText(to, from, available, capacity);
  if (to != nullptr) store(source, from);
  return count;
}

std::size_t widen(wchar_t* to, const char* from, std::size_t available) {
  if (from == nullptr) return 0;
  if (available == 0) return kIncomplete;
  const char byte = load(from);
  const std::size_t length = convertOne(to, byte);
  return byte == '\0' ? 0 : length;
}

const ShiftState stateOfMbrtowc("state of mbrtowc");
const ShiftState stateOfMbtowc("state of mbtowc");
const ShiftState stateOfMblen("state of mblen");
const ShiftState stateOfWcrtomb("state of wcrtomb");
const ShiftState stateOfWctomb("state of wctomb");
const ShiftState stateOfMbsrtowcs("state of mbsrtowcs");
const ShiftState stateOfWcsrtombs("state of wcsrtombs");
const ShiftState stateOfMbsnrtowcs("state of mbsnrtowcs");
const ShiftState stateOfWcsnrtombs("state of wcsnrtombs");

}  // namespace

void useLocale() {
  if (!usesOwnLocale.isUsedBy(machine.id) || !*usesOwnLocale) localeUse.read();
}

HEDDLE_MODEL(const char*, setlocale)(int /*category*/, const char* name) {
  if (name == nullptr) {
    localeUse.read();
  } else {
    requireTheLocale(name);
    localeUse.write();
  }
  return "C";
}

HEDDLE_MODEL(locale_t, newlocale)(int /*categories*/, const char* name) {
  requireTheLocale(name);
  return theLocale();
}
HEDDLE_MODEL(locale_t, duplocale)(locale_t /*locale*/) { return theLocale(); }
HEDDLE_MODEL(void, freelocale)(locale_t /*locale*/) {}

HEDDLE_MODEL(locale_t, uselocale)(locale_t locale) {
  locale_t previous = *usesOwnLocale ? theLocale() : LC_GLOBAL_LOCALE;
  if (locale != nullptr) *usesOwnLocale = locale != LC_GLOBAL_LOCALE;
  return previous;
}

HEDDLE_ALIAS(__newlocale, newlocale);
HEDDLE_ALIAS(__duplocale, duplocale);
HEDDLE_ALIAS(__freelocale, freelocale);
HEDDLE_ALIAS(__uselocale, uselocale);

HEDDLE_MODEL(wctype_t, wctype)(const char* name) { return std::wctype(usedText(name)); }
HEDDLE_ALIAS(wctype_l, wctype);
HEDDLE_ALIAS(__wctype_l, wctype);

HEDDLE_MODEL(const char*, gettext)(const char* text) { return text; }
HEDDLE_MODEL(const char*, dgettext)(const char* /*domain*/, const char* text) { return text; }
HEDDLE_ALIAS(dcgettext, dgettext);

HEDDLE_MODEL(int, mbsinit)(const mbstate_t* /*state*/) { return 1; }

HEDDLE_MODEL(size_t, mbrtowc)(wchar_t* to, const char* from, size_t available, mbstate_t* given) {
  stateOfMbrtowc.use(given);
  return widen(to, from, available);
}
HEDDLE_MODEL(int, mbtowc)(wchar_t* to, const char* from, size_t available) {
  stateOfMbtowc.use();
  return std::max(static_cast<int>(widen(to, from, available)), -1);
}
HEDDLE_MODEL(int, mblen)(const char* from, size_t available) {
  stateOfMblen.use();
  return std::max(static_cast<int>(widen(nullptr, from, available)), -1);
}

HEDDLE_MODEL(size_t, wcrtomb)(char* to, wchar_t from, mbstate_t* given) {
  stateOfWcrtomb.use(given);
  return to == nullptr ? 1 : convertOne(to, from);
}
HEDDLE_MODEL(int, wctomb)(char* to, wchar_t from) {
  stateOfWctomb.use();
  return to == nullptr ? 0 : static_cast<int>(convertOne(to, from));
}

HEDDLE_MODEL(size_t, mbstowcs)(wchar_t* to, const char* from, size_t capacity) {
  useLocale();
  return convertText(to, from, kNoLimit, capacity);
}
HEDDLE_MODEL(size_t, wcstombs)(char* to, const wchar_t* from, size_t capacity) {
  useLocale();
  return convertText(to, from, kNoLimit, capacity);
}
HEDDLE_MODEL(size_t, mbsrtowcs)(wchar_t* to, const char** from, size_t capacity, mbstate_t* given) {
  stateOfMbsrtowcs.use(given);
  return convertAndAdvance(to, from, kNoLimit, capacity);
}
HEDDLE_MODEL(size_t, wcsrtombs)(char* to, const wchar_t** from, size_t capacity, mbstate_t* given) {
  stateOfWcsrtombs.use(given);
  return convertAndAdvance(to, from, kNoLimit, capacity);
}
HEDDLE_MODEL(size_t, mbsnrtowcs)(wchar_t* to, const char** from, size_t count, size_t capacity,
                                 mbstate_t* given) {
  stateOfMbsnrtowcs.use(given);
  return convertAndAdvance(to, from, count, capacity);
}
HEDDLE_MODEL(size_t, wcsnrtombs)(char* to, const wchar_t** from, size_t count, size_t capacity,
                                 mbstate_t* given) {
  stateOfWcsnrtombs.use(given);
  return convertAndAdvance(to, from, count, capacity);
}

}  // namespace heddle::runtime
