// The cache key of a whole build: all that it depends on besides the files that its compilers look
// at.
#pragma once

#include "compile/inputs.hpp"
#include "compile/request.hpp"

namespace heddle::compile {

// The flags, with whatever else steers a compiler: the working folder and the environment.
[[nodiscard]] std::string identityOf(const std::vector<std::string>& flags);

// Heddle's executable, which holds clang and lld, and the files that every program is linked with.
void addHeddleItself(Inputs& inputs);

// Nothing if the build is not to be cached, or has inputs that cannot be tracked.
[[nodiscard]] std::optional<TrackedEntry> cacheEntryFor(const BuildRequest& request);

}  // namespace heddle::compile
