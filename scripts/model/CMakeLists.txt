# llama.cpp's server and quantiser, for this machine's processor. scripts/setup passes LLAMA_SOURCE.
cmake_minimum_required(VERSION 3.28)
project(local_model C CXX)

# Only the arithmetic and the sampling take time, so the rest is built quickly.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
foreach(wanted GGML_NATIVE LLAMA_BUILD_COMMON LLAMA_BUILD_TOOLS LLAMA_BUILD_SERVER)
  set(${wanted} ON CACHE BOOL "")
endforeach()
foreach(unwanted BUILD_SHARED_LIBS GGML_CCACHE LLAMA_ALL_WARNINGS LLAMA_OPENSSL LLAMA_USE_PREBUILT_UI)
  set(${unwanted} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${LLAMA_SOURCE} llama EXCLUDE_FROM_ALL)
target_compile_options(ggml-base PRIVATE -O3)
target_compile_options(ggml-cpu PRIVATE -O3)
target_compile_options(mtmd PRIVATE -O0)
