# Draws a picture of the simulation with OpenGL. Only cuda_interop.cpp knows CUDA.

gyro_sources(sources)
add_library(gyro_render STATIC ${sources})
gyro_embed(gyro_render shaderFiles PATTERNS shaders/*)
target_include_directories(gyro_render SYSTEM PRIVATE ${GYRO_EGL_INCLUDE_DIR})
target_link_libraries(gyro_render PUBLIC gyro_live glad::glad glm::glm PRIVATE PNG::PNG)
