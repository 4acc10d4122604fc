# FindMPI would run compiler wrappers, which need compilers that the environment does not have.
find_path(mpi_INCLUDE_DIR mpi.h PATH_SUFFIXES mpich ${CMAKE_LIBRARY_ARCHITECTURE}/mpich ${CMAKE_LIBRARY_ARCHITECTURE}/mpi)
find_library(mpi_LIBRARY NAMES mpi mpich)
orrery_dependency(mpi mpi.h mpi OPTIONAL)
if(lacking)
  orrery_leave_out("sweeps across processes")
  return()
endif()

add_executable(orrery_mpi main.c)
target_link_libraries(orrery_mpi PRIVATE orrery_cli dependency::mpi)
set_target_properties(orrery_mpi PROPERTIES OUTPUT_NAME orrery-mpi RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
