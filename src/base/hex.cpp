#include "base/hex.hpp"

#include <boost/algorithm/hex.hpp>

#include "base/bytes.hpp"

namespace heddle {

std::string toHex(std::string_view bytes) {
  return boost::algorithm::hex_lower(std::string(bytes));
}

std::string fromHex(std::string_view text) try {
  return boost::algorithm::unhex(std::string(text));
} catch (const boost::algorithm::hex_decode_error&) {
  throw MalformedBytes();
}

}  // namespace heddle
