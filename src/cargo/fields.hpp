// Lists of strings as they pass between the processes of one build. Each field is its length, a
// colon, its bytes and a line break, since paths and variables may hold any bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>
#include "base/files.hpp"

namespace heddle::cargo {

using Fields = std::vector<std::string>;

[[nodiscard]] std::string encode(const Fields& fields);
// Nothing if the text is not in that form.
[[nodiscard]] std::optional<Fields> decode(std::string_view text);

}  // namespace heddle::cargo
