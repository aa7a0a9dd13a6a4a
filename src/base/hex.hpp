// Bytes as hexadecimal text, for places that take only text, such as the environment.
#pragma once

#include <string>
#include <string_view>

namespace heddle {

// Two lower-case digits for each byte.
[[nodiscard]] std::string toHex(std::string_view bytes);
// Accepts either case. Throws MalformedBytes.
[[nodiscard]] std::string fromHex(std::string_view text);

}  // namespace heddle
