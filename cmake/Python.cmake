# The Python module, where there is an interpreter with nanobind. The build's folder python/ can go on PYTHONPATH.
# The component "python" installs it into the same prefix as the program, which is then the package's folder.

if(GYRO_SANITIZE)
    return()
endif()
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
if(Python_FOUND)
    execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    find_package(nanobind 2.10 CONFIG QUIET)
endif()
if(NOT nanobind_FOUND)
    if(SKBUILD)
        message(FATAL_ERROR "The wheel needs Python's headers and nanobind.")
    endif()
    message(STATUS "Building no Python module, as there is no Python 3.10 or later with nanobind")
    return()
endif()

set_target_properties(gyro_sim PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(gyro_sim PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS app/python/module.cpp app/python/scripted_run.cpp)
target_link_libraries(_core PRIVATE gyro_sim)
target_link_options(_core PRIVATE -Wl,--exclude-libs,ALL) # So that it shares no CUDA runtime with another module.

set(package ${PROJECT_BINARY_DIR}/python/gyrolume)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package} BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB python_files CONFIGURE_DEPENDS app/python/gyrolume/*.py* app/python/gyrolume/py.typed)
file(MAKE_DIRECTORY ${package}/bin)
file(CREATE_LINK ${PROJECT_BINARY_DIR}/gyrolume ${package}/bin/gyrolume SYMBOLIC)
foreach(file IN LISTS python_files)
    cmake_path(GET file FILENAME name)
    file(CREATE_LINK ${file} ${package}/${name} SYMBOLIC)
endforeach()

find_program(GYRO_PATCHELF patchelf)
install(FILES ${python_files} DESTINATION . COMPONENT python EXCLUDE_FROM_ALL)
install(CODE "execute_process(COMMAND \"${Python_EXECUTABLE}\" \"${PROJECT_SOURCE_DIR}/app/python/packaging/bundle.py\"
                  \"${GYRO_PATCHELF}\" \"$<TARGET_FILE:_core>\" \"\${CMAKE_INSTALL_PREFIX}\" COMMAND_ERROR_IS_FATAL ANY)"
        COMPONENT python EXCLUDE_FROM_ALL)
