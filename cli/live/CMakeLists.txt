find_package(Threads REQUIRED)
orrery_dependency(sdl SDL3/SDL.h SDL3 OPTIONAL)
orrery_dependency(microhttpd microhttpd.h microhttpd OPTIONAL)
orrery_dependency(turbojpeg turbojpeg.h turbojpeg OPTIONAL)
orrery_need_node()
if(lacking)
  orrery_leave_out("the window and orrery serve")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(orrery_live ${sources})
target_link_libraries(orrery_live PRIVATE orrery_cli dependency::sdl dependency::microhttpd dependency::turbojpeg
  Threads::Threads)
set_target_properties(orrery_live PROPERTIES OUTPUT_NAME orrery-live RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(GLOB page_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/web/live/* ${PROJECT_SOURCE_DIR}/web/panel/*)
set(page ${PROJECT_BINARY_DIR}/live)
add_custom_command(OUTPUT ${page}/main.js ${page}/page.css VERBATIM
  DEPENDS ${page_sources} ${PROJECT_SOURCE_DIR}/package-lock.json
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND node_modules/.bin/esbuild web/live/main.ts web/panel/page.css --bundle --minify --format=esm
    --entry-names=[name] --outdir=${page} --log-level=warning)
orrery_embed(orrery_live ${page}/main.js ${page}/page.css)
