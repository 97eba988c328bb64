# The peer that zone rules are checked and timed against, if it is installed.
# Debian's cctz has neither a CMake package nor a pkg-config file.
find_library(CCTZ_LIBRARY cctz)
find_path(CCTZ_INCLUDE_DIR cctz/time_zone.h)
if(CCTZ_LIBRARY AND CCTZ_INCLUDE_DIR)
  add_library(cctz UNKNOWN IMPORTED)
  set_target_properties(cctz PROPERTIES IMPORTED_LOCATION "${CCTZ_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${CCTZ_INCLUDE_DIR}")
endif()
