cmake_minimum_required(VERSION 3.25)
project(Heddle VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # When optimising, GCC 12 raises these falsely inside std::string and fmt.
  add_compile_options(-Wno-restrict -Wno-stringop-overflow)
endif()
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-march=x86-64-v2)  # vector clocks need an unsigned maximum
endif()
include_directories(src)

find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)

option(HEDDLE_SANITIZE "Build with the address and undefined-behaviour sanitizers (needs GCC)" OFF)
option(HEDDLE_TESTS "Build the tests" ON)
option(HEDDLE_FUZZ "Build for libFuzzer (needs clang); only the fuzzers then link" OFF)
if(HEDDLE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

function(heddle_sanitize kind)
  if(HEDDLE_SANITIZE)
    add_compile_options(-fsanitize=${kind} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_compile_options(-UNDEBUG)  # for HEDDLE_DCHECK
    add_link_options(-fsanitize=${kind})
  endif()
endfunction()

# The layers before `litmus` end up in libheddle-runtime.so. It switches stacks and is loaded into
# executables that are not sanitised, so it cannot have the address sanitizer.
heddle_sanitize(undefined)
include(cmake/Layers.cmake)
include(cmake/Runtime.cmake)
foreach(layer IN LISTS HEDDLE_LAYERS)
  if(layer STREQUAL "litmus")
    heddle_sanitize(address)
  endif()
  heddle_add_layer(${layer})
endforeach()

# `heddle` finds lib/ and include/ beside its own bin/.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/*)
foreach(header IN LISTS headers)
  configure_file(${header} ${header} COPYONLY)
endforeach()

file(GLOB_RECURSE crate CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} rust/heddle/src/*.rs)
foreach(name IN LISTS crate ITEMS rust/heddle/Cargo.toml)
  configure_file(${name} share/heddle/${name} COPYONLY)
endforeach()
include(cmake/Install.cmake)

if(HEDDLE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
