add_executable(bench_world world_bench.cpp)
retsim_defaults(bench_world)
target_link_libraries(bench_world PRIVATE retsim::properties retsim_allocator benchmark::benchmark_main)
