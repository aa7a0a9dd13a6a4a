#include "protocol/saved_failure.hpp"

#include <fmt/core.h>

#include <charconv>

#include "base/bytes.hpp"
#include "workers/saved_file.hpp"

namespace heddle::protocol {
namespace {

constexpr std::string_view kPrefix = "heddle-protocol-";
constexpr std::string_view kVersion = "1-";
constexpr std::string_view kSpace = " \t\r\n";

struct Sealed {
  std::string bytes;
  std::uint64_t hash = 0;
};

}  // namespace

std::string toWord(const SavedFailure& failure) {
  const std::string bytes = toBytes(failure);
  std::string word = fmt::format("{}{}", kPrefix, kVersion);
  for (const unsigned char byte : toBytes(Sealed{bytes, workers::hashOf(bytes)})) {
    word += fmt::format("{:02x}", byte);
  }
  return word;
}

SavedFailure fromWord(std::string_view word) try {
  word.remove_prefix(std::min(word.find_first_not_of(kSpace), word.size()));
  word = word.substr(0, word.find_last_not_of(kSpace) + 1);
  if (!word.starts_with(kPrefix)) throw std::invalid_argument("this is not a saved failure");
  word.remove_prefix(kPrefix.size());
  if (!word.starts_with(kVersion)) {
    throw std::invalid_argument("this failure was saved in a version that this Heddle cannot read");
  }
  std::string bytes;
  for (word.remove_prefix(kVersion.size()); word.size() >= 2; word.remove_prefix(2)) {
    unsigned char byte = 0;
    if (std::from_chars(word.begin(), word.begin() + 2, byte, 16).ptr != word.begin() + 2) break;
    bytes += static_cast<char>(byte);
  }
  const auto sealed = fromBytes<Sealed>(bytes);
  if (!word.empty() || sealed.hash != workers::hashOf(sealed.bytes)) throw MalformedBytes();
  return fromBytes<SavedFailure>(sealed.bytes);
} catch (const MalformedBytes&) {
  throw std::invalid_argument("this saved failure is damaged: it is cut short or altered");
}

}  // namespace heddle::protocol
