# orrery_dependency(name header library) finds an installed library and defines the target dependency::name.
# pkg-config would do the same, but it fails wherever the environment's path has a space in it.
function(orrery_dependency name header library)
  find_path(${name}_INCLUDE_DIR ${header} REQUIRED)
  find_library(${name}_LIBRARY ${library} REQUIRED)
  add_library(dependency::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(dependency::${name} PROPERTIES
    IMPORTED_LOCATION "${${name}_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()
