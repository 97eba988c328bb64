add_executable(bench_audit audit_bench.cpp)
retsim_defaults(bench_audit)
target_link_libraries(bench_audit PRIVATE retsim::reports retsim_allocator benchmark::benchmark)
