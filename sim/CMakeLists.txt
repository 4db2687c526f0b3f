# Three libraries, with no OpenGL and no ImGui: the physics and its files, the benchmarks, and the simulation thread.

gyro_sources(sources)
list(REMOVE_ITEM sources parallel/mpi/module.cpp push/linked_flight.cu)
if(suitable_openpmd)
    list(REMOVE_ITEM sources io/openpmd/absent.cpp)
else()
    list(REMOVE_ITEM sources io/openpmd/reading.cpp io/openpmd/writing.cpp)
endif()
foreach(folder bench live)
    set(own ${sources})
    list(FILTER own INCLUDE REGEX "^${folder}/")
    list(FILTER sources EXCLUDE REGEX "^${folder}/")
    add_library(gyro_${folder} STATIC ${own})
endforeach()
add_library(gyro_sim STATIC ${sources})
if(GYRO_WITH_CUDA) # The driver links this object at run time.
    add_library(gyro_linked_flight OBJECT push/linked_flight.cu)
    set_target_properties(gyro_linked_flight PROPERTIES UNITY_BUILD OFF)
    target_compile_options(gyro_linked_flight PRIVATE --relocatable-device-code=true --maxrregcount=128)
    target_link_libraries(gyro_linked_flight PRIVATE gyro_options fmt::fmt)
    set(objects NAMED linked_flight.o ${CMAKE_CURRENT_BINARY_DIR}/linked_flight.o)
    add_custom_command(OUTPUT linked_flight.o DEPENDS gyro_linked_flight $<TARGET_OBJECTS:gyro_linked_flight>
                       COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_OBJECTS:gyro_linked_flight> linked_flight.o)
endif()
gyro_embed(gyro_sim simFiles PATTERNS assets/presets/*.toml sim/field/turbulence/phase.hpp sim/schema/formula_operations.hpp ${objects})
target_link_libraries(gyro_sim
    PUBLIC gyro_options fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE assimp::assimp FastFloat::fast_float gyro_xraylib hwy::hwy tomlplusplus::tomlplusplus ZLIB::ZLIB ${CMAKE_DL_LIBS})
if(suitable_openpmd)
    target_include_directories(gyro_sim SYSTEM PRIVATE ${GYRO_OPENPMD_INCLUDE_DIR})
    target_link_libraries(gyro_sim PRIVATE ${GYRO_OPENPMD_LIBRARY})
    set_source_files_properties(io/openpmd/reading.cpp io/openpmd/writing.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
target_link_libraries(gyro_bench PUBLIC gyro_sim)
target_link_libraries(gyro_live PUBLIC gyro_bench)

# The vector kernels keep vectors in structures, which rules out those of unknown length and single lanes.
# Variants of AVX-512 after Ice Lake's add nothing that they use.
set_source_files_properties(field/turbulence/simd_sum.cpp field/turbulence/simd_paired_sum.cpp PROPERTIES COMPILE_DEFINITIONS
    "HWY_DISABLED_TARGETS=~(HWY_AVX3_DL|HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_SSE2|HWY_NEON|HWY_NEON_WITHOUT_AES|HWY_EMU128)")

# Every strategy must round alike, wherever the compiler inlines the physics.
set_source_files_properties(emission/recorder.cpp detect/crossings.cpp cascade/cascade.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# Its vectors never cross a call that is not inlined, so how they would be passed does not matter.
set_source_files_properties(flow/cpu_step.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

# The compiler makes the vector code here. With no contraction, it rounds as the staged loops do.
set_source_files_properties(push/cpu_flight.cpp field/formula/formula_lanes.cpp PROPERTIES COMPILE_OPTIONS
    "-fopenmp-simd;-fno-trapping-math;-ffp-contract=off;$<$<CXX_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>")

if(GYRO_WITH_CUDA)
    target_link_libraries(gyro_sim PUBLIC CUDA::cudart_static)
    set_source_files_properties(emission/cuda_walks.cu emission/cuda_expansion.cu detect/detect_loops.cu cascade/cascade_loops.cu
        PROPERTIES COMPILE_OPTIONS "--fmad=false;--prec-div=false;--prec-sqrt=false")
    set_source_files_properties(flow/flow_loops.cu push/flight_loops.cu bench/modmul/chain_loops.cu field/turbulence/cuda/tensor_sum.cu
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_source_files_properties(flow/cuda_step.cu PROPERTIES COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false;--ftz=true")
    # It takes all 64 KB of its unit's constant memory.
    set_source_files_properties(field/turbulence/cuda/kernels.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_source_files_properties(compute/cuda_compile_job.cpp PROPERTIES COMPILE_DEFINITIONS
        GYRO_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
endif()
