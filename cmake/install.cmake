include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/retsim)
install(TARGETS retsim_base retsim_model retsim_bulk retsim_sim retsim_invariants retsim_properties
        retsim_stories EXPORT retsimTargets
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/retsim)
install(DIRECTORY base model sim properties DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/retsim
        FILES_MATCHING PATTERN "*.hpp" PATTERN proof EXCLUDE)
install(EXPORT retsimTargets NAMESPACE retsim:: DESTINATION ${package_folder})
write_basic_package_version_file(retsimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/retsimConfig.cmake cmake/library_dependencies.cmake
        ${PROJECT_BINARY_DIR}/retsimConfigVersion.cmake DESTINATION ${package_folder})

if(NOT RETSIM_PROGRAM)
  return()
endif()

add_custom_command(
  OUTPUT retsim.1 retsim.bash
  COMMAND retsim manual > retsim.1
  COMMAND retsim completion bash > retsim.bash
  DEPENDS retsim)
add_custom_target(manual ALL DEPENDS retsim.1 retsim.bash)

install(TARGETS retsim COMPONENT program)
include(cmake/cxx_runtime.cmake)
install(FILES ${PROJECT_BINARY_DIR}/retsim.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/retsim.bash RENAME retsim
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY scenarios examples DESTINATION ${CMAKE_INSTALL_DATADIR}/retsim
        PATTERN target EXCLUDE)
install(FILES adapters/python/retsim_adapter.py DESTINATION ${CMAKE_INSTALL_DATADIR}/retsim)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulation and verification harness for data-lake retention")
set(CPACK_PACKAGE_CONTACT "The retsim maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS tzdata-legacy)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
