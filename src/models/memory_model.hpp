// The memory models that a search can use, and their names.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace heddle {

enum class MemoryModel : std::uint8_t { Rc11, Ra, Tso, Sc };

// As on the command line: rc11, ra, tso, sc.
[[nodiscard]] std::string_view nameOf(MemoryModel model);
[[nodiscard]] std::optional<MemoryModel> parseMemoryModel(std::string_view name);

}  // namespace heddle
