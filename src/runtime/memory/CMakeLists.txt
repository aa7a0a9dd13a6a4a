heddle_runtime_layer(heddle_memory
  accesses.cpp atomic_objects.cpp atomics.cpp baseline.cpp blocks.cpp bounds.cpp declared.cpp
  footprint.cpp heap.cpp leaks.cpp locations.cpp plain.cpp races.cpp snapshots.cpp stack_use.cpp
  unshared.cpp)
target_link_libraries(heddle_memory PUBLIC heddle_core)
