# The fuzz targets are a project of their own, since they need clang and only the lowest modules. scripts/fuzz builds it.
cmake_minimum_required(VERSION 3.28)
project(martlet_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
get_filename_component(root ${PROJECT_SOURCE_DIR}/../.. ABSOLUTE)
include(${root}/cmake/modules.cmake)

file(GLOB data CONFIGURE_DEPENDS ${root}/src/dialects/*/*.txt)
martlet_embed(dialects "${data}")
martlet_list_dialects()
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/src/base/*.cpp ${root}/src/language/*.cpp ${root}/src/sql/*.cpp
  ${root}/src/dialects/*.cpp ${root}/src/bind/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(bind/(grain|lineage)|base/build_info)[^/]*$")

add_compile_options(-Og -gline-tables-only -D_GLIBCXX_ASSERTIONS -fsanitize=address,undefined -fno-sanitize-recover=all)
include_directories(${root}/src ${root}/tests ${CMAKE_BINARY_DIR}/generated)
# Only headers are taken from the build environment, whose C++ library is another compiler's.
add_compile_options(-idirafter ${MARTLET_TOOLCHAIN}/build/include)

add_library(fuzzed STATIC ${sources} host.cpp ${CMAKE_BINARY_DIR}/generated/dialects/data.cpp)
set_target_properties(fuzzed PROPERTIES UNITY_BUILD ON)
martlet_unite(fuzzed)
target_compile_options(fuzzed PRIVATE -fsanitize=fuzzer-no-link)

add_executable(fuzz_sql fuzz_sql.cpp ${root}/tests/sql/shape.cpp)
target_link_options(fuzz_sql PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_sql PRIVATE fuzzed)

file(GLOB form_sources CONFIGURE_DEPENDS ${root}/src/query/form/form_*.cpp)
add_executable(fuzz_form fuzz_form.cpp ${form_sources} ${root}/src/query/form/constructs.cpp)
set_target_properties(fuzz_form PROPERTIES UNITY_BUILD ON)
martlet_unite(fuzz_form)
target_compile_options(fuzz_form PRIVATE -fsanitize=fuzzer-no-link)
target_link_options(fuzz_form PRIVATE -fsanitize=fuzzer,address,undefined)
target_link_libraries(fuzz_form PRIVATE fuzzed)
