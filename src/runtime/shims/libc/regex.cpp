// POSIX regular expressions. The program's regex_t holds only the pattern and its flags, in the
// program's own heap, so that no state of glibc's depends on a run.
#include <regex.h>

#include <array>
#include <map>
#include <string>

#include "runtime/memory/heap.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/heap.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

struct Handle {
  char* pattern;
  int flags;
};
static_assert(sizeof(Handle) <= offsetof(regex_t, re_nsub));

struct Compiled {
  regex_t regex{};
  int error = 0;
};

const CheckState<std::map<std::pair<std::string, int>, Compiled>> patterns;

const Compiled& compiled(std::string_view pattern, int flags) {
  const auto [entry, isNew] = patterns->try_emplace({std::string(pattern), flags});
  if (isNew) entry->second.error = regcomp(&entry->second.regex, entry->first.first.c_str(), flags);
  return entry->second;
}

}  // namespace

HEDDLE_MODEL(int, regcomp)(regex_t* regex, const char* pattern, int flags) {
  const std::string_view text = useText(pattern);
  const Compiled& result = compiled(text, flags);
  if (result.error != 0) return result.error;
  store(reinterpret_cast<Handle*>(regex), {copyToHeap(text), flags});
  store(&regex->re_nsub, result.regex.re_nsub);
  return 0;
}

HEDDLE_MODEL(int, regexec)(const regex_t* regex, const char* text, size_t count,
                           regmatch_t* matches, int flags) {
  if ((flags & REG_STARTEND) != 0) unsupported("a call to `regexec` with REG_STARTEND");
  const Handle handle = load(reinterpret_cast<const Handle*>(regex));
  if ((handle.flags & REG_NOSUB) != 0) count = 0;
  useText(text);
  willWrite(matches, bytesOf(count, sizeof *matches));
  return regexec(&compiled(useText(handle.pattern), handle.flags).regex, text, count, matches,
                 flags);
}

HEDDLE_MODEL(void, regfree)(regex_t* regex) {
  auto* handle = reinterpret_cast<Handle*>(regex);
  release(load(handle).pattern);
  store(handle, {});
}

HEDDLE_MODEL(size_t, regerror)(int error, const regex_t* /*regex*/, char* to, size_t capacity) {
  std::array<char, 128> text{};
  const size_t size = regerror(error, nullptr, text.data(), text.size());
  storeText(to, text.data(), capacity);
  return size;
}

}  // namespace heddle::runtime
