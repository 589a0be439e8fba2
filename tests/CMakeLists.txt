# One program per module: tests/NAME/*.cpp becomes bin/test_NAME. Test code is not optimised, to keep builds short.
set(test_prefix ${MARTLET_TOOLCHAIN}/test)
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(martlet_test_support STATIC ${support})
martlet_unite(martlet_test_support)
target_include_directories(martlet_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(martlet_test_support SYSTEM PUBLIC ${test_prefix}/include)
target_link_libraries(martlet_test_support PUBLIC martlet_examples martlet_model_clients
  ${test_prefix}/lib/libgtest.so ${test_prefix}/lib/libgmock.so)
set_property(SOURCE support/paths.cpp PROPERTY COMPILE_DEFINITIONS
  MARTLET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" MARTLET_BINARY_DIR="${CMAKE_BINARY_DIR}" MARTLET_TOOLCHAIN="${MARTLET_TOOLCHAIN}")

foreach(name IN LISTS martlet_modules)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${name} ${sources})
  martlet_unite(test_${name})
  # Static linking takes only what the tests use.
  target_link_libraries(test_${name} PRIVATE martlet_test_support martlet_${name})
  if(name STREQUAL "examples")
    target_link_libraries(test_examples PRIVATE martlet_profile martlet_english)
    add_dependencies(test_examples martlet)
  elseif(name MATCHES "^(cli|retrieval|eval|llm|agent|env|tasks|store|live|mcp|server)$")
    add_dependencies(test_${name} martlet)
  endif()
  add_test(NAME ${name} COMMAND test_${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS gtest)
endforeach()

# The reports and the served page, in a real browser. They are reported as skipped where there is no Chromium.
add_test(NAME report COMMAND ${MARTLET_TOOLCHAIN}/build/bin/node ${CMAKE_CURRENT_SOURCE_DIR}/eval/report.test.mjs)
add_test(NAME rollouts COMMAND ${MARTLET_TOOLCHAIN}/build/bin/node ${CMAKE_CURRENT_SOURCE_DIR}/env/report.test.mjs)
set(pages)
foreach(name views asking keeping approving starting)
  add_test(NAME page_${name} COMMAND ${MARTLET_TOOLCHAIN}/build/bin/node ${CMAKE_CURRENT_SOURCE_DIR}/page/${name}.test.mjs)
  list(APPEND pages page_${name})
endforeach()
set_tests_properties(report rollouts ${pages} PROPERTIES SKIP_RETURN_CODE 77
  ENVIRONMENT "MARTLET_TOOLCHAIN=${MARTLET_TOOLCHAIN};MARTLET_PROGRAM=$<TARGET_FILE:martlet>")

# The Python package, against the real program.
add_test(NAME python COMMAND ${MARTLET_TOOLCHAIN}/pytest/bin/python -m pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR}/python)
set_tests_properties(python PROPERTIES ENVIRONMENT "MARTLET_PROGRAM=$<TARGET_FILE:martlet>")

# MCP, with the official SDK's client.
add_test(NAME mcp_sdk COMMAND ${MARTLET_TOOLCHAIN}/pytest/bin/python -m pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR}/mcp)
set_tests_properties(mcp_sdk PROPERTIES ENVIRONMENT "MARTLET_PROGRAM=$<TARGET_FILE:martlet>")

# Requests to models, held against the providers' own SDK types.
add_test(NAME providers COMMAND ${MARTLET_TOOLCHAIN}/pytest/bin/python -m pytest --quiet ${CMAKE_CURRENT_SOURCE_DIR}/llm)
set_tests_properties(providers PROPERTIES ENVIRONMENT "MARTLET_PROGRAM=$<TARGET_FILE:martlet>")

# The library, through its public header alone. The outside project's file is here for the linter.
add_executable(test_library library/library_test.cpp)
target_link_libraries(test_library PRIVATE martlet_test_support library)
add_test(NAME library COMMAND test_library --gtest_brief=1)
set_tests_properties(library PROPERTIES LABELS gtest)
add_executable(proxy_ask EXCLUDE_FROM_ALL ../examples/proxy/ask.cpp)
target_link_libraries(proxy_ask PRIVATE library)
