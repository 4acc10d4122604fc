cmake_minimum_required(VERSION 3.22)
project(orrery VERSION 0.1.0 LANGUAGES C)

option(ORRERY_TESTS "Build the tests and benchmarks" ON)
option(ORRERY_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")

# A fused multiply-add would make schema arithmetic differ from JavaScript's.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -ffp-contract=off)
add_compile_definitions(ORRERY_VERSION="${PROJECT_VERSION}")
if(ORRERY_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(${sanitizers} -g -O1 -fno-omit-frame-pointer)
  add_link_options(${sanitizers})
endif()

include(cmake/embed.cmake)
include(cmake/dependency.cmake)

add_subdirectory(src)
add_subdirectory(cli)
if(ORRERY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
