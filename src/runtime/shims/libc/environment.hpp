// The program's environment.
#pragma once

// What the program knows as `environ`. A change puts a new array there, so saving the pointer saves
// the environment. The process's own stays as it was.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] char** model_environ;
