find_package(Threads REQUIRED)
orrery_dependency(png png.h png)
orrery_dependency(zlib zlib.h z)
orrery_dependency(jansson jansson.h jansson)
find_library(WGPU_LIBRARY wgpu_native REQUIRED)
find_path(WGPU_INCLUDE_DIR wgpu.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.wgsl)

add_library(orrery_objects OBJECT ${sources})
orrery_embed(orrery_objects ${shaders})
target_include_directories(orrery_objects PUBLIC . ../include)
target_include_directories(orrery_objects SYSTEM PRIVATE ${WGPU_INCLUDE_DIR})
target_link_libraries(orrery_objects PUBLIC ${WGPU_LIBRARY} dependency::png dependency::zlib dependency::jansson
  Threads::Threads m ${CMAKE_DL_LIBS})

# Programs see only the public API.
add_library(orrery SHARED)
target_link_libraries(orrery PRIVATE orrery_objects)
target_include_directories(orrery PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# Tests also reach the parts within.
add_library(orrery_internal STATIC EXCLUDE_FROM_ALL)
target_link_libraries(orrery_internal PUBLIC orrery_objects)
