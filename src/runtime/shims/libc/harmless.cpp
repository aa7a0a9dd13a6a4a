// Library functions that run as they are. None follows a pointer to the program's memory, sets
// errno or keeps state, except where a comment says why that does no harm.
#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "runtime/os/model.hpp"

namespace heddle::runtime {
namespace {

using Names = std::initializer_list<std::string_view>;

bool contains(Names names, std::string_view name) {
  return std::ranges::find(names, name) != names.end();
}

bool isIntegerFunction(std::string_view name) {
  return contains(
      {"abs", "labs", "llabs", "imaxabs", "div", "ldiv", "lldiv", "imaxdiv", "ffs", "ffsl", "ffsll",
       "htonl", "htons", "ntohl", "ntohs", "__libc_current_sigrtmin", "__libc_current_sigrtmax"},
      name);
}

// The locale is always "C", whose tables are constant.
bool isCharacterFunction(std::string_view name) {
  if (contains({"__ctype_b_loc", "__ctype_tolower_loc", "__ctype_toupper_loc",
                "__ctype_get_mb_cur_max", "btowc", "wctob", "wcwidth", "localeconv"},
               name)) {
    return true;
  }
  if (name.starts_with("__")) name.remove_prefix(2);
  if (name.ends_with("_l")) name.remove_suffix(2);
  if (contains({"tolower", "toupper", "towlower", "towupper", "toascii", "nl_langinfo"}, name)) {
    return true;
  }
  if (!name.starts_with("is")) return false;
  name.remove_prefix(name.starts_with("isw") ? 3 : 2);
  return contains({"alnum", "alpha", "ascii", "blank", "cntrl", "ctype", "digit", "graph", "lower",
                   "print", "punct", "space", "upper", "xdigit"},
                  name);
}

// Those that can set errno have models.
bool isMathFunction(std::string_view name) {
  const auto isBase = [](std::string_view base) {
    return contains(
        {"fabs",      "ceil",         "floor",   "trunc",  "round",   "roundeven", "rint",
         "nearbyint", "lround",       "llround", "lrint",  "llrint",  "copysign",  "fmax",
         "fmin",      "fma",          "cbrt",    "atan",   "asinh",   "tanh",      "erf",
         "logb",      "isnan",        "isinf",   "finite", "__isnan", "__isinf",   "__finite",
         "__signbit", "__fpclassify", "creal",   "cimag",  "conj",    "cproj",     "cabs",
         "carg",      "csqrt",        "cexp",    "clog",   "cpow",    "csin",      "ccos",
         "ctan"},
        base);
  };
  if (isBase(name) || name == "fegetround") return true;
  return (name.ends_with('f') || name.ends_with('l')) && isBase(name.substr(0, name.size() - 1));
}

// libgcc's arithmetic: an operation, then machine modes and perhaps a count of operands.
bool isArithmeticHelper(std::string_view name) {
  if (!name.starts_with("__")) return false;
  name.remove_prefix(2);
  if (name.ends_with('2') || name.ends_with('3')) name.remove_suffix(1);
  const auto dropMode = [&name] {
    const bool found = name.size() > 2 && contains({"si", "di", "ti", "hf", "bf", "sf", "df", "xf",
                                                    "tf", "sc", "dc", "xc", "tc"},
                                                   name.substr(name.size() - 2));
    if (found) name.remove_suffix(2);
    return found;
  };
  const auto isOperation = [&name] {
    return contains(
        {"add",      "sub",    "mul",   "div",  "mod",    "udiv",  "umod",   "neg",   "ashl",
         "ashr",     "lshr",   "cmp",   "ucmp", "clz",    "ctz",   "ffs",    "clrsb", "parity",
         "popcount", "bswap",  "powi",  "eq",   "ne",     "ge",    "gt",     "le",    "lt",
         "unord",    "extend", "trunc", "fix",  "fixuns", "float", "floatun"},
        name);
  };
  return dropMode() && (isOperation() || (dropMode() && isOperation()));
}

// The unwinder walks the fiber's machine stack, and writes only the exception's private words.
bool isUnwinder(std::string_view name) {
  return name.starts_with("_Unwind_") || name == "__gcc_personality_v0";
}

}  // namespace

bool isHarmless(std::string_view name) {
  return isIntegerFunction(name) || isCharacterFunction(name) || isMathFunction(name) ||
         isArithmeticHelper(name) || isUnwinder(name);
}

}  // namespace heddle::runtime
