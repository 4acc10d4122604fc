add_library(mock_driver MODULE mock.c)
target_include_directories(mock_driver SYSTEM PRIVATE ${vulkan_INCLUDE_DIR})
# It keeps its counts from one Vulkan instance to the next.
target_link_options(mock_driver PRIVATE LINKER:-z,nodelete)
target_link_libraries(mock_driver PRIVATE ${CMAKE_DL_LIBS})
