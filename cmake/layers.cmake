# Every source file below the given folders, so that adding a file needs no change to the build.
function(retsim_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Compiles each of the target's folders as one unit. Most of the time for a single file goes into
# the headers and templates that it shares with its neighbours.
function(retsim_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${RETSIM_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
  endforeach()
endfunction()

# Adds the headers beside the target's sources to a file set, so that the target
# all_verify_private_header_sets compiles each of them alone.
function(retsim_add_header_set target)
  get_target_property(patterns ${target} SOURCES)
  list(TRANSFORM patterns REPLACE "[^/]+$" "*.hpp")
  list(REMOVE_DUPLICATES patterns)
  file(GLOB headers CONFIGURE_DEPENDS ${patterns})
  # A subdirectory that has only headers belongs to no other target.
  list(TRANSFORM patterns REPLACE "[^/]+$" "*/*.hpp")
  file(GLOB nested_headers CONFIGURE_DEPENDS ${patterns})
  foreach(header IN LISTS nested_headers)
    cmake_path(REPLACE_FILENAME header "*.cpp" OUTPUT_VARIABLE pattern)
    file(GLOB sibling_sources ${pattern})
    if(NOT sibling_sources)
      list(APPEND headers ${header})
    endif()
  endforeach()
  target_sources(${target} PRIVATE FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${headers})
endfunction()

function(retsim_defaults target)
  retsim_unity(${target})
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Designated initialisers leave members at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
                         -Wno-missing-field-initializers $<$<BOOL:${RETSIM_WERROR}>:-Werror>)
  # fmt/core.h is quicker to compile than fmt/format.h, but from fmt 12 it needs this to format.
  if(fmt_VERSION VERSION_GREATER_EQUAL 12)
    target_compile_definitions(${target} PRIVATE FMT_DEPRECATED_HEAVY_CORE)
  endif()
  # Assertions stay on in every build type.
  target_compile_options(${target} PRIVATE -UNDEBUG)
  # Debian's Abseil includes <ciso646>, whose #warning GCC reports even from a system header.
  target_compile_options(${target} PRIVATE -Wno-cpp)
  # Clang blames our code for Catch2's __COUNTER__ and RapidCheck's std::aligned_storage.
  target_compile_options(${target} PRIVATE
                         $<$<CXX_COMPILER_ID:Clang>:-Wno-c2y-extensions -Wno-deprecated-declarations>)
  # GCC treats each source file of a unity build as a header.
  if(RETSIM_UNITY)
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(CMAKE_VERIFY_PRIVATE_HEADER_SETS)
    retsim_add_header_set(${target})
  endif()
endfunction()

# The library retsim::<name>, from the folder of that name or else from FOLDERS, less any folders
# under EXCEPT. LINKS is what it links.
function(retsim_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "FOLDERS;EXCEPT;LINKS")
  if(NOT layer_FOLDERS)
    set(layer_FOLDERS ${name})
  endif()
  retsim_sources(sources ${layer_FOLDERS})
  foreach(folder IN LISTS layer_EXCEPT)
    retsim_sources(excepted ${folder})
    list(REMOVE_ITEM sources ${excepted})
  endforeach()
  add_library(retsim_${name} STATIC ${sources})
  add_library(retsim::${name} ALIAS retsim_${name})
  set_property(TARGET retsim_${name} PROPERTY EXPORT_NAME ${name})
  retsim_defaults(retsim_${name})
  target_link_libraries(retsim_${name} ${layer_LINKS})
  # In a unit this large, GCC would stop inlining before it reached the bulk loop's hot functions,
  # which costs 3% of the loop's CPU time.
  if(layer_FOLDERS MATCHES "^analyze")
    target_compile_options(retsim_${name} PRIVATE
                           $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=200>)
  endif()
endfunction()
