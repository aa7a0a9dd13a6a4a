heddle_runtime_layer(heddle_choices
  address_watch.cpp inputs.cpp library_choices.cpp reuse.cpp wake_ups.cpp)
target_link_libraries(heddle_choices PUBLIC heddle_reductions)
