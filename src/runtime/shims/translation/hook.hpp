// Serves the requests of translated code, as requests.hpp describes.
#pragma once

#include "runtime/shims/translation/requests.hpp"

namespace heddle::runtime::translation {

[[nodiscard]] Address hookEntry();

}  // namespace heddle::runtime::translation
