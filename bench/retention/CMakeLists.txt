include(${PROJECT_SOURCE_DIR}/cmake/cctz.cmake)

add_executable(bench_retention retention_bench.cpp)
retsim_defaults(bench_retention)
target_link_libraries(bench_retention PRIVATE retsim::properties cctz benchmark::benchmark)
