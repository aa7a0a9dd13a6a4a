// What `heddle robust` is asked about a TPL program.
#pragma once

#include <cstdint>

namespace heddle::tpl {

enum class Model : std::uint8_t { Sc, Ra, Rc20 };

// Against what a program is to be robust, and in which sense.
struct Question {
  Model model = Model::Rc20;
  bool isObservational = false;
};

}  // namespace heddle::tpl
