# A test for each folder of programs, such as c/locks.
file(GLOB_RECURSE programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c *.cpp *.rs)
list(TRANSFORM programs REPLACE "/[^/]*$" "" OUTPUT_VARIABLE folders)
list(FILTER folders EXCLUDE REGEX "/parts$")
list(REMOVE_DUPLICATES folders)

foreach(folder IN LISTS folders)
  add_test(NAME programs/${folder}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
            --heddle ${PROJECT_BINARY_DIR}/bin/heddle ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()

add_test(NAME examples
  COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py
          --heddle ${PROJECT_BINARY_DIR}/bin/heddle ${PROJECT_SOURCE_DIR}/examples)

# Each outcome that the programs in these folders have natively must be one that Heddle explores.
set(native Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run.py --native
           --heddle ${PROJECT_BINARY_DIR}/bin/heddle)
list(FILTER folders INCLUDE REGEX "/models$")
foreach(folder IN LISTS folders)
  add_test(NAME native/${folder} COMMAND ${native} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
endforeach()

add_test(NAME native/disagreement
  COMMAND ${native} ${CMAKE_CURRENT_SOURCE_DIR}/c/models/parts/disagrees.c)
set_tests_properties(native/disagreement PROPERTIES
  PASS_REGULAR_EXPRESSION "was not explored \\(the verdict is ok\\)")
