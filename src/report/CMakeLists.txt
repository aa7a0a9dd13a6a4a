add_subdirectory(page)

add_library(heddle_report STATIC
  chart_text.cpp declarations.cpp document.cpp dot.cpp execution_record.cpp fix_text.cpp html.cpp
  input_file.cpp json.cpp json_reader.cpp junit.cpp listing.cpp print.cpp sarif.cpp
  snippet.cpp source.cpp trace_table.cpp history_table.cpp terminal.cpp text.cpp
  verdict.cpp)
target_link_libraries(heddle_report
  PUBLIC heddle_options fmt::fmt
  PRIVATE heddle_page nlohmann_json::nlohmann_json)
heddle_precompile(heddle_report <nlohmann/json.hpp>)
set_property(SOURCE sarif.cpp PROPERTY COMPILE_DEFINITIONS HEDDLE_VERSION="${PROJECT_VERSION}")
# They run once, and are slow to optimise.
set_source_files_properties(html.cpp sarif.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1> SKIP_PRECOMPILE_HEADERS ON)

configure_file(${PROJECT_SOURCE_DIR}/docs/result.schema.json
  ${PROJECT_BINARY_DIR}/share/heddle/result.schema.json COPYONLY)

# For a faster start.
if(NOT HEDDLE_SANITIZE)
  target_sources(heddle_report PRIVATE fmt_library.cpp)
  set_source_files_properties(fmt_library.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
  target_link_options(heddle_report INTERFACE -static-libstdc++ LINKER:--as-needed)
endif()
