heddle_runtime_layer(heddle_memory
  atomics.cpp baseline.cpp bounds.cpp declared.cpp footprint.cpp heap.cpp leaks.cpp locations.cpp
  plain.cpp races.cpp snapshots.cpp stacks.cpp unshared.cpp)
target_link_libraries(heddle_memory PUBLIC heddle_core)
