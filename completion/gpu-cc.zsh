#compdef gpu-cc

_arguments \
    '--backend=[what to build kernels for]:back end:(cuda emu opencl)' \
    '--arch=[the GPUs to build for]:architecture:_sequence compadd - sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120' \
    '-O0[plain kernels, one thread an iteration]' \
    '-fopenacc[read OpenACC too]' \
    '-fopenmp[read OpenMP target directives too]' \
    '--offload-omp[run OpenMP parallel loops on the GPU as well]' \
    '--auto[make a kernel of each loop that is proven parallel]' \
    '--suggest[print a patch that marks those loops]' \
    '--explain[say what was decided for each loop, and why]' \
    '--check[build a program that checks its directives as it runs]' \
    '--report=-[write a page with the C beside the CUDA]:page:_files' \
    '--report-profile=-[add a profile to that page]:profile:_files -g "*.json"' \
    '(--emit-dir)--emit-cuda[print the generated CUDA]' \
    '(--emit-cuda --emit-dir)--emit-opencl[print the generated OpenCL C]' \
    '(--emit-cuda)--emit-dir=[write a folder that builds without gpu-cc]:folder:_files -/' \
    '--no-libs[generate every kernel, and call no library for one]' \
    '--count-accesses[count memory transactions and bank conflicts on the emulator]' \
    '--dump-ir[print the intermediate representation]' \
    '-v[show the commands that are run]' \
    '-###[show the commands, and build nothing]' \
    '(- *)--help[list the options]' \
    '(- *)--version[print the version]' \
    '*:file:_files'
