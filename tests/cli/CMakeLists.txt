function(add_cli_tests script)
  foreach(group IN LISTS ARGN)
    add_test(NAME Cli/${group}
      COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${script} ${group})
    set_tests_properties(Cli/${group} PROPERTIES
      ENVIRONMENT HEDDLE=$<TARGET_FILE:heddle> TIMEOUT 300)
  endforeach()
endfunction()

add_cli_tests(cli_test.py Usage Results Processes)
add_cli_tests(replay_test.py Checkpoints Debugger)
add_cli_tests(memory_test.py Memory)
add_cli_tests(stored_test.py FirstRelease Moves)
add_cli_tests(scaling_test.py Workers Resuming Shards PartialAnswers)
if(TARGET heddle_mpi)
  add_cli_tests(scaling_test.py Ranks)
endif()

add_test(NAME Cli/Cache COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/cache_test.py)
set_tests_properties(Cli/Cache PROPERTIES ENVIRONMENT HEDDLE=$<TARGET_FILE:heddle> TIMEOUT 300)
