include(GoogleTest)

add_library(test_support STATIC support/support.cpp support/process.cpp)
target_link_libraries(test_support PUBLIC gyro_sim GTest::gtest GTest::gtest_main)
target_compile_definitions(test_support PUBLIC GYRO_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>)

# A test counts as hung after four minutes, or an hour under a sanitizer. The longest takes about a quarter of that.
set(patience 240)
if(GYRO_SANITIZE)
    set(patience 3600)
endif()
target_compile_definitions(test_support PRIVATE GYRO_TEST_SECONDS=${patience})

# gyro_tests(NAME PATTERN LIBRARY...) builds the sources that match PATTERN, and that no earlier call took.
gyro_sources(untaken)
macro(gyro_tests name pattern)
    set(sources ${untaken})
    list(FILTER sources INCLUDE REGEX ${pattern})
    list(FILTER untaken EXCLUDE REGEX ${pattern})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE test_support ${ARGN})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                         PROPERTIES LABELS ${name} TIMEOUT ${patience} ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endmacro()

gyro_tests(thread_tests "^sim/live/" gyro_live) # Apart, so that ThreadSanitizer's build is small.
gyro_tests(sim_tests "^sim/" gyro_bench rapidcheck ZLIB::ZLIB gyro_gmp)
gyro_tests(render_tests "^render/" gyro_render)
gyro_tests(app_tests "^app/" gyro_app)
target_compile_definitions(app_tests PRIVATE GYRO_CMAKE="${CMAKE_COMMAND}" GYRO_CPACK="${CMAKE_CPACK_COMMAND}")
add_dependencies(sim_tests gyrolume)
add_dependencies(app_tests gyrolume)

if(TARGET _core)
    foreach(name module gpu openpmd examples package)
        add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -B -m unittest test_${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/python)
        set_tests_properties(Python.${name} PROPERTIES TIMEOUT ${patience} SKIP_REGULAR_EXPRESSION "SkipTest: There is no" ENVIRONMENT
            "PYTHONPATH=${PROJECT_BINARY_DIR}/python;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache;CMAKE=${CMAKE_COMMAND};BUILD=${PROJECT_BINARY_DIR}")
    endforeach()
    add_test(NAME Manual.PerformanceTablesMatchTheRecording COMMAND ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/assets/recordings/tables.py --check)
endif()

if(GYRO_SANITIZE MATCHES "address")
    foreach(program gyrolume sim_tests render_tests app_tests)
        target_sources(${program} PRIVATE support/leaks.cpp)
    endforeach()
endif()
