#include "runtime/choices/inputs.hpp"

#include "runtime/core/shared_state.hpp"

namespace heddle::runtime {

namespace {

const Note<std::uint32_t> askedFor("inputs", mergeBits<std::uint32_t>);

}  // namespace

void askFor(Input input) { *askedFor |= 1U << static_cast<unsigned>(input); }

bool isAskedFor(Input input) { return (*askedFor >> static_cast<unsigned>(input) & 1) != 0; }

bool hasFirstInputs() {
  const InputSettings& inputs = machine.settings.inputs;
  return inputs.seed == 0 && inputs.processors == InputSettings{}.processors &&
         !inputs.reusesAtOnce;
}

}  // namespace heddle::runtime
