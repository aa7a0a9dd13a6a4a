heddle_runtime_layer(heddle_time
  arithmetic.cpp cycles.cpp decisions.cpp history.cpp hooks.cpp solver.cpp stalls.cpp stamps.cpp
  terms.cpp timeline.cpp verdicts.cpp watchdogs.cpp)
target_link_libraries(heddle_time PUBLIC heddle_choices)

# isl is loaded on demand, by the name of the release whose headers are used.
find_library(ISL_LIBRARY isl REQUIRED)
file(REAL_PATH ${ISL_LIBRARY} isl_file)
string(REGEX MATCH "libisl\\.so\\.[0-9]+" isl_soname ${isl_file})
set_source_files_properties(solver.cpp PROPERTIES
  COMPILE_DEFINITIONS HEDDLE_ISL_SONAME="${isl_soname}" SKIP_PRECOMPILE_HEADERS ON)
