# Builds gyrolume-mpi.so beside the program, with the system's own mpicxx, so that it matches the system's launcher.

set(GYRO_MPI AUTO CACHE STRING "Build the module for MPI: ON, OFF, or AUTO for wherever mpicxx is found")
if(NOT GYRO_MPI STREQUAL "AUTO" AND NOT GYRO_MPI)
    return()
endif()
find_program(GYRO_MPICXX NAMES $ENV{MPICXX} mpicxx mpic++ DOC "MPI's wrapper around the C++ compiler")
if(NOT GYRO_MPICXX)
    if(NOT GYRO_MPI STREQUAL "AUTO")
        message(FATAL_ERROR "GYRO_MPI is ON, and no mpicxx was found. Set MPICXX to one.")
    endif()
    return()
endif()

set(GYRO_MPI_MODULE ${PROJECT_BINARY_DIR}/gyrolume-mpi.so)
get_filename_component(mpi_tools ${GYRO_MPICXX} DIRECTORY)
# The wrapper must find the compiler that it was made for, and not the one of our environment.
string(REPLACE "${PROJECT_SOURCE_DIR}/.env/bin:" "" system_path "${mpi_tools}:$ENV{PATH}")
add_custom_command(OUTPUT ${GYRO_MPI_MODULE} DEPENDS sim/parallel/mpi/module.cpp sim/parallel/mpi/link.hpp VERBATIM
    COMMAND ${CMAKE_COMMAND} -E env PATH=${system_path} ${GYRO_MPICXX} -std=c++11 -O2 -Wall -shared -fPIC
            -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX ${PROJECT_SOURCE_DIR}/sim/parallel/mpi/module.cpp -o ${GYRO_MPI_MODULE})
add_custom_target(gyro_mpi DEPENDS ${GYRO_MPI_MODULE})
add_dependencies(gyrolume gyro_mpi)
