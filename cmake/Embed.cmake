# gyro_embed(OUTPUT name file [name file]...) writes a source that holds the files, for sim/base/embedded.hpp.
function(gyro_embed output)
    set(pairs ${ARGN})
    set(index 0)
    while(pairs)
        list(POP_FRONT pairs name file)
        set(start gyroEmbedded${index})
        string(APPEND blobs
               "asm(\".pushsection .rodata\\n${start}: .incbin \\\"${file}\\\"\\n${start}End: .byte 0\\n.popsection\");\n"
               "extern \"C\" const char ${start}[], ${start}End[];\n")
        string(APPEND entries "        {\"${name}\", {${start}, ${start}End}},\n")
        list(APPEND files ${file})
        math(EXPR index "${index} + 1")
    endwhile()
    file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "sim/base/embedded.hpp"

@blobs@
std::span<const gyro::EmbeddedFile> gyro::embeddedFiles() {
    static const EmbeddedFile files[] = {
@entries@    };
    return files;
}
]])
    set_source_files_properties(${output} PROPERTIES OBJECT_DEPENDS "${files}")
endfunction()
