add_library(heddle_diagnostics STATIC
  causes.cpp context.cpp edges.cpp findings.cpp function_names.cpp hangs.cpp histories.cpp
  memory_findings.cpp names.cpp narration.cpp owners.cpp picture.cpp reporter.cpp symbolizer.cpp
  synchronisation.cpp timeline.cpp violations.cpp)
target_link_libraries(heddle_diagnostics PUBLIC heddle_analyses heddle_explore heddle_report)
heddle_precompile(heddle_diagnostics)
