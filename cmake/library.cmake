# libmartlet: the core behind include/martlet/martlet.h. It holds its own C++ runtime, so any compiler can link it.
add_library(library SHARED src/library/library.cpp)
target_include_directories(library PUBLIC include)
set_target_properties(library PROPERTIES OUTPUT_NAME martlet SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY library)
target_link_libraries(library PRIVATE martlet_english martlet_platform)
target_link_options(library PRIVATE -static-libstdc++ -static-libgcc -Wl,--no-undefined,--gc-sections
  -Wl,--version-script=${martlet_root}/src/library/exports.map)

# The program does not link until the core is shown to do no I/O.
set(core_archives ${martlet_core})
list(TRANSFORM core_archives PREPEND martlet_ OUTPUT_VARIABLE core_targets)
list(TRANSFORM core_archives REPLACE ".+" "$<TARGET_FILE:martlet_\\0>")
add_custom_command(OUTPUT generated/core.checked DEPENDS ${core_targets} COMMENT "Checking that the core does no I/O" VERBATIM
  COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DARCHIVES=${core_archives}" -P ${martlet_root}/cmake/check_core.cmake
  COMMAND ${CMAKE_COMMAND} -E touch generated/core.checked)
target_sources(martlet PRIVATE generated/core.checked)
