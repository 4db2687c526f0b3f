# gyro_try_cuda(NVCC HOST PROBLEM) builds a one-line program with that toolkit and host compiler. It sets PROBLEM to the
# first error, or to nothing. As a script, with -DNVCC= and -DHOST=, this fails where the pair does.

function(gyro_try_cuda nvcc host problem)
    set(folder ${CMAKE_BINARY_DIR}/try-cuda)
    file(WRITE ${folder}/try.cu "#include <curand_kernel.h>\n#include <ranges>\n__global__ void idle() {} int main() { idle<<<1, 1>>>(); }\n")
    execute_process(COMMAND ${nvcc} -std=c++20 -ccbin ${host} try.cu -o try WORKING_DIRECTORY ${folder}
                    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    file(REMOVE_RECURSE ${folder})
    string(REGEX MATCH "[^\n]*(error|fatal)[^\n]*" first "${output}")
    if(status EQUAL 0)
        set(first "")
    elseif(NOT first)
        set(first "it ended with ${status}")
    endif()
    set(${problem} "${first}" PARENT_SCOPE)
endfunction()

# gyro_gpu_generations(NVCC WANTED RESULT) keeps those of WANTED that the toolkit knows and that gyrolume runs on.
function(gyro_gpu_generations nvcc wanted result)
    execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known)
    set(kept "")
    foreach(generation IN LISTS wanted)
        if(generation LESS 75)
            message(STATUS "A GPU here is of generation ${generation}, older than Turing's 75. The CPU back end serves instead of it")
        elseif(known MATCHES "sm_${generation}\n")
            list(APPEND kept ${generation}-real)
        endif()
    endforeach()
    # From Turing's PTX, a driver compiles for any later card that has no machine code here.
    set(${result} ${kept} 75-virtual PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
    gyro_try_cuda(${NVCC} ${HOST} problem)
    if(problem)
        message(FATAL_ERROR "${problem}")
    endif()
endif()
