# The program, and the layers that only it uses.
foreach(package CLI11 OpenSSL pugixml simdjson Snappy SQLite3 Threads PkgConfig)
  find_package(${package} REQUIRED)
endforeach()
# Debian describes cpp-httplib only to pkg-config, and others only to CMake.
find_package(httplib CONFIG QUIET)
if(NOT TARGET httplib::httplib)
  pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)
  add_library(httplib::httplib ALIAS PkgConfig::httplib)
endif()
pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
pkg_check_modules(mariadb REQUIRED IMPORTED_TARGET libmariadb)
pkg_check_modules(uriparser REQUIRED IMPORTED_TARGET liburiparser)
pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)

# A search frees on one thread what it allocated on another, which takes the C library's allocator
# twice as long. A sanitizer brings its own.
add_library(retsim_allocator INTERFACE)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_link_libraries(retsim_allocator INTERFACE PkgConfig::jemalloc)
endif()

retsim_layer(proof FOLDERS properties/proof LINKS PUBLIC retsim::properties PkgConfig::z3)
retsim_layer(connect LINKS PUBLIC retsim::properties retsim::audit
             PRIVATE Threads::Threads httplib::httplib pugixml::pugixml OpenSSL::Crypto
                     absl::strings absl::time ${hash_tables})
retsim_layer(analyze EXCEPT analyze/loop LINKS PUBLIC retsim::bulk
             PRIVATE simdjson::simdjson SQLite3::SQLite3 PkgConfig::mariadb PkgConfig::uriparser)
retsim_layer(audit LINKS PUBLIC retsim::model PRIVATE ZLIB::ZLIB
             Snappy::snappy PkgConfig::zstd ${hash_tables})
retsim_layer(reports EXCEPT reports/stories
             LINKS PUBLIC retsim::connect retsim::analyze retsim::audit PRIVATE absl::strings)
include(reports/embed_styles.cmake)

# The readers of flags are a library, so that tests can call them.
retsim_layer(flags FOLDERS cli/flags LINKS PUBLIC retsim::properties)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(retsim ${cli_sources})
retsim_defaults(retsim)
target_link_libraries(retsim PRIVATE retsim::reports retsim::flags retsim::proof CLI11::CLI11
                      retsim_allocator)

# These targets are never hot, and -O1 shortens their build. -O0 would not do: the linker would keep
# their copies of inline functions.
if(RETSIM_COLD_CODE_O1 AND CMAKE_BUILD_TYPE STREQUAL Release
   AND CMAKE_CXX_FLAGS_RELEASE STREQUAL default_release_flags)
  foreach(target retsim retsim_connect retsim_flags retsim_proof retsim_reports retsim_stories)
    target_compile_options(${target} PRIVATE -O1)
  endforeach()
  # This file may print millions of rows.
  set_property(SOURCE reports/json/analysis.cpp PROPERTY COMPILE_OPTIONS -O2)
endif()
