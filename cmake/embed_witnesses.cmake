# Compiles each quirk's witness into the library, which replays it to tell which revisions have
# the defect.
block()
  file(GLOB files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/quirks/*.yaml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(lines "")
  foreach(file IN LISTS files)
    cmake_path(GET file STEM name)
    file(READ ${file} text)
    string(APPEND lines "if (quirk == \"${name}\") return R\"yaml(${text})yaml\";\n")
  endforeach()
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/witnesses.cpp @ONLY CONTENT [[
#include <string_view>
namespace retsim {
std::string_view witness_text(std::string_view quirk) {
@lines@return {};
}
}
]])
  target_sources(retsim_properties PRIVATE ${PROJECT_BINARY_DIR}/generated/witnesses.cpp)
endblock()
