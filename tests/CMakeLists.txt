find_package(Catch2 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/cctz.cmake)

retsim_sources(support_sources support)
add_library(test_support STATIC ${support_sources})
retsim_defaults(test_support)
target_link_libraries(test_support PUBLIC retsim::reports retsim::flags Catch2::Catch2
                      date::date-tz $<TARGET_NAME_IF_EXISTS:cctz> SQLite3::SQLite3 ZLIB::ZLIB)
target_compile_options(test_support PUBLIC -O0)
target_precompile_headers(test_support PRIVATE support/catch.hpp <filesystem> <fmt/core.h>
                          ../model/variant.hpp)
set_property(SOURCE support/main.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
set_property(SOURCE support/main.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
set_property(SOURCE support/files.cpp PROPERTY COMPILE_DEFINITIONS
             RETSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

# One Catch2 program, test_<folder>, for each folder with *_test.cpp files.
file(GLOB unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM unit_tests REPLACE "/.*" "")
list(REMOVE_DUPLICATES unit_tests)
foreach(folder IN LISTS unit_tests)
  retsim_sources(sources ${folder})
  if(NOT TARGET cctz)
    list(FILTER sources EXCLUDE REGEX "cctz_library_test")
  endif()
  add_executable(test_${folder} ${sources})
  retsim_defaults(test_${folder})
  target_link_libraries(test_${folder} PRIVATE test_support)
  if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
    target_precompile_headers(test_${folder} REUSE_FROM test_support)
  endif()
  add_test(NAME ${folder} COMMAND test_${folder})
endforeach()

target_link_libraries(test_properties PRIVATE rapidcheck)
target_link_libraries(test_proof PRIVATE retsim::proof)

# One pytest run, <folder>.<name>, for each test_<name>.py. Most drive the program as its users do.
file(GLOB python_tests CONFIGURE_DEPENDS */test_*.py)
foreach(file IN LISTS python_tests)
  string(REGEX REPLACE ".*/(.*)/test_(.*)[.]py" "\\1.\\2" name ${file})
  # `env` resolves python3 when the test runs: in the venv of `./dev test`, or else on the PATH.
  add_test(NAME ${name} COMMAND env python3 -m pytest -q ${file}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RETSIM=$<TARGET_FILE:retsim>"
                       ENVIRONMENT_MODIFICATION
                       "PATH=path_list_prepend:${PROJECT_SOURCE_DIR}/build/venv/bin")
endforeach()

if(RETSIM_LIBFUZZER)
  add_executable(retsim_fuzz fuzz/targets.cpp fuzz/libfuzzer_entry.cpp support/files.cpp)
  retsim_defaults(retsim_fuzz)
  target_link_libraries(retsim_fuzz PRIVATE retsim::reports retsim::flags -fsanitize=fuzzer)
endif()
