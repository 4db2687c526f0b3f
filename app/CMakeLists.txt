# The command line, the window and its panels.

gyro_sources(sources)
list(FILTER sources EXCLUDE REGEX "^(main.cpp|python/)")
add_library(gyro_app STATIC ${sources})
gyro_embed(gyro_app assetFiles PATTERNS assets/lessons/*.toml assets/recordings/*.json assets/*/*.png NAMED font.ttf ${GYRO_FONT})
target_compile_definitions(gyro_app PUBLIC GLFW_INCLUDE_NONE IMGUI_DEFINE_MATH_OPERATORS)
target_compile_options(gyro_app PRIVATE $<$<CONFIG:Release>:-O1>) # Nothing here is hot, and it halves the build.
set_source_files_properties(cli/command_line.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(gyro_app PUBLIC gyro_render gyro_imgui PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)

add_executable(gyrolume main.cpp)
target_link_libraries(gyrolume PRIVATE gyro_app)
