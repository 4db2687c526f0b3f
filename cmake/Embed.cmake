# gyro_embed(TARGET FUNCTION [PATTERNS pattern...] [NAMED name file...]) puts files inside a target, and defines the
# C++ function that lists them (see sim/base/embedded.hpp). A pattern is relative to the top of the checkout.
function(gyro_embed target function)
    cmake_parse_arguments(PARSE_ARGV 2 given "" "" "PATTERNS;NAMED")
    list(TRANSFORM given_PATTERNS PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB names CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${given_PATTERNS})
    foreach(name IN LISTS names)
        list(APPEND given_NAMED ${name} ${PROJECT_SOURCE_DIR}/${name})
    endforeach()

    set(index 0)
    while(given_NAMED)
        list(POP_FRONT given_NAMED name file)
        set(start ${function}${index})
        string(APPEND blobs
               "asm(\".pushsection .rodata\\n${start}: .incbin \\\"${file}\\\"\\n${start}End: .byte 0\\n.popsection\");\n"
               "extern \"C\" const char ${start}[], ${start}End[];\n")
        string(APPEND entries "        {\"${name}\", {${start}, ${start}End}},\n")
        list(APPEND files ${file})
        math(EXPR index "${index} + 1")
    endwhile()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "sim/base/embedded.hpp"

@blobs@
namespace gyro {

EmbeddedFiles @function@() {
    static const EmbeddedFile files[] = {
@entries@    };
    return files;
}

}  // namespace gyro
]])
    set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${files}" SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(${target} PRIVATE ${output})
endfunction()
