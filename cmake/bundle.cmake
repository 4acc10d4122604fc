# Libraries from a conda environment are copied to lib/orrery, and the build tree runs on the same copies that are
# installed. Sets `bundle` to that folder, and `library_folders` to where any other libraries stay.
get_property(libraries GLOBAL PROPERTY orrery_libraries)
cmake_path(GET wgpu_LIBRARY PARENT_PATH environment)
cmake_path(GET environment PARENT_PATH environment)
list(TRANSFORM libraries REPLACE "/[^/]*$" "" OUTPUT_VARIABLE library_folders)
list(REMOVE_DUPLICATES library_folders)
list(REMOVE_ITEM library_folders ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES})

find_program(PATCHELF patchelf HINTS ${environment}/bin)
if(NOT EXISTS ${environment}/conda-meta OR NOT LINUX OR NOT NODE OR NOT PATCHELF)
  set(lacking "the pinned environment on Linux")
  orrery_leave_out("copies of the libraries and the CPU driver")
  unset(lacking)
  return()
endif()

set(bundle ${PROJECT_BINARY_DIR}/lib/orrery)
list(REMOVE_ITEM library_folders ${environment}/lib)
# The program finds the certificate authorities relative to itself.
file(CREATE_LINK ${environment}/ssl/cacert.pem ${PROJECT_BINARY_DIR}/share/orrery/cacert.pem SYMBOLIC)
set(unlinked ${environment}/lib/libvulkan.so.1 ${environment}/lib/libvulkan_lvp.so
  ${environment}/lib/libEGL.so.1 ${environment}/lib/libXext.so.6)
if(TARGET orrery_mpi)
  list(APPEND unlinked ${environment}/bin/mpirun ${environment}/bin/hydra_pmi_proxy)
endif()
foreach(file ${unlinked})
  if(EXISTS ${file})
    list(APPEND libraries ${file})
  endif()
endforeach()
cmake_path(GET PATCHELF PARENT_PATH tools)
add_custom_command(OUTPUT ${bundle}/contents.txt COMMENT "Copying the libraries into lib/orrery" VERBATIM
  DEPENDS cmake/bundle/libraries.ts cmake/bundle/elf.ts ${environment}/conda-meta/history
  COMMAND ${CMAKE_COMMAND} -E env --modify PATH=path_list_prepend:${tools}
    ${NODE} ${PROJECT_SOURCE_DIR}/cmake/bundle/libraries.ts ${environment} ${bundle} ${libraries})
add_custom_target(bundle DEPENDS ${bundle}/contents.txt)
add_dependencies(orrery bundle)
add_dependencies(orrery_internal bundle)
# For the tests and benchmarks.
set(CMAKE_BUILD_RPATH ${bundle})
