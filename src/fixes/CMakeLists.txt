add_library(heddle_fixes STATIC
  arguments.cpp calls.cpp order_sites.cpp order_evaluator.cpp patch.cpp relax.cpp spelling.cpp strengthen.cpp tokens.cpp
  candidate_run.cpp)
target_link_libraries(heddle_fixes PUBLIC heddle_suite heddle_workers)
heddle_precompile(heddle_fixes)
# The time goes in the candidate runs, which are other processes.
target_compile_options(heddle_fixes PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
