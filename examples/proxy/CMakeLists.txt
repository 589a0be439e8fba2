# A project that uses the installed library: cmake -S . -B build -DCMAKE_PREFIX_PATH=WHERE_MARTLET_IS
cmake_minimum_required(VERSION 3.16)
project(proxy LANGUAGES C CXX)
find_package(Martlet REQUIRED)

add_executable(ask ask.cpp)
target_compile_features(ask PRIVATE cxx_std_17)
target_link_libraries(ask PRIVATE Martlet::martlet)

add_executable(check check.c)
target_link_libraries(check PRIVATE Martlet::martlet)
