# What every target of this project is compiled with.
add_library(gyro_options INTERFACE)
target_include_directories(gyro_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(gyro_options INTERFACE GYRO_WITH_CUDA=${GYRO_WITH_CUDA} GYRO_VERSION="${PROJECT_VERSION}")
target_compile_options(gyro_options INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -Wpedantic -Wshadow -Wconversion -fno-math-errno>
    $<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${GYRO_WERROR}>>:-Werror>
    # GCC 12 sees overlapping copies in the standard library's strings where there are none (its bug 105329).
    $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>
    # Uncompressed, so that a kernel's code size can be read.
    $<$<COMPILE_LANGUAGE:CUDA>:--no-compress --threads=0>
    $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<BOOL:${GYRO_WERROR}>>:--Werror=all-warnings>)
if(GYRO_SANITIZE)
    target_compile_options(gyro_options INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${GYRO_SANITIZE} -fno-sanitize-recover=all>)
    target_link_options(gyro_options INTERFACE -fsanitize=${GYRO_SANITIZE})
endif()

# Lists the sources under the calling folder. Without CUDA, it leaves out *.cu and whatever has cuda in its path.
function(gyro_sources result)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
    if(NOT GYRO_WITH_CUDA)
        list(FILTER sources EXCLUDE REGEX "cuda|\\.cu$")
    endif()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()
