# What the model, the simulator and the invariants need. Installed with them.
foreach(package absl date fmt nlohmann_json rapidcheck TBB yaml-cpp ZLIB)
  find_package(${package} REQUIRED)
endforeach()
find_package(ICU REQUIRED COMPONENTS i18n uc)

# yaml-cpp's target gained a namespace in 0.8.
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp INTERFACE IMPORTED)
  target_link_libraries(yaml-cpp::yaml-cpp INTERFACE yaml-cpp)
endif()
