// The environment and the command line.

#include <fmt/format.h>
#include <getopt.h>

#include <cstdlib>
#include <cstring>
#include <span>
#include <vector>

#include "base/hash.hpp"
#include "runtime/core/shared_state.hpp"
#include "runtime/shims/libc/hidden_state.hpp"
#include "runtime/shims/libc/text.hpp"

namespace heddle::runtime {
namespace {

const OrderedUse environmentUse("a change to the environment while another thread may use it");

// The real variables that the program has read. All parts of one search must see the same.
struct Reading {
  std::string name;
  std::uint64_t hash;  // since the value may be a secret
};
void requireSameReadings(std::vector<Reading>& own, std::vector<Reading>&& others);
const Premise<std::vector<Reading>> readings("environment", requireSameReadings);

std::uint64_t hashOfVariable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  return value != nullptr ? hashOf(value) : 0;
}

void noteReading(std::string_view name) {
  if (std::ranges::count(*readings, name, &Reading::name) != 0) return;
  readings->push_back({std::string(name), hashOfVariable(std::string(name))});
}

void requireSameReadings(std::vector<Reading>& /*own*/, std::vector<Reading>&& others) {
  for (const Reading& reading : others) {
    if (hashOfVariable(reading.name) != reading.hash) {
      throw std::runtime_error("the program reads the environment variable `" + reading.name +
                               "`, which had another value where this search began");
    }
    noteReading(reading.name);
  }
}

std::span<char*> entries() {
  std::size_t count = 0;
  while (model_environ != nullptr && model_environ[count] != nullptr) count++;
  return {model_environ, count};
}

bool defines(const char* entry, std::string_view name) {
  if (isChecked(addressOf(entry))) useText(entry, name.size() + 1);  // `putenv` keeps no copy
  return std::strncmp(entry, name.data(), name.size()) == 0 && entry[name.size()] == '=';
}

// As in glibc, it is never freed and is no leak.
template <typename T>
T* keep(std::size_t count) {
  return static_cast<T*>(
      allocate(count * sizeof(T), abi::kGranule, Contents::Zero, Region::Storage::Global));
}

// A null entry removes the variable.
void change(std::string_view name, char* entry) {
  environmentUse.write();
  const std::span<char*> old = entries();
  char** const changed = keep<char*>(old.size() + 2);
  const auto isOld = [&](const char* each) { return defines(each, name); };
  *std::ranges::remove_copy_if(old, changed, isOld).out = entry;
  model_environ = changed;
}

bool isValidName(const char* name) {
  if (name == nullptr) return false;
  const std::string_view text = useText(name);
  return !text.empty() && text.find('=') == std::string_view::npos;
}

}  // namespace

HEDDLE_MODEL(char*, getenv)(const char* name) {
  const std::string_view wanted = useText(name);
  environmentUse.read();
  const std::span<char*> all = entries();
  const auto found = std::ranges::find_if(all, [&](char* each) { return defines(each, wanted); });
  char* const value = found != all.end() ? *found + wanted.size() + 1 : nullptr;
  if (isChecked(addressOf(value))) return value;  // the program has set it
  // These make Rust's std open the executable's debug information. Reports have stacks anyway.
  if (wanted == "RUST_BACKTRACE" || wanted == "RUST_LIB_BACKTRACE") return nullptr;
  noteReading(wanted);
  return value;
}
HEDDLE_ALIAS(secure_getenv, getenv);

HEDDLE_MODEL(int, setenv)(const char* name, const char* value, int overwrite) {
  if (!isValidName(name)) return failWithErrno(EINVAL);
  if (overwrite == 0 && model_getenv(name) != nullptr) return 0;
  const std::string_view text = useText(value);
  char* const entry = keep<char>(std::strlen(name) + text.size() + 2);
  fmt::format_to(entry, "{}={}", name, text);
  change(name, entry);
  return 0;
}

HEDDLE_MODEL(int, unsetenv)(const char* name) {
  if (!isValidName(name)) return failWithErrno(EINVAL);
  change(name, nullptr);
  return 0;
}

HEDDLE_MODEL(int, putenv)(char* entry) {
  const std::string_view text = useText(entry);
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) return model_unsetenv(entry);
  change(text.substr(0, equals), entry);
  return 0;
}

HEDDLE_MODEL(int, clearenv)() {
  environmentUse.write();
  model_environ = nullptr;
  return 0;
}

// These change libc's variables, which no reset restores. So they may do so only in start-up.
HEDDLE_MODEL(int, getopt_long)(int count, char** arguments, const char* letters,
                               const option* options, int* index) {
  if (count <= 1) return -1;
  if (machine.concurrent) unsupported("a call to `getopt` once a thread has been started");
  noteChange();
  int found = -1;
  const int result = getopt_long(count, arguments, usedText(letters), options, &found);
  if (found >= 0 && index != nullptr) store(index, found);
  if (found >= 0 && options[found].flag != nullptr) store(options[found].flag, options[found].val);
  return result;
}
HEDDLE_MODEL(int, getopt)(int count, char** arguments, const char* letters) {
  return model_getopt_long(count, arguments, letters, nullptr, nullptr);
}
HEDDLE_ALIAS(__posix_getopt, getopt);

}  // namespace heddle::runtime
