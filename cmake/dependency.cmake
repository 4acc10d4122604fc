# Finding libraries, and saying what a build must do without.

# orrery_dependency(name header library [OPTIONAL]) finds an installed library and defines the target dependency::name.
# An optional one that is absent joins the caller's list `lacking`.
# pkg-config would do the finding, but it fails wherever the environment's path has a space in it.
function(orrery_dependency name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(dependency::${name} INTERFACE IMPORTED GLOBAL)
    set_target_properties(dependency::${name} PROPERTIES
      INTERFACE_LINK_LIBRARIES "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
    set_property(GLOBAL APPEND PROPERTY orrery_libraries "${${name}_LIBRARY}")
  elseif("OPTIONAL" IN_LIST ARGN)
    set(lacking ${lacking} lib${library} PARENT_SCOPE)
  else()
    message(FATAL_ERROR "Orrery needs lib${library} and its header ${header}. Install them, or say where they are with "
      "-DCMAKE_PREFIX_PATH. Plain `make` fetches every library itself; see docs/install.md.")
  endif()
endfunction()

# NODE is one that runs TypeScript, or false.
find_program(NODE node)
execute_process(COMMAND ${NODE} --print process.features.typescript OUTPUT_VARIABLE node_typescript ERROR_QUIET)
if(NOT node_typescript MATCHES "strip|transform")
  unset(NODE CACHE)
  set(NODE OFF)
endif()

function(orrery_need_node)
  if(NOT NODE OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/esbuild)
    set(lacking ${lacking} "Node 24 with `npm ci`" PARENT_SCOPE)
  endif()
endfunction()

function(orrery_leave_out part)
  list(JOIN lacking ", " reasons)
  set_property(GLOBAL APPEND PROPERTY orrery_omissions "${part}, for lack of ${reasons}")
endfunction()

function(orrery_report_omissions)
  get_property(omissions GLOBAL PROPERTY orrery_omissions)
  foreach(omission ${omissions})
    message(STATUS "Left out: ${omission}")
  endforeach()
endfunction()
