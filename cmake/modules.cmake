# martlet_module(NAME USES lower modules... LIBRARIES outside libraries... EMBEDS patterns...)
#
# Builds src/NAME as a static library. Each file in src/NAME/data is embedded: data/words.txt becomes
# `std::string_view martlet::NAME::data::words_txt()`, declared in "NAME/data.h". So is each file that EMBEDS matches.
# "NAME/data_files.h" lists them all by name, as `data::files`.
function(martlet_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES;LIBRARIES;EMBEDS")
  set(folder ${PROJECT_SOURCE_DIR}/src/${name})
  set(target martlet_${name})
  set(visible ${name})
  foreach(lower IN LISTS arg_USES)
    list(APPEND visible ${martlet_visible_${lower}})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set(martlet_visible_${name} ${visible} PARENT_SCOPE)
  set(martlet_modules ${martlet_modules} ${name} PARENT_SCOPE)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
  list(TRANSFORM arg_EMBEDS REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0")
  file(GLOB data CONFIGURE_DEPENDS ${folder}/data/* ${arg_EMBEDS})
  if(data)
    martlet_embed(${name} "${data}")
    list(APPEND sources ${CMAKE_BINARY_DIR}/generated/${name}/data.cpp)
  endif()

  set(stamp ${CMAKE_BINARY_DIR}/generated/${name}.layers)
  add_custom_command(OUTPUT ${stamp} DEPENDS ${sources} COMMENT "Checking the includes of ${name}" VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${folder} "-DVISIBLE=${visible}" -P ${PROJECT_SOURCE_DIR}/cmake/check_layers.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp})

  add_library(${target} STATIC ${sources} ${stamp})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/src ${CMAKE_BINARY_DIR}/generated)
  list(TRANSFORM arg_USES PREPEND martlet_)
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES})
endfunction()

function(martlet_embed name files)
  set(header "#pragma once\n#include <string_view>\nnamespace martlet::${name}::data {\n")
  set(source "#include \"${name}/data.h\"\nnamespace martlet::${name}::data {\n")
  set(listed "#pragma once\n${source}struct File { std::string_view name; std::string_view (*bytes)(); };\n")
  string(APPEND listed "inline constexpr File files[]{\n")
  foreach(file IN LISTS files)
    get_filename_component(file_name ${file} NAME)
    string(MAKE_C_IDENTIFIER ${file_name} function)
    string(APPEND listed "  {\"${file_name}\", ${function}},\n")
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    string(APPEND header "std::string_view ${function}();\n")
    string(APPEND source "std::string_view ${function}() { return \"${bytes}\"; }\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  endforeach()
  file(CONFIGURE OUTPUT generated/${name}/data.h CONTENT "${header}}\n" @ONLY)
  file(CONFIGURE OUTPUT generated/${name}/data_files.h CONTENT "${listed}};\n}\n" @ONLY)
  file(CONFIGURE OUTPUT generated/${name}/data.cpp CONTENT "${source}}\n" @ONLY)
endfunction()

file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/generated)
