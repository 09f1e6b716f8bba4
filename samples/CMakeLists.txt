# Each sample is built twice from the same files: bin/NAME by the gpu-cc of this build, and bin/NAME-sequential by the
# plain compiler, which ignores the pragmas.
find_package(PNG REQUIRED)
find_path(NETPBM_INCLUDE_DIR netpbm/pam.h REQUIRED)
find_library(NETPBM_LIBRARY netpbm REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
find_package(JPEG REQUIRED)
find_path(STB_INCLUDE_DIR stb/stb_easy_font.h REQUIRED)

if(NOT GPUCC_SAMPLE_BACKEND)
    find_program(GPUCC_NVCC nvcc PATHS /usr/local/cuda/bin)
    execute_process(COMMAND nvidia-smi -L OUTPUT_VARIABLE gpus ERROR_QUIET)
    set(backend emu)
    if(GPUCC_NVCC AND gpus MATCHES "GPU 0:")
        set(backend cuda)
    endif()
    set(GPUCC_SAMPLE_BACKEND ${backend} CACHE STRING "What runs the samples' kernels: cuda, emu or opencl" FORCE)
endif()
if(NOT GPUCC_SAMPLE_BACKEND MATCHES "^(cuda|emu|opencl)$")
    message(FATAL_ERROR "GPUCC_SAMPLE_BACKEND must be cuda, emu or opencl, not '${GPUCC_SAMPLE_BACKEND}'")
endif()
message(STATUS "Samples use the ${GPUCC_SAMPLE_BACKEND} back end")

add_library(samples_common STATIC
    common/allocate.c
    common/command_line.c
    common/csv_rows.c
    common/draw.c
    common/fail.c
    common/grey.c
    common/image.c
    common/image_jpeg.c
    common/image_netpbm.c
    common/image_png.c
    common/matrix_market.c
    common/option_values.c
    common/output.c
    common/plot.c
    common/progress.c
    common/ranks.c
    common/stopwatch.c
    common/table.c
    common/table_cell.c
    common/text_file.c
    common/vocabulary.c
    common/volume.c
    common/whole_file.c
    common/word_reader.c)
target_include_directories(samples_common SYSTEM PRIVATE "${NETPBM_INCLUDE_DIR}" "${STB_INCLUDE_DIR}" ${PNG_INCLUDE_DIRS})
target_compile_options(samples_common PRIVATE -O2)

# Linked before samples_common, this takes the place of its ranks.c.
set(samples_with_ranks apcluster hmm-train)
if(GPUCC_MPI)
    find_package(MPI 3.0 COMPONENTS C)
endif()
if(GPUCC_MPI AND MPI_C_FOUND)
    add_library(samples_mpi STATIC common/ranks.c)
    target_compile_definitions(samples_mpi PRIVATE WITH_MPI)
    target_link_libraries(samples_mpi PRIVATE MPI::MPI_C)
    separate_arguments(mpi_link_flags UNIX_COMMAND "${MPI_C_LINK_FLAGS}")
else()
    message(STATUS "Samples are built without MPI")
endif()

set(sample_libraries ${PNG_LIBRARIES} ${JPEG_LIBRARIES} "${NETPBM_LIBRARY}" "${CSV_LIBRARY}" "${JANSSON_LIBRARY}" -lm)
set(sample_flags --backend=${GPUCC_SAMPLE_BACKEND} -O2 -std=c11 -D_GNU_SOURCE -Wall -Wextra)
if(GPUCC_SANITIZE)
    list(APPEND sample_flags -fsanitize=address,undefined -fno-sanitize-recover=all)
endif()
# A change to any of these builds the samples again.
file(GLOB runtime_headers "${PROJECT_SOURCE_DIR}/runtime/include/*.h" "${PROJECT_SOURCE_DIR}/runtime/opencl/*.cl")
set(toolchain gpu-cc gpucc_runtime gpucc gpucc_mpi gpucc_track gpucc_track_asan ${runtime_headers})

# add_sample(NAME SOURCE...), where the sources are in the folder NAME.
function(add_sample name)
    list(TRANSFORM ARGN PREPEND "${name}/" OUTPUT_VARIABLE sources)
    if(TARGET samples_mpi AND name IN_LIST samples_with_ranks)
        set(mpi "$<TARGET_FILE:samples_mpi>" ${mpi_link_flags} ${MPI_C_LIBRARIES})
        set(mpi_target samples_mpi)
    endif()
    add_executable(${name}-sequential ${sources})
    target_compile_options(${name}-sequential PRIVATE -O2 -Wno-unknown-pragmas)
    target_link_libraries(${name}-sequential PRIVATE ${mpi_target} samples_common ${sample_libraries})

    file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}")
    set(objects "")
    foreach(source IN LISTS sources)
        set(object "${CMAKE_CURRENT_BINARY_DIR}/${source}.o")
        add_custom_command(OUTPUT "${object}"
            COMMAND gpu-cc ${sample_flags} -MD -MF "${object}.d" -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o "${object}"
            DEPENDS "${source}" ${toolchain}
            DEPFILE "${object}.d"
            COMMENT "Building ${source} with gpu-cc"
            VERBATIM)
        list(APPEND objects "${object}")
    endforeach()

    set(program "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${name}")
    add_custom_command(OUTPUT "${program}"
        COMMAND gpu-cc ${sample_flags} ${objects} ${mpi} "$<TARGET_FILE:samples_common>" ${sample_libraries}
            -o "${program}"
        DEPENDS ${objects} ${mpi_target} samples_common ${toolchain}
        COMMENT "Linking ${name} with gpu-cc"
        VERBATIM)
    add_custom_target(sample-${name} ALL DEPENDS "${program}")

    # For the benchmark and the bundle, which build the sample again, without MPI.
    list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/" OUTPUT_VARIABLE paths)
    list(JOIN paths "\", \"" paths)
    list(JOIN sample_libraries "\", \"" libraries)
    file(GENERATE OUTPUT "${name}.json" CONTENT "{\"backend\": \"${GPUCC_SAMPLE_BACKEND}\", \"sources\": [\"${paths}\"],
 \"libraries\": [\"$<TARGET_FILE:samples_common>\", \"${libraries}\"]}\n")

    install(PROGRAMS "${program}" DESTINATION ${program_destination})
    install(DIRECTORY ${name} DESTINATION share/gpu-cc/samples)
endfunction()

set(program_destination bin)
add_sample(apcluster assign.c capacity.c cluster.c main.c median.c propagate.c)
add_sample(brown bigrams.c cluster.c main.c order.c paths.c window.c)
add_sample(cslm corpus.c layers.c main.c model.c model_file.c network.c options.c safetensors.c)
add_sample(hmm-train baum_welch.c chain.c corpus.c exchange.c feature_files.c kind.c labels.c lines.c main.c models.c
    models_read.c options.c pass.c update.c)
add_sample(imfilter canny.c filters.c main.c smoothing.c wide.c)
add_sample(mahalanobis cholesky.c distances.c main.c)

# These stay off the PATH, where other packages have a `sparse` and a `surf`.
set(program_destination lib/gpu-cc/samples)
add_sample(gemv gemv.c main.c)
add_sample(sparse csr.c main.c sparse.c)
add_sample(logic formula.c main.c netlist.c simulate.c surveys.c walksat.c)
add_sample(nmf main.c nmf.c spectrogram.c wav.c)
add_sample(gbdt boost.c main.c model.c)
add_sample(swarm main.c mesh.c swarm.c)
add_sample(fdtd fdtd.c main.c surface.c)
add_sample(ldpc code.c decode.c main.c)
add_sample(walsh main.c walsh.c)
add_sample(match automaton.c main.c search.c)
add_sample(surf fit.c main.c surf.c)
add_sample(register blocks.c main.c pose.c radiograph.c similarity.c slides.c x_rays.c)
add_sample(tissue body.c main.c mesh.c tled.c)
add_sample(radar display.c main.c process.c)
add_sample(voxels main.c resample.c)

install(DIRECTORY common data pictures DESTINATION share/gpu-cc/samples)
install(FILES README.md DESTINATION share/gpu-cc/samples)
