cmake_minimum_required(VERSION 3.28)
project(martlet VERSION 0.1.0 LANGUAGES CXX)

option(MARTLET_TESTS "Build the tests and benchmarks" OFF)
option(CMAKE_UNITY_BUILD "Compile each folder as one file" ON)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
# The library links the same objects as the program, and exports none of their names.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-fno-semantic-interposition -ffunction-sections)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# These two warnings misfire inside libstdc++'s own variant and vector once they are inlined.
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -Wno-maybe-uninitialized -Wno-free-nonheap-object")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers -Wno-subobject-linkage)

include(cmake/modules.cmake)
find_package(Threads REQUIRED)

# A module can include only itself and what it USES, directly or not.
include(cmake/core.cmake)

# The outside world.
link_directories(${MARTLET_TOOLCHAIN}/build/lib/mariadb)
martlet_module(platform USES base LIBRARIES utf8proc icuuc icui18n dl)
martlet_module(net USES platform LIBRARIES curl)
martlet_module(drivers IN db/drivers db/duckdb db/sqlite db/worker db/postgres db/mysql db/trino USES db net
  LIBRARIES adbc_driver_manager sqlite3 pq mariadb seccomp mimalloc Threads::Threads)
martlet_module(ingest USES drivers AS_ONE LIBRARIES zip expat z utf8proc)
martlet_module(model_clients IN llm/clients USES llm net)
martlet_module(document_index IN retrieval/index USES retrieval platform LIBRARIES sqlite3 cmark-gfm cmark-gfm-extensions)
martlet_module(loading USES tools ingest document_index)
martlet_module(store USES loading LIBRARIES sqlite3 pq crypto)

# The products.
martlet_module(profile USES loading model_clients AS_ONE LIBRARIES yaml-cpp)
martlet_module(live USES agent loading)
martlet_module(eval FLAT IN eval eval/suites eval/engines eval/reports USES grading agent loading model_clients AS_ONE
  LIBRARIES crypto EMBEDS web/report/*)
martlet_module(env USES eval)
martlet_module(tasks USES eval)
martlet_module(mcp USES live store LIBRARIES crypto)
martlet_module(teach USES eval store profile)
martlet_module(server USES mcp teach page LIBRARIES crypto
  EMBEDS web/app/* web/report/elements.js web/report/format.js web/report/line_chart.js web/report/style.css
         web/report/parts.css)
martlet_module(site USES server EMBEDS web/site/* web/report/engine.js)
martlet_module(examples USES loading)
martlet_module(cli USES site env tasks profile examples AS_ONE LIBRARIES edit)

# Apart, the first is quicker to compile, and the second keeps ICU out of the library.
set_property(SOURCE src/cli/parse.cpp src/platform/encoding.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

set_property(SOURCE src/examples/example.cpp PROPERTY COMPILE_DEFINITIONS
  MARTLET_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")

# Commands register themselves, so nothing names their files: the whole archive is linked.
add_executable(martlet src/main.cpp)
target_link_libraries(martlet PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,martlet_cli>")

include(cmake/library.cmake)

# Compiled here only so that the linter can read it. src/browser/CMakeLists.txt builds it for a browser.
add_library(browser OBJECT EXCLUDE_FROM_ALL src/browser/host.cpp src/browser/requests.cpp)
target_link_libraries(browser PRIVATE martlet_page martlet_grading)

# What `make fit` runs.
add_executable(readings EXCLUDE_FROM_ALL fit/readings.cpp)
target_link_libraries(readings PRIVATE martlet_english martlet_loading)

if(MARTLET_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
