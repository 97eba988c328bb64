cmake_minimum_required(VERSION 4.4)
project(my_retention LANGUAGES CXX)

# An installed retsim, or else the repository that RETSIM_GIT_URL names.
set(RETSIM_GIT_TAG main CACHE STRING "The commit or tag to fetch")
if(RETSIM_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(retsim GIT_REPOSITORY ${RETSIM_GIT_URL} GIT_TAG ${RETSIM_GIT_TAG})
  FetchContent_MakeAvailable(retsim)
else()
  find_package(retsim 0.1 REQUIRED)
endif()
find_package(Catch2 REQUIRED)

add_executable(my_tests my_tests.cpp)
target_link_libraries(my_tests PRIVATE retsim::properties Catch2::Catch2WithMain)
