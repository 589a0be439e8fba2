cmake_minimum_required(VERSION 3.28)
project(martlet VERSION 0.1.0 LANGUAGES CXX)

option(MARTLET_TESTS "Build the tests and benchmarks" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# These two warnings misfire inside libstdc++'s own variant and vector once they are inlined.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -Wno-maybe-uninitialized -Wno-free-nonheap-object")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-subobject-linkage)

include(cmake/modules.cmake)
find_package(Threads REQUIRED)

# The layers, lowest first. A module can include only itself and what it USES, directly or not.
martlet_module(base LIBRARIES utf8proc crypto)
martlet_module(db USES base LIBRARIES adbc_driver_manager sqlite3 pq curl seccomp iconv z Threads::Threads)
martlet_module(sql USES base)
martlet_module(mart USES db sql LIBRARIES yaml-cpp)
martlet_module(bind USES mart)
martlet_module(policy USES bind)
martlet_module(meaning USES policy)
martlet_module(guard USES meaning)
martlet_module(query USES policy)
martlet_module(metrics USES query meaning)
martlet_module(llm USES base LIBRARIES curl)
martlet_module(retrieval USES llm LIBRARIES sqlite3)
martlet_module(profile USES guard metrics retrieval LIBRARIES yaml-cpp)
martlet_module(tools USES guard metrics retrieval)
martlet_module(english USES tools)
martlet_module(agent USES english)
martlet_module(live USES agent)
martlet_module(eval USES agent LIBRARIES curl crypto EMBEDS web/report/*)
martlet_module(env USES eval)
martlet_module(tasks USES eval)
martlet_module(store USES tools LIBRARIES sqlite3 crypto)
martlet_module(mcp USES live store LIBRARIES crypto)
martlet_module(teach USES eval store profile)
martlet_module(server USES mcp teach LIBRARIES crypto
  EMBEDS web/app/* web/report/elements.js web/report/format.js web/report/line_chart.js web/report/style.css
         web/report/parts.css)
martlet_module(examples USES policy)
martlet_module(cli USES server env tasks profile examples LIBRARIES edit)

set_property(SOURCE src/cli/parse.cpp src/server/http/request_reader.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

set_property(SOURCE src/base/build_info.cpp PROPERTY COMPILE_DEFINITIONS
  MARTLET_VERSION="${PROJECT_VERSION}" MARTLET_PREFIX="${MARTLET_TOOLCHAIN}/build")

set_property(SOURCE src/examples/example.cpp PROPERTY COMPILE_DEFINITIONS
  MARTLET_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

# Commands register themselves, so nothing names their files: the whole archive is linked.
add_executable(martlet src/main.cpp)
target_link_libraries(martlet PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,martlet_cli>")

# What `make fit` runs.
add_executable(readings EXCLUDE_FROM_ALL fit/readings.cpp)
target_link_libraries(readings PRIVATE martlet_english)

if(MARTLET_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
