// Hashes that are the same in every build and on every machine, so that files may store them.
#pragma once

#include <cstdint>
#include <string_view>

namespace heddle {

// XXH3. Pass one hash as the seed of the next to cover several strings.
[[nodiscard]] std::uint64_t hashOf(std::string_view bytes, std::uint64_t seed = 0);

}  // namespace heddle
