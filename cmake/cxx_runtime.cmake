# Installs the compiler's C++ runtime with the program, unless the runtime is the system's own.
# Linking it statically would put two copies in the process, as the system's libraries load theirs.
block()
  # By the name that the linker looks for. The system's libstdc++.so.6 may come first in the path.
  find_file(libstdcxx libstdc++.so PATHS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} NO_DEFAULT_PATH
            NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
  file(REAL_PATH ${libstdcxx} libstdcxx)
  if(NOT libstdcxx MATCHES "^(/usr)?/lib(64)?/")
    cmake_path(GET libstdcxx PARENT_PATH runtime_directory)
    foreach(soname libstdc++.so.6 libgcc_s.so.1)
      file(REAL_PATH ${runtime_directory}/${soname} library)
      install(FILES ${library} RENAME ${soname} DESTINATION ${CMAKE_INSTALL_LIBDIR}/retsim
              COMPONENT program)
    endforeach()
    file(RELATIVE_PATH path ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/retsim)
    set_property(TARGET retsim APPEND PROPERTY INSTALL_RPATH $ORIGIN/${path})
  endif()
endblock()
