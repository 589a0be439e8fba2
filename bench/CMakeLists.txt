# bench/NAME.cpp becomes bin/bench_NAME, built only by `make bench`.
set(CMAKE_UNITY_BUILD OFF)
add_custom_target(benchmarks)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE martlet_agent martlet_eval martlet_profile)
  add_dependencies(benchmarks bench_${name})
endforeach()

# These two drive the real server as its tests do.
file(GLOB driver CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/server/driver/*.cpp)
add_library(martlet_server_driver STATIC EXCLUDE_FROM_ALL ${driver})
target_include_directories(martlet_server_driver PUBLIC ${PROJECT_SOURCE_DIR}/tests/server)
target_link_libraries(martlet_server_driver PUBLIC martlet_store)
target_link_libraries(bench_server PRIVATE martlet_server_driver)
target_link_libraries(bench_soak PRIVATE martlet_server_driver)

target_link_libraries(bench_metricflow PRIVATE martlet_examples)
