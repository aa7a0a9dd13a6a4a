# The layers of src/, in the order of src/layers.txt.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/layers.txt)
file(STRINGS ${PROJECT_SOURCE_DIR}/src/layers.txt HEDDLE_LAYERS REGEX "^[^#]")

# Layers are added lowest first, so a library of Heddle's that does not exist yet is of a later one.
function(heddle_add_layer layer)
  add_subdirectory(src/${layer})
  get_directory_property(targets DIRECTORY src/${layer} BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(libraries ${target} LINK_LIBRARIES)
    list(FILTER libraries INCLUDE REGEX "^heddle_")
    foreach(library IN LISTS libraries)
      if(NOT TARGET ${library})
        message(FATAL_ERROR "${target} links ${library}, which is in no earlier layer")
      endif()
    endforeach()
  endforeach()
endfunction()

# Parsing these headers takes about half the time of a typical file. Further ones may follow `target`.
function(heddle_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <chrono> <filesystem> <functional> <memory> <optional> <ranges> <span>
    <string> <unordered_map> <vector> <fmt/format.h> ${ARGN})
endfunction()
