add_library(heddle_cargo STATIC
  build.cpp
  executables.cpp
  fields.cpp
  linker_tool.cpp
  loom.cpp
  recipe.cpp
  rustc_tool.cpp
  target_folder.cpp
  test_list.cpp
  tools.cpp)
target_link_libraries(heddle_cargo
  PUBLIC heddle_suite
  PRIVATE heddle_compile heddle_workers nlohmann_json::nlohmann_json)
heddle_precompile(heddle_cargo)
# It only waits for other processes.
target_compile_options(heddle_cargo PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

# The stand-in for loom is compiled with each suite.
file(GLOB_RECURSE loom_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/rust
  ${PROJECT_SOURCE_DIR}/rust/loom/src/*.rs)
foreach(name IN LISTS loom_files ITEMS loom/Cargo.toml)
  configure_file(${PROJECT_SOURCE_DIR}/rust/${name} ${PROJECT_BINARY_DIR}/lib/heddle/${name} COPYONLY)
endforeach()
