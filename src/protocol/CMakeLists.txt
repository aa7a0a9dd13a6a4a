add_library(heddle_messages STATIC
  behaviour.cpp behaviour_port.cpp chart.cpp encoding.cpp explore.cpp failure_list.cpp findings.cpp
  graph.cpp machine.cpp monitors.cpp observers.cpp problem.cpp render.cpp sampler.cpp
  saved_failure.cpp search.cpp search_endings.cpp search_steps.cpp snapshot.cpp
  threaded_search.cpp trace.cpp)
target_include_directories(heddle_messages PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(heddle_messages PUBLIC heddle_workers PRIVATE nlohmann_json::nlohmann_json)
heddle_precompile(heddle_messages)
set_property(SOURCE trace.cpp PROPERTY COMPILE_DEFINITIONS HEDDLE_VERSION="${PROJECT_VERSION}")
# It is slow to optimise, and only small searches can be traced.
set_source_files_properties(trace.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1> SKIP_PRECOMPILE_HEADERS ON)
