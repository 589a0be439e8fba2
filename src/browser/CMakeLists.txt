# The core as WebAssembly. scripts/build-site runs this with Emscripten.
cmake_minimum_required(VERSION 3.28)
file(STRINGS ../../CMakeLists.txt declared REGEX "^project")
string(REGEX MATCH "[0-9.]+" version "${declared}")
project(martlet VERSION ${version} LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_UNITY_BUILD ON)
# The native build's headers serve for Boost, of which only headers are used.
add_compile_options(-O1 -fwasm-exceptions -w "SHELL:-idirafter ${MARTLET_TOOLCHAIN}/build/include"
  "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/iterators.h")

include(../../cmake/modules.cmake)
# A site has its mart file as JSON.
add_library(yaml-cpp INTERFACE)
set_source_files_properties(${martlet_root}/src/mart/yaml.cpp PROPERTIES HEADER_FILE_ONLY ON SKIP_UNITY_BUILD_INCLUSION ON)
include(../../cmake/core.cmake)

add_executable(core host.cpp requests.cpp)
target_link_libraries(core PRIVATE martlet_page martlet_grading)
target_link_options(core PRIVATE -O1 -fwasm-exceptions --no-entry --js-library=${CMAKE_CURRENT_SOURCE_DIR}/imports.js
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=worker -sFILESYSTEM=0 -sALLOW_MEMORY_GROWTH -sSTACK_SIZE=8MB -sINITIAL_MEMORY=64MB
  -sEXPORTED_FUNCTIONS=_martlet_request,_malloc,_free -sEXPORTED_RUNTIME_METHODS=HEAPU8,UTF8ToString,stringToNewUTF8)
