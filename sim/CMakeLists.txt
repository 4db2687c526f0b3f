# The physics, its files and its thread. No OpenGL and no ImGui.

file(GLOB resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/shaders/*
     ${PROJECT_SOURCE_DIR}/assets/*/*.toml ${PROJECT_SOURCE_DIR}/assets/recordings/*.json ${PROJECT_SOURCE_DIR}/assets/*/*.png)
foreach(name IN LISTS resources ITEMS sim/field/turbulence/phase.hpp)
    list(APPEND embedded ${name} ${PROJECT_SOURCE_DIR}/${name})
endforeach()
gyro_embed(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp ${embedded} font.ttf ${GYRO_FONT})

set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

gyro_sources(sources)
list(REMOVE_ITEM sources parallel/mpi/module.cpp)
add_library(gyro_sim STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
target_link_libraries(gyro_sim
    PUBLIC gyro_options fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE assimp::assimp FastFloat::fast_float gyro_xraylib hwy::hwy tomlplusplus::tomlplusplus ZLIB::ZLIB ${CMAKE_DL_LIBS})

# The vector kernel keeps vectors in structures, which rules out those of unknown length and single lanes.
# Variants of AVX-512 after Ice Lake's add nothing that it uses.
set_source_files_properties(field/turbulence/simd_sum.cpp PROPERTIES COMPILE_DEFINITIONS
    "HWY_DISABLED_TARGETS=~(HWY_AVX3_DL|HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_SSE2|HWY_NEON|HWY_NEON_WITHOUT_AES|HWY_EMU128)")

# Every strategy must round alike, wherever the compiler inlines the physics.
set_source_files_properties(emission/recorder.cpp PROPERTIES COMPILE_OPTIONS -ffp-contract=off)

# Its vectors never cross a call that is not inlined, so how they would be passed does not matter.
set_source_files_properties(flow/cpu_bulk.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

if(GYRO_WITH_CUDA)
    target_link_libraries(gyro_sim PUBLIC CUDA::cudart_static)
    set_source_files_properties(emission/cuda_walks.cu emission/cuda_expansion.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
    set_source_files_properties(flow/bulk_loops.cu flow/flow_loops.cu bench/modmul/chain_loops.cu field/turbulence/cuda/tensor_sum.cu
        PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    # It takes all 64 KB of its unit's constant memory.
    set_source_files_properties(field/turbulence/cuda/kernels.cu PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    set_source_files_properties(field/turbulence/cuda/compile_job.cpp PROPERTIES COMPILE_DEFINITIONS
        GYRO_CUDA_LIBRARY_FOLDER="${CUDAToolkit_LIBRARY_DIR}")
endif()
