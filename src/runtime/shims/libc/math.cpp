// The functions of libm that set errno or write through a pointer. The others are harmless.
#include <math.h>  // NOLINT(modernize-deprecated-headers): the GNU extensions too

#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/native.hpp"
#include "runtime/shims/libc/text.hpp"

// Defines a model in each of the three precisions.
#define HEDDLE_PRECISIONS(DEFINE, name) \
  DEFINE(float, name##f)                \
  DEFINE(double, name)                  \
  DEFINE(long double, name##l)

// NOLINTBEGIN(bugprone-macro-parentheses): `Real` is a type
#define HEDDLE_UNARY(Real, name) \
  HEDDLE_MODEL(Real, name)(Real x) { return callWithErrno<Real(Real)>(::name, x); }

#define HEDDLE_GAMMA(Real, name)                 \
  HEDDLE_MODEL(Real, name)(Real x) {             \
    store(signOfGamma.get(), 0);                 \
    return callWithErrno<Real(Real)>(::name, x); \
  }

#define HEDDLE_BINARY(Real, name) \
  HEDDLE_MODEL(Real, name)(Real x, Real y) { return callWithErrno<Real(Real, Real)>(::name, x, y); }

#define HEDDLE_SCALE(Real, name) \
  HEDDLE_MODEL(Real, name)(Real x, int n) { return callWithErrno<Real(Real, int)>(::name, x, n); }

#define HEDDLE_EXPONENT(Real, name) \
  HEDDLE_MODEL(int, name)(Real x) { return callWithErrno<int(Real)>(::name, x); }

#define HEDDLE_SPLIT_INTEGER(Real, name) \
  HEDDLE_MODEL(Real, name)(Real x, int* part) { return split<Real, int>(::name, x, part); }

#define HEDDLE_SPLIT_REAL(Real, name) \
  HEDDLE_MODEL(Real, name)(Real x, Real * part) { return split<Real, Real>(::name, x, part); }

#define HEDDLE_REMQUO(Real, name)                           \
  HEDDLE_MODEL(Real, name)(Real x, Real y, int* quotient) { \
    willWrite(quotient, sizeof *quotient);                  \
    return ::name(x, y, quotient);                          \
  }

#define HEDDLE_SINCOS(Real, name)                                \
  HEDDLE_MODEL(void, name)(Real x, Real * sine, Real * cosine) { \
    willWrite(sine, sizeof *sine);                               \
    willWrite(cosine, sizeof *cosine);                           \
    ::name(x, sine, cosine);                                     \
  }

#define HEDDLE_NAN(Real, name) \
  HEDDLE_MODEL(Real, name)(const char* tag) { return ::name(usedText(tag)); }
// NOLINTEND(bugprone-macro-parentheses)

namespace heddle::runtime {
namespace {

// Stands for glibc's variable in the search for races.
const HiddenVariable<int> signOfGamma("signgam");

template <typename Real, typename Part>
Real split(Real (*native)(Real, Part*), Real x, Part* result) {
  Part part{};
  const Real value = callWithErrno(native, x, &part);
  store(result, part);
  return value;
}

}  // namespace

HEDDLE_PRECISIONS(HEDDLE_UNARY, acos)
HEDDLE_PRECISIONS(HEDDLE_UNARY, acosh)
HEDDLE_PRECISIONS(HEDDLE_UNARY, asin)
HEDDLE_PRECISIONS(HEDDLE_UNARY, atanh)
HEDDLE_PRECISIONS(HEDDLE_UNARY, cos)
HEDDLE_PRECISIONS(HEDDLE_UNARY, cosh)
HEDDLE_PRECISIONS(HEDDLE_UNARY, erfc)
HEDDLE_PRECISIONS(HEDDLE_UNARY, exp)
HEDDLE_PRECISIONS(HEDDLE_UNARY, exp10)
HEDDLE_PRECISIONS(HEDDLE_UNARY, exp2)
HEDDLE_PRECISIONS(HEDDLE_UNARY, expm1)
HEDDLE_PRECISIONS(HEDDLE_GAMMA, lgamma)
HEDDLE_PRECISIONS(HEDDLE_UNARY, log)
HEDDLE_PRECISIONS(HEDDLE_UNARY, log10)
HEDDLE_PRECISIONS(HEDDLE_UNARY, log1p)
HEDDLE_PRECISIONS(HEDDLE_UNARY, log2)
HEDDLE_PRECISIONS(HEDDLE_UNARY, sin)
HEDDLE_PRECISIONS(HEDDLE_UNARY, sinh)
HEDDLE_PRECISIONS(HEDDLE_UNARY, sqrt)
HEDDLE_PRECISIONS(HEDDLE_UNARY, tan)
HEDDLE_PRECISIONS(HEDDLE_UNARY, tgamma)
HEDDLE_PRECISIONS(HEDDLE_BINARY, atan2)
HEDDLE_PRECISIONS(HEDDLE_BINARY, fdim)
HEDDLE_PRECISIONS(HEDDLE_BINARY, fmod)
HEDDLE_PRECISIONS(HEDDLE_BINARY, hypot)
HEDDLE_PRECISIONS(HEDDLE_BINARY, nextafter)
HEDDLE_PRECISIONS(HEDDLE_BINARY, pow)
HEDDLE_PRECISIONS(HEDDLE_BINARY, remainder)
HEDDLE_PRECISIONS(HEDDLE_SCALE, ldexp)
HEDDLE_PRECISIONS(HEDDLE_SCALE, scalbn)
HEDDLE_PRECISIONS(HEDDLE_EXPONENT, ilogb)
HEDDLE_PRECISIONS(HEDDLE_SPLIT_INTEGER, frexp)
HEDDLE_PRECISIONS(HEDDLE_SPLIT_REAL, modf)
HEDDLE_PRECISIONS(HEDDLE_REMQUO, remquo)
HEDDLE_PRECISIONS(HEDDLE_SINCOS, sincos)
HEDDLE_PRECISIONS(HEDDLE_NAN, nan)
HEDDLE_SPLIT_INTEGER(float, lgammaf_r)
HEDDLE_SPLIT_INTEGER(double, lgamma_r)
HEDDLE_SPLIT_INTEGER(long double, lgammal_r)

}  // namespace heddle::runtime
