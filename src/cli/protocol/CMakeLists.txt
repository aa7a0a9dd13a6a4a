find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

# What users link: one archive with all that it needs, so that their programs need only the standard
# library.
set(parts heddle_messages heddle_workers heddle_report heddle_page heddle_options heddle_explore
  heddle_models heddle_graph heddle_base)
add_library(heddle_protocol STATIC arguments.cpp check.cpp main.cpp watchdog.cpp ../options.cpp)
foreach(part IN LISTS parts)
  target_sources(heddle_protocol PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
set_target_properties(heddle_protocol PROPERTIES
  OUTPUT_NAME heddle-protocol ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(heddle_protocol PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(heddle_protocol PRIVATE CLI11::CLI11 fmt::fmt)
target_compile_options(heddle_protocol PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
# A user's program may hold another version of CLI11.
target_compile_definitions(heddle_protocol PRIVATE CLI=heddle_cli11)
add_dependencies(heddle heddle_protocol)

set(flags -pthread -ldl)
# heddle_report holds all of fmt's compiled part only for this version.
if(HEDDLE_SANITIZE OR NOT fmt_VERSION MATCHES "^9\\.")
  list(APPEND flags -lfmt)
endif()
if(HEDDLE_SANITIZE)
  # The sanitizer's library calls dlopen on the program's behalf, so RPATH counts but not RUNPATH.
  list(APPEND flags -fsanitize=address,undefined -Wl,--disable-new-dtags)
endif()
# The tests use the headers among the sources, so they find MPI's plug-in by the run path.
target_link_libraries(heddle_protocol INTERFACE ${flags} -Wl,-rpath,${PROJECT_BINARY_DIR}/lib)

# Each file finds the tree from its own place, so that an installed one can be moved.
include(CMakePackageConfigHelpers)
list(JOIN flags " " spaced_flags)
function(heddle_describe_package folder pc_to_root config_to_root)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/heddle.pc.in ${folder}/heddle.pc @ONLY)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/HeddleConfig.cmake.in ${folder}/HeddleConfig.cmake
    @ONLY)
  write_basic_package_version_file(${folder}/HeddleConfigVersion.cmake
    COMPATIBILITY SameMinorVersion)
endfunction()
heddle_describe_package(${PROJECT_BINARY_DIR} "" "")
heddle_describe_package(${PROJECT_BINARY_DIR}/installed /../.. /../../..)
