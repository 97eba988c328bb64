# Compiles the style sheets into the program, so that a report is one file.
block()
  set(drawing ${PROJECT_SOURCE_DIR}/reports/drawings/drawing.css)
  set(page ${PROJECT_SOURCE_DIR}/reports/backends/page.css)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${drawing} ${page})
  file(READ ${drawing} drawing_css)
  file(READ ${page} page_css)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/styles.cpp @ONLY CONTENT [[
namespace retsim::reports {
extern const char* const drawing_css = R"css(@drawing_css@)css";
extern const char* const page_css = R"css(@page_css@)css";
}
]])
  target_sources(retsim_reports PRIVATE ${PROJECT_BINARY_DIR}/generated/styles.cpp)
endblock()
