// `heddle robust FILE.tpl`.
#pragma once

#include "options/settings.hpp"
#include "report/result.hpp"
#include "tpl/question.hpp"
#include "tpl/source.hpp"

namespace heddle::tpl {

// For any model but TSO.
[[nodiscard]] Question questionOf(const Settings& settings);

// `mostMiB` is as in Limits.
[[nodiscard]] report::Result checkRobustness(const Source& source, const std::string& file,
                                             const Settings& settings, std::uint64_t mostMiB = 0);

}  // namespace heddle::tpl
