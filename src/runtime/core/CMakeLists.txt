set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 REQUIRED COMPONENTS context GLOBAL)

heddle_runtime_layer(heddle_core
  call_sites.cpp debugger.cpp faults.cpp image.cpp layout.cpp scheduler.cpp shared_state.cpp
  state.cpp tracing.cpp)
target_link_libraries(heddle_core PUBLIC heddle_fixes heddle_analyses heddle_workers Boost::context ${CMAKE_DL_LIBS})
