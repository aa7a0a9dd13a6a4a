heddle_runtime_layer(heddle_checker
  atomic_hooks.cpp attachments.cpp branching.cpp checker.cpp driver.cpp ending.cpp foreign_code.cpp
  imports.cpp launch.cpp native_program.cpp plain_run.cpp signals.cpp unchecked.cpp)
target_link_libraries(heddle_checker PUBLIC heddle_modes)

heddle_runtime_library(heddle_runtime entry.cpp)
heddle_optimise_together(heddle_runtime
  heddle_graph heddle_models heddle_explore heddle_core heddle_memory heddle_loops)
