# Stops at once on an old compiler, which would otherwise fail minutes into the build.
if((CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16) OR
   (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR
          "retsim needs GCC 16 or Clang 22, but ${CMAKE_CXX_COMPILER} is "
          "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler, "
          "and delete ${CMAKE_BINARY_DIR}/CMakeCache.txt. docs/install.md says where to get one.")
endif()
