#include "compile/libraries/rust_debug_info.hpp"

namespace heddle::compile {

using namespace llvm;

bool isLibraryFunction(const Function& function, StringRef folder, ArrayRef<StringRef> names) {
  const DISubprogram* source = function.getSubprogram();
  return source != nullptr && is_contained(names, source->getName().split('<').first) &&
         source->getFilename().contains(folder);
}

StringRef droppedTypeOf(const Function& function) {
  if (!isLibraryFunction(function, "library/core/src/ptr/", {"drop_in_place", "drop_glue"}))
    return "";
  return function.getSubprogram()->getName().split('<').second;
}

bool isInRustLibrary(const DIScope& scope) {
  const StringRef file = scope.getFilename();
  return file.contains("library/core/src/") || file.contains("library/alloc/src/") ||
         file.contains("library/std/src/");
}

}  // namespace heddle::compile
