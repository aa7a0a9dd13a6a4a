target_sources(heddle_runtime PRIVATE
  address_watch.cpp footprint.cpp inputs.cpp reuse.cpp streaks.cpp wake_ups.cpp)
