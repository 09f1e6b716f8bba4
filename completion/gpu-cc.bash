# shellcheck shell=bash
# Completes gpu-cc's own options in bash. All other words are completed as file names.
_gpu_cc() {
    local options='--backend= --arch= -O0 --explain --check --report= --report-profile= --emit-cuda --emit-opencl
        --emit-dir= --no-libs -fopenacc -fopenmp --offload-omp --auto --suggest --count-accesses --dump-ir
        -v -### --help --version'
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash splits --backend=emu into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    COMPREPLY=()
    case $option in
    --backend) mapfile -t COMPREPLY < <(compgen -W 'cuda emu opencl' -- "$word") ;;
    --arch) mapfile -t COMPREPLY < <(compgen -W 'sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120' -- "$word") ;;
    --emit-dir) compopt -o dirnames +o default ;;
    *) [[ $word != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word") ;;
    esac
    [[ ${COMPREPLY[*]} != *= ]] || compopt -o nospace
}
complete -o default -F _gpu_cc gpu-cc
