// What the runtime knows of the Rust test that is running, if one is.
#pragma once

namespace heddle::runtime {

[[nodiscard]] bool isInRustTest();

// Whether the test library would collect what `print!` and `eprint!` write.
[[nodiscard]] bool capturesOutput();

// Fails if the test had yet to panic.
void noteExitInTest();

}  // namespace heddle::runtime
