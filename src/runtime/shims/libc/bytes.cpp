// The mem* functions. A _chk form only adds the size of its target, which the shadow knows better.
#include <cstring>
#include <cwchar>

#include "runtime/choices/address_watch.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/overlap.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

// Padding may be compared, but an object in which nothing has a value is more than padding.
void readForComparison(const void* address, std::size_t size) {
  const std::uint64_t all = size >= 64 ? UINT64_MAX : (std::uint64_t{1} << size) - 1;
  if ((readBytes(address, size) & all) == all && size > 1) useBytes(address, size);
}

template <typename Char>
Char* find(Char* begin, Char wanted, std::size_t count) {
  const std::size_t index = scanUntil(begin, count, [&](Char c) { return c == wanted; });
  return index == count ? nullptr : begin + index;
}

}  // namespace

HEDDLE_MODEL(void*, memmove)(void* to, const void* from, size_t size) {
  if (size != 0) copyBytes(to, from, size);
  return to;
}
HEDDLE_ALIAS(__memmove_chk, memmove);

HEDDLE_MODEL(void*, memcpy)(void* to, const void* from, size_t size) {
  requireDisjoint(to, from, size);
  return model_memmove(to, from, size);
}
HEDDLE_ALIAS(__memcpy_chk, memcpy);

HEDDLE_MODEL(void*, mempcpy)(char* to, const void* from, size_t size) {
  model_memcpy(to, from, size);
  return to + size;
}
HEDDLE_ALIAS(__mempcpy, mempcpy);
HEDDLE_ALIAS(__mempcpy_chk, mempcpy);

HEDDLE_MODEL(void, bcopy)(const void* from, void* to, size_t size) {
  model_memmove(to, from, size);
}

HEDDLE_MODEL(void*, memccpy)(char* to, char* from, int last, size_t size) {
  const char* found = find(from, static_cast<char>(last), size);
  void* end = model_mempcpy(to, from, found != nullptr ? found - from + 1 : size);
  return found != nullptr ? end : nullptr;
}

HEDDLE_MODEL(void*, memset)(void* to, int byte, size_t size) {
  if (size != 0) fillBytes(to, static_cast<std::uint8_t>(byte), size);
  return to;
}
HEDDLE_ALIAS(__memset_chk, memset);

HEDDLE_MODEL(void, bzero)(void* to, size_t size) { model_memset(to, 0, size); }
HEDDLE_ALIAS(explicit_bzero, bzero);
HEDDLE_ALIAS(__explicit_bzero_chk, bzero);

// It may read every byte, wherever the first difference is.
HEDDLE_MODEL(int, memcmp)(const void* left, const void* right, size_t size) {
  if (size == 0) return 0;
  readForComparison(left, size);
  readForComparison(right, size);
  noteComparison(left, right, size);
  return std::memcmp(left, right, size);
}
HEDDLE_ALIAS(bcmp, memcmp);
HEDDLE_ALIAS(__memcmpeq, memcmp);

HEDDLE_MODEL(void*, memchr)(char* begin, int byte, size_t size) {
  return find(begin, static_cast<char>(byte), size);
}

HEDDLE_MODEL(void*, rawmemchr)(char* begin, int byte) {
  return model_memchr(begin, byte, kNoLimit);
}

HEDDLE_MODEL(void*, memrchr)(char* begin, int byte, size_t size) {
  if (size == 0) return nullptr;
  readBytes(begin, size);
  auto* found = static_cast<char*>(memrchr(begin, byte, size));
  const char* first = found != nullptr ? found : begin;
  useBytes(first, begin + size - first);
  return found;
}

HEDDLE_MODEL(void*, memmem)(void* haystack, size_t size, const void* needle, size_t needleSize) {
  if (needleSize == 0) return haystack;
  if (size < needleSize) return nullptr;
  readForComparison(haystack, size);
  readForComparison(needle, needleSize);
  return memmem(haystack, size, needle, needleSize);
}

HEDDLE_MODEL(wchar_t*, wmemmove)(wchar_t* to, const wchar_t* from, size_t count) {
  model_memmove(to, from, bytesOf(count, sizeof(wchar_t)));
  return to;
}
HEDDLE_ALIAS(__wmemmove_chk, wmemmove);

HEDDLE_MODEL(wchar_t*, wmemcpy)(wchar_t* to, const wchar_t* from, size_t count) {
  model_memcpy(to, from, bytesOf(count, sizeof(wchar_t)));
  return to;
}
HEDDLE_ALIAS(__wmemcpy_chk, wmemcpy);

HEDDLE_MODEL(wchar_t*, wmemset)(wchar_t* to, wchar_t value, size_t count) {
  if (count != 0) willWrite(to, bytesOf(count, sizeof(wchar_t)));
  return std::wmemset(to, value, count);
}
HEDDLE_ALIAS(__wmemset_chk, wmemset);

HEDDLE_MODEL(int, wmemcmp)(const wchar_t* left, const wchar_t* right, size_t count) {
  if (count == 0) return 0;
  useBytes(left, bytesOf(count, sizeof(wchar_t)));
  useBytes(right, bytesOf(count, sizeof(wchar_t)));
  return std::wmemcmp(left, right, count);
}

HEDDLE_MODEL(wchar_t*, wmemchr)(wchar_t* begin, wchar_t wanted, size_t count) {
  return find(begin, wanted, count);
}

}  // namespace heddle::runtime
