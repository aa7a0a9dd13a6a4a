heddle_runtime_layer(heddle_loops
  counters.cpp gaps.cpp iteration.cpp limits.cpp loops.cpp periods.cpp try_locks.cpp ways_out.cpp)
target_link_libraries(heddle_loops PUBLIC heddle_os)
