foreach(group Tree Package)
  add_test(NAME Install/${group}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/install_test.py ${group})
  # Each writes a manifest into the build folder.
  set_tests_properties(Install/${group} PROPERTIES
    ENVIRONMENT BUILD=${PROJECT_BINARY_DIR} RESOURCE_LOCK install TIMEOUT 600)
endforeach()

add_test(NAME Install/Library
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/library_test.py)
set_tests_properties(Install/Library PROPERTIES
  ENVIRONMENT BUILD=${PROJECT_BINARY_DIR} RESOURCE_LOCK install TIMEOUT 600)

add_test(NAME Install/Tutorial
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/tutorial_test.py)
set_tests_properties(Install/Tutorial PROPERTIES
  ENVIRONMENT BUILD=${PROJECT_BINARY_DIR} RESOURCE_LOCK install TIMEOUT 600)
