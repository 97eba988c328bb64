add_executable(bench_analyzer analyzer_bench.cpp contestants.cpp plain_loop.cpp)
retsim_defaults(bench_analyzer)
target_link_libraries(bench_analyzer PRIVATE retsim::analyze SQLite3::SQLite3 retsim_allocator
                      benchmark::benchmark)
