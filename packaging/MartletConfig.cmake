# find_package(Martlet), then link Martlet::martlet.
get_filename_component(martlet_folder "${CMAKE_CURRENT_LIST_FILE}" REALPATH)
get_filename_component(martlet_folder "${martlet_folder}/../../../.." ABSOLUTE)
if(NOT TARGET Martlet::martlet)
  add_library(Martlet::martlet SHARED IMPORTED)
  set_target_properties(Martlet::martlet PROPERTIES IMPORTED_SONAME libmartlet.so.1
    IMPORTED_LOCATION "${martlet_folder}/library/libmartlet.so.1" INTERFACE_INCLUDE_DIRECTORIES "${martlet_folder}/include")
endif()
unset(martlet_folder)
