# libgpucc.a and the three variants of the allocation tracker, with the headers and sources that gpu-cc hands out.
add_subdirectory(emu)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/track[^/]*$")
add_library(gpucc STATIC ${sources})
target_include_directories(gpucc INTERFACE include)
target_link_libraries(gpucc PRIVATE gpucc_emu Threads::Threads ${CMAKE_DL_LIBS})

foreach(tracker track track_asan track_wrap)
    add_library(gpucc_${tracker} STATIC ${tracker}.c ranges.c)
endforeach()
set_target_properties(gpucc gpucc_track gpucc_track_asan gpucc_track_wrap PROPERTIES
    POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpu-cc")

add_library(gpucc_mpi STATIC mpi/buffers.c mpi/calls.c mpi/requests.c)
set_target_properties(gpucc_mpi PROPERTIES
    POSITION_INDEPENDENT_CODE ON ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/gpu-cc")

# Copies, under the build folder, the files of this folder that match the patterns.
function(gpucc_stage from to)
    list(TRANSFORM ARGN PREPEND "${from}/")
    file(GLOB files CONFIGURE_DEPENDS RELATIVE "${from}" ${ARGN})
    foreach(file IN LISTS files)
        set(copy "${PROJECT_BINARY_DIR}/${to}/${file}")
        add_custom_command(OUTPUT "${copy}" DEPENDS "${from}/${file}" COMMENT "" VERBATIM
            COMMAND "${CMAKE_COMMAND}" -E copy "${from}/${file}" "${copy}")
        list(APPEND staged "${copy}")
    endforeach()
    set(staged "${staged}" PARENT_SCOPE)
endfunction()

gpucc_stage("${CMAKE_CURRENT_SOURCE_DIR}/include" include/gpu-cc *.h)
gpucc_stage("${CMAKE_CURRENT_SOURCE_DIR}" share/gpu-cc/runtime *.c *.h emu/*.c emu/*.h mpi/*.c mpi/*.h)
gpucc_stage("${CMAKE_CURRENT_SOURCE_DIR}/opencl" share/gpu-cc/opencl *.cl)
add_custom_target(gpucc_runtime ALL DEPENDS ${staged})
add_dependencies(gpucc_runtime gpucc gpucc_mpi gpucc_track gpucc_track_asan gpucc_track_wrap)
