# The layers that make up libheddle-runtime.so.

function(heddle_runtime_layer name)
  add_library(${name} OBJECT ${ARGN})
  set_property(GLOBAL APPEND PROPERTY HEDDLE_RUNTIME_LAYERS ${name})
  set_target_properties(${name} PROPERTIES VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR}/include)
  # Call stacks are read from frame pointers, through the hooks' own frames.
  target_compile_options(${name} PRIVATE -fno-omit-frame-pointer -fno-semantic-interposition)
  # GCC infers `nothrow` for a library model, and then wants it on each of that model's aliases.
  target_compile_options(${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-missing-attributes>)
  if(HEDDLE_SANITIZE)
    # The runtime makes the program's accesses for it, and a null one must fault to become a finding.
    target_compile_options(${name} PRIVATE -fno-sanitize=null,nonnull-attribute)
  endif()
  heddle_precompile(${name})
endfunction()

# Links all the layers with the sources that follow.
function(heddle_runtime_library name)
  get_property(layers GLOBAL PROPERTY HEDDLE_RUNTIME_LAYERS)
  add_library(${name} SHARED ${ARGN})
  set_target_properties(${name} PROPERTIES OUTPUT_NAME heddle-runtime LINKER_LANGUAGE CXX)
  target_link_libraries(${name} PRIVATE ${layers})
  target_link_options(${name} PRIVATE
    LINKER:--exclude-libs,ALL LINKER:-Bsymbolic LINKER:-z,defs LINKER:-z,now)
endfunction()

# Each event passes through several layers, so their small functions are inlined into each other
# when the library is linked. The objects also hold machine code, for all else that links them.
function(heddle_optimise_together library)
  if(NOT CMAKE_BUILD_TYPE STREQUAL "Release" OR NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang"
      OR CMAKE_CXX_COMPILER_VERSION VERSION_LESS 18 OR HEDDLE_SANITIZE OR HEDDLE_FUZZ)
    return()
  endif()
  foreach(layer IN LISTS ARGN)
    target_compile_options(${layer} PRIVATE -flto=full -ffat-lto-objects)
  endforeach()
  target_link_options(${library} PRIVATE -fuse-ld=lld -flto=full -ffat-lto-objects)
endfunction()
