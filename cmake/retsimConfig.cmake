# Defines retsim::model, retsim::sim and retsim::properties.
include("${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/retsimTargets.cmake")
