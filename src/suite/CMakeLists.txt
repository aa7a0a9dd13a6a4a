add_library(heddle_suite STATIC child.cpp console.cpp outcome.cpp records.cpp suite.cpp)
target_link_libraries(heddle_suite PUBLIC heddle_report PRIVATE nlohmann_json::nlohmann_json)
heddle_precompile(heddle_suite)
# It only waits for other processes.
target_compile_options(heddle_suite PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
