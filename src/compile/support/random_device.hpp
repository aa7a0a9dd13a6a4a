// std::random_device, which draws from the model of `getrandom` and never from the processor.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)

using Size = __SIZE_TYPE__;

extern "C" long getrandom(void* buffer, Size size, unsigned flags);

namespace std {

[[noreturn]] void __throw_runtime_error(const char* what);

template <typename Character>
struct char_traits;
template <typename Element>
class allocator;

inline namespace __cxx11 {
template <typename Character, typename Traits, typename Allocator>
struct basic_string {
  const Character* text;
  Size size;
};
using string = basic_string<char, char_traits<char>, allocator<char>>;
}  // namespace __cxx11

// The members that end in `pretr1` are for targets without a source of entropy.
class random_device {
  void _M_init(const char* token, Size size);
  void _M_init(const string& token);
  void _M_init_pretr1(const string& token);
  void _M_fini();
  unsigned _M_getval();
  unsigned _M_getval_pretr1();
  [[nodiscard]] double _M_getentropy() const noexcept;
};

void random_device::_M_init(const char* token, Size size) {
  static constexpr const char* kSources[] = {"default",    "/dev/urandom", "/dev/random", "hw",
                                             "hardware",   "rdseed",       "rdrand",      "rdrnd",
                                             "getentropy", "arc4random"};
  for (const char* source : kSources) {
    if (__builtin_strlen(source) == size && __builtin_memcmp(source, token, size) == 0) return;
  }
  __throw_runtime_error("random_device::random_device(const std::string&): unsupported token");
}

void random_device::_M_init(const string& token) { _M_init(token.text, token.size); }
void random_device::_M_init_pretr1(const string& token) { _M_init(token); }
void random_device::_M_fini() {}

unsigned random_device::_M_getval() {
  unsigned value = 0;
  getrandom(&value, sizeof value, 0);
  return value;
}

unsigned random_device::_M_getval_pretr1() { return _M_getval(); }
double random_device::_M_getentropy() const noexcept { return 8 * sizeof(unsigned); }

}  // namespace std

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
