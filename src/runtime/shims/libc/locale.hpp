// Locales. A program may use only the "C" locale.
#pragma once

namespace heddle::runtime {

// Declares that a function depends on the locale, which `setlocale` changes without a lock.
void useLocale();

}  // namespace heddle::runtime
