// The library builds the classic locale at its first use. If that were in a thread, the search
// would try each thread as the first, and every later use would be an event.
#pragma once

// Weak, so that a program without streams links no locale, and hidden, so that it loads none.
[[gnu::weak, gnu::visibility("hidden")]] const void* classicLocale() asm("_ZNSt6locale7classicEv");

[[gnu::constructor]] static void buildClassicLocale() {
  // A direct call could not reach address 0 from where the executable is linked.
  auto* volatile function = classicLocale;
  if (function != nullptr) function();
}
