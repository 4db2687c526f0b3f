cmake_minimum_required(VERSION 3.25)
project(gyrolume VERSION 0.1.0 LANGUAGES C CXX)

set(GYRO_CUDA AUTO CACHE STRING "Build the CUDA back end: ON, OFF, or AUTO for wherever nvcc is found")
option(GYRO_TESTS "Build the tests" ON)
option(GYRO_UNITY "Compile sources in batches" ON)
option(GYRO_WERROR "Treat compiler warnings as errors" OFF)
set(GYRO_SANITIZE "" CACHE STRING "What to pass to -fsanitize=, such as thread")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}") # As fast here, and quicker to build.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)
include(cmake/Targets.cmake)

# Most of a small file's compile time goes into the standard headers, so files are compiled in batches.
set(CMAKE_UNITY_BUILD ${GYRO_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 12)

add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)
include(cmake/Mpi.cmake)
include(cmake/Install.cmake)
include(cmake/Python.cmake)

if(GYRO_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
