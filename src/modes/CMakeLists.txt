heddle_runtime_layer(heddle_modes
  fixes/fix.cpp fixes/overrides.cpp google_test/google_test.cpp google_test/mock_lock.cpp
  inputs/other_inputs.cpp lin/adapter.cpp lin/client_run.cpp lin/emit.cpp lin/explanations.cpp
  lin/judge.cpp lin/own_operations.cpp lin/reference.cpp lin/verdicts.cpp loom/branches.cpp
  loom/carried.cpp loom/model.cpp loom/model_checker.cpp loom/observer.cpp replay/checkpoints.cpp
  robustness/read_uses.cpp robustness/robustness.cpp)
target_link_libraries(heddle_modes PUBLIC heddle_shims heddle_diagnostics)
