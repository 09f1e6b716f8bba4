# The build folder mirrors the installed prefix (bin, include, lib, share), so gpu-cc finds its runtime in the same
# way in both. docs/install.md lists the options.
cmake_minimum_required(VERSION 3.22)
project(gpu-cc VERSION 0.1.0 LANGUAGES C CXX DESCRIPTION "Compiler from annotated sequential C to CUDA")

option(GPUCC_WERROR "Treat the compiler's warnings as errors" OFF)
option(GPUCC_SANITIZE "Build the translator and the runtime with ASan and UBSan" OFF)
option(GPUCC_SAMPLES "Build the samples" ON)
option(GPUCC_MPI "Build the samples with MPI, if it is found" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()
list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)

add_compile_definitions(_GNU_SOURCE)
# Assertions stay in every build: a stop is better than a wrong program.
add_compile_options(-UNDEBUG)
add_compile_options(-Wall -Wextra "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes>" "$<$<BOOL:${GPUCC_WERROR}>:-Werror>")
if(GPUCC_SANITIZE)
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(LibClang 17 REQUIRED)

add_subdirectory(pragmas)
add_subdirectory(runtime)
add_subdirectory(translator)
add_subdirectory(test)
if(GPUCC_SAMPLES)
    add_subdirectory(samples)
endif()
include(Install)
