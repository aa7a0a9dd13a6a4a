// Finds the arrows that the HTML page draws between the steps of an execution.
#pragma once

#include <map>
#include <vector>

#include "diagnostics/timeline.hpp"
#include "report/picture.hpp"

namespace heddle::runtime {

// For the steps that a picture has, their indices in it.
using Places = std::map<StepIndex, std::uint32_t>;

[[nodiscard]] std::vector<report::Picture::Edge> findEdges(const DiagnosticContext& context,
                                                           const Timeline& timeline,
                                                           const Places& places);

}  // namespace heddle::runtime
