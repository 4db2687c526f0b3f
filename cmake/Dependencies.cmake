# Each library comes from wherever find_package finds it, or else from a pinned release.

include(FetchContent)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_POLICY_VERSION_MINIMUM 3.10) # GLAD's release asks for a CMake older than version 4 supports.

# Downloads a release and builds it as a part of this project.
macro(gyro_fetch name repository tag)
    message(STATUS "${name} was not found: fetching ${tag}")
    FetchContent_Declare(${name} SYSTEM GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON)
    FetchContent_MakeAvailable(${name})
    if(EXISTS ${${name}_SOURCE_DIR}/CMakeLists.txt)
        set_property(DIRECTORY ${${name}_SOURCE_DIR} PROPERTY EXCLUDE_FROM_ALL ON)
    endif()
endmacro()

macro(gyro_need package version name repository tag)
    find_package(${package} ${version} CONFIG QUIET)
    if(NOT ${package}_FOUND)
        gyro_fetch(${name} ${repository} ${tag})
    endif()
endmacro()

set(HWY_ENABLE_CONTRIB OFF CACHE BOOL "")
set(HWY_ENABLE_EXAMPLES OFF CACHE BOOL "")
set(HWY_ENABLE_TESTS OFF CACHE BOOL "")
set(GLFW_BUILD_WAYLAND OFF)
set(GLM_BUILD_LIBRARY OFF)
set(GLAD_API "gl=4.3" CACHE STRING "")
set(GLAD_PROFILE core CACHE STRING "")
set(GLAD_EXTENSIONS GL_KHR_debug CACHE STRING "")
set(GLAD_REPRODUCIBLE ON CACHE BOOL "")
set(INSTALL_GTEST OFF)
foreach(option BUILD_TESTS BUILD_ALL_IMPORTERS_BY_DEFAULT INSTALL WARNINGS_AS_ERRORS)
  set(ASSIMP_${option} OFF CACHE BOOL "")
endforeach()
foreach(option NO_EXPORT BUILD_OBJ_IMPORTER BUILD_STL_IMPORTER)
  set(ASSIMP_${option} ON CACHE BOOL "")
endforeach()
set(BUILD_SHARED_LIBS OFF) # Which assimp would turn on for all.

find_package(Threads REQUIRED)
find_package(PNG REQUIRED)
find_package(ZLIB REQUIRED)
find_path(GYRO_EGL_INCLUDE_DIR EGL/egl.h REQUIRED)

# xraylib has no CMake build, so it cannot be fetched.
find_path(GYRO_XRAYLIB_INCLUDE_DIR xraylib.h PATH_SUFFIXES xraylib REQUIRED)
find_library(GYRO_XRAYLIB_LIBRARY xrl REQUIRED)
add_library(gyro_xraylib INTERFACE)
target_include_directories(gyro_xraylib SYSTEM INTERFACE ${GYRO_XRAYLIB_INCLUDE_DIR})
target_link_libraries(gyro_xraylib INTERFACE ${GYRO_XRAYLIB_LIBRARY})

# openPMD-api is optional. Its own CMake package would ask for the headers of HDF5 and ADIOS2, which nothing here needs.
find_path(GYRO_OPENPMD_INCLUDE_DIR openPMD/Series.hpp)
find_library(GYRO_OPENPMD_LIBRARY openPMD)
if(GYRO_OPENPMD_INCLUDE_DIR AND GYRO_OPENPMD_LIBRARY)
    file(STRINGS ${GYRO_OPENPMD_INCLUDE_DIR}/openPMD/version.hpp suitable_openpmd REGEX "OPENPMDAPI_VERSION_MINOR (1[7-9]|[2-9][0-9])")
endif()

gyro_need(assimp "" assimp assimp/assimp v6.0.2)
gyro_need(CLI11 2.1 cli11 CLIUtils/CLI11 v2.5.0)
gyro_need(FastFloat 8 fast_float fastfloat/fast_float v8.0.2)
gyro_need(fmt 10 fmt fmtlib/fmt 11.2.0)
gyro_need(glad 0.1 glad Dav1dde/glad v0.1.36)
gyro_need(glfw3 3.3 glfw glfw/glfw 3.4)
gyro_need(glm "" glm g-truc/glm 1.0.1)
gyro_need(hwy 1.2 highway google/highway 1.2.0)
gyro_need(nlohmann_json 3.11 json nlohmann/json v3.11.3)
gyro_need(tomlplusplus 3.3 tomlplusplus marzer/tomlplusplus v3.4.0)
if(GYRO_TESTS)
    find_path(GYRO_GMP_INCLUDE_DIR gmpxx.h REQUIRED)
    find_library(GYRO_GMP_LIBRARY gmp REQUIRED)
    find_library(GYRO_GMPXX_LIBRARY gmpxx REQUIRED)
    add_library(gyro_gmp INTERFACE)
    target_include_directories(gyro_gmp SYSTEM INTERFACE ${GYRO_GMP_INCLUDE_DIR})
    target_link_libraries(gyro_gmp INTERFACE ${GYRO_GMPXX_LIBRARY} ${GYRO_GMP_LIBRARY})

    gyro_need(GTest 1.12 googletest google/googletest v1.17.0)
  find_package(rapidcheck CONFIG QUIET)
  if(NOT rapidcheck_FOUND) # It has no releases, and a commit cannot be fetched shallowly.
    FetchContent_Declare(rapidcheck SYSTEM GIT_REPOSITORY https://github.com/emil-e/rapidcheck.git
                         GIT_TAG ff6af6fc683159deb51c543b065eba14dfcf329b)
    FetchContent_MakeAvailable(rapidcheck)
  endif()
endif()
if(NOT TARGET hwy::hwy)
    add_library(hwy::hwy ALIAS hwy)
endif()
if(NOT TARGET glad::glad)
    add_library(glad::glad ALIAS glad)
endif()

# Dear ImGui and ImPlot ship no build files, so their packages differ, and the two must match. They are taken
# from the system only as a pair, and only with the fonts that scale at run time (ImGui 1.92).
find_path(GYRO_IMGUI_INCLUDE_DIR imgui_impl_glfw.h PATH_SUFFIXES imgui)
find_library(GYRO_IMGUI_LIBRARY imgui)
find_library(GYRO_IMPLOT_LIBRARY implot)
if(GYRO_IMGUI_LIBRARY AND GYRO_IMPLOT_LIBRARY AND EXISTS ${GYRO_IMGUI_INCLUDE_DIR}/implot.h)
    file(STRINGS ${GYRO_IMGUI_INCLUDE_DIR}/imgui.h suitable_imgui REGEX "define IMGUI_VERSION +\"1\\.92")
endif()
if(suitable_imgui)
    add_library(gyro_imgui INTERFACE)
    target_include_directories(gyro_imgui SYSTEM INTERFACE ${GYRO_IMGUI_INCLUDE_DIR})
    target_link_libraries(gyro_imgui INTERFACE ${GYRO_IMPLOT_LIBRARY} ${GYRO_IMGUI_LIBRARY} glfw)
else()
    gyro_fetch(imgui ocornut/imgui v1.92.5)
    gyro_fetch(implot epezent/implot v0.17)
    file(GLOB imgui_sources ${imgui_SOURCE_DIR}/*.cpp ${implot_SOURCE_DIR}/*.cpp)
    list(FILTER imgui_sources EXCLUDE REGEX "_demo\\.cpp$")
    add_library(gyro_imgui STATIC ${imgui_sources} ${imgui_SOURCE_DIR}/misc/cpp/imgui_stdlib.cpp
                ${imgui_SOURCE_DIR}/backends/imgui_impl_glfw.cpp ${imgui_SOURCE_DIR}/backends/imgui_impl_opengl3.cpp)
    target_include_directories(gyro_imgui SYSTEM PUBLIC ${imgui_SOURCE_DIR} ${imgui_SOURCE_DIR}/backends
                               ${imgui_SOURCE_DIR}/misc/cpp ${implot_SOURCE_DIR})
    target_link_libraries(gyro_imgui PUBLIC glfw ${CMAKE_DL_LIBS})
endif()

find_file(GYRO_FONT NAMES Ubuntu-R.ttf DejaVuSans.ttf PATHS /usr/share
          PATH_SUFFIXES fonts fonts/truetype/ubuntu fonts/truetype/dejavu fonts/TTF fonts/dejavu-sans-fonts fonts/truetype
          DOC "The TrueType font to embed" REQUIRED)
