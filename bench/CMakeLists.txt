# bench/NAME.cpp becomes bin/bench_NAME, built only by `make bench`.
add_custom_target(benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE martlet_agent martlet_eval martlet_profile)
  add_dependencies(benchmarks bench_${name})
endforeach()
