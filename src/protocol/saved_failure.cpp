#include "protocol/saved_failure.hpp"

#include <fmt/core.h>

#include "base/bytes.hpp"
#include "base/hash.hpp"
#include "base/hex.hpp"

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
  return fmt::format("{}{}{}", kPrefix, kVersion, toHex(toBytes(Sealed{bytes, hashOf(bytes)})));
}

SavedFailure fromWord(std::string_view word) try {
  word.remove_prefix(std::min(word.find_first_not_of(kSpace), word.size()));
  word = word.substr(0, word.find_last_not_of(kSpace) + 1);
  if (!word.starts_with(kPrefix)) throw std::invalid_argument("this is not a saved failure");
  word.remove_prefix(kPrefix.size());
  if (!word.starts_with(kVersion)) {
    throw std::invalid_argument("this failure was saved in a version that this Heddle cannot read");
  }
  const auto sealed = fromBytes<Sealed>(fromHex(word.substr(kVersion.size())));
  if (sealed.hash != hashOf(sealed.bytes)) throw MalformedBytes();
  return fromBytes<SavedFailure>(sealed.bytes);
} catch (const MalformedBytes&) {
  throw std::invalid_argument("this saved failure is damaged: it is cut short or altered");
}

}  // namespace heddle::protocol
