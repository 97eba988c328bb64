cmake_minimum_required(VERSION 4.4)

# A default, which -DCMAKE_CXX_FLAGS_RELEASE replaces. The figures are measured with it.
set(default_release_flags -O2)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  set(CMAKE_CXX_FLAGS_RELEASE ${default_release_flags} CACHE STRING "Flags for Release builds")
endif()

project(retsim VERSION 0.2.0 LANGUAGES CXX)
include(cmake/compiler_version.cmake)

option(RETSIM_PROGRAM "Build the program as well as the libraries" ${PROJECT_IS_TOP_LEVEL})
option(RETSIM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RETSIM_BENCHMARKS "Build the benchmarks" OFF)
option(RETSIM_LIBFUZZER "Build the libFuzzer program, which needs Clang" OFF)
option(RETSIM_UNITY "Compile each folder as one unit, which is much quicker" ON)
option(RETSIM_WERROR "Treat warnings as errors" OFF)
option(RETSIM_COLD_CODE_O1 "With the default Release flags, compile cold code at -O1" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

include(cmake/library_dependencies.cmake)
include(cmake/layers.cmake)

# The libraries. docs/architecture.md has the arrows between the layers.
set(hash_tables absl::flat_hash_map absl::flat_hash_set)
retsim_layer(base LINKS PUBLIC fmt::fmt
             PRIVATE absl::hash absl::strings absl::time ICU::i18n ICU::uc TBB::tbb ZLIB::ZLIB
                     nlohmann_json::nlohmann_json yaml-cpp::yaml-cpp)
# A Variant answers for a whole fleet by the bulk loop, so the two link each other.
retsim_layer(model LINKS PUBLIC retsim::base retsim::bulk
             PRIVATE date::date absl::int128 absl::time ${hash_tables})
retsim_layer(bulk FOLDERS analyze/loop LINKS PUBLIC retsim::model PRIVATE ${hash_tables})
retsim_layer(sim LINKS PUBLIC retsim::model PRIVATE ${hash_tables})
# A target of their own, so that tests/layers can list what they call.
retsim_layer(invariants FOLDERS properties/invariants LINKS PUBLIC retsim::sim)
# A witness tells its case in words, so these two also link each other.
retsim_layer(properties EXCEPT properties/invariants properties/proof
             LINKS PUBLIC retsim::invariants retsim::stories PRIVATE rapidcheck ${hash_tables})
retsim_layer(stories FOLDERS reports/stories LINKS PUBLIC retsim::properties)
include(cmake/embed_witnesses.cmake)

set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS
             RETSIM_VERSION="${PROJECT_VERSION}")
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  set_source_files_properties(base/parallel.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread
                              COMPILE_DEFINITIONS RETSIM_THREAD_SANITIZER)
endif()

if(RETSIM_PROGRAM)
  include(cmake/program.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(RETSIM_PROGRAM AND RETSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RETSIM_PROGRAM AND RETSIM_BENCHMARKS)
  add_subdirectory(bench)
endif()
