# `heddle` finds lib/ and include/ beside its own bin/, so an installed tree can be moved, and these
# folders' names are fixed.
install(TARGETS heddle RUNTIME DESTINATION bin)
foreach(link cargo-heddle heddle-cc heddle-c++ heddle-llvm-ar heddle-llvm-ranlib)
  install(FILES ${PROJECT_BINARY_DIR}/bin/${link} DESTINATION bin)
endforeach()

# As plain files, since gdb needs the runtime's symbols even where the rest is stripped.
install(FILES $<TARGET_FILE:heddle_runtime> DESTINATION lib)
if(TARGET heddle_mpi)
  install(FILES $<TARGET_FILE:heddle_mpi> DESTINATION lib)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/heddle DESTINATION lib)
install(DIRECTORY include/heddle DESTINATION include)

set(described ${PROJECT_BINARY_DIR}/installed)
install(TARGETS heddle_protocol ARCHIVE DESTINATION lib)
install(FILES ${described}/heddle.pc DESTINATION lib/pkgconfig)
install(FILES ${described}/HeddleConfig.cmake ${described}/HeddleConfigVersion.cmake
  DESTINATION lib/cmake/Heddle)

install(DIRECTORY ${PROJECT_BINARY_DIR}/share/ DESTINATION share)
install(FILES README.md LICENSE DESTINATION share/doc/heddle)
install(DIRECTORY docs examples DESTINATION share/doc/heddle
  PATTERN target EXCLUDE PATTERN Cargo.lock EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME heddle)
set(CPACK_PACKAGE_CONTACT "The Heddle project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "model checker for concurrent C, C++ and Rust")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
  "Heddle runs a concurrent program through every execution that the memory model
allows. It either proves that none fails or shows the one that does.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/DebianLayout.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# Listed by hand, since most are programs, and since MPI's library is optional.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "clang-22, lld-22, llvm-22, g++, libc6 (>= 2.36), libc6-dev, libisl23, libzstd1, libzydis4.0, zlib1g")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gdb, pkg-config")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cargo-web, graphviz, libgtest-dev, openmpi-bin")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
