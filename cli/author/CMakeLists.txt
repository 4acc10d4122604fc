orrery_dependency(curl curl/curl.h curl)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(orrery_author ${sources})
target_link_libraries(orrery_author PRIVATE orrery_cli dependency::curl dependency::png)
# Its checking macros expand to thousands of statements, which the linter counts.
target_compile_definitions(orrery_author PRIVATE CURL_DISABLE_TYPECHECK)
set_target_properties(orrery_author PROPERTIES OUTPUT_NAME orrery-author RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
