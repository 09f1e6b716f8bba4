# shellcheck shell=bash
# The part of ./dev that installs what a machine lacks. On systems without apt it installs no packages, and CMake
# names what is missing.

OLDEST_LIBCLANG=17
TESTED_LIBCLANG=19
# One version of each linter, so that its verdict is the same everywhere.
LINTER_LLVM=19
LINTER_WHEELS=(ruff==0.17.8 mypy==2.5.0 clang-format==19.1.7 clang-tidy==19.1.0.1)

# The installed packages whose names match a pattern, oldest version first.
installed() {
    dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$1" 2>/dev/null | sed -n 's/^installed //p' | sort -V
}

is_installed() { [[ -n $(installed "$1" || true) ]]; }

as_root() {
    if ((EUID == 0)); then
        "$@"
    else
        have sudo || die "run this as root, then try again: $*"
        sudo "$@"
    fi
}

# Reads package names, and prints the versions of libclang among them that will do, oldest first.
usable_libclang() {
    sed -nE 's/^libclang-([0-9]+)-dev( .*)?$/\1/p' | awk -v oldest=$OLDEST_LIBCLANG '$1 >= oldest' | sort -n
}

libclang_to_install() {
    local versions
    versions=$(apt-cache search --names-only '^libclang-[0-9]+-dev$' | usable_libclang)
    grep -x $TESTED_LIBCLANG <<<"$versions" || tail -n 1 <<<"$versions"
}

# Boost's versions exclude one another, so this follows the one that is installed.
boost_context_package() {
    local headers
    headers=$(installed 'libboost[0-9]*-dev' | tail -n 1 || true)
    if [[ -n $headers ]]; then
        echo "libboost-context${headers#libboost}"
    else
        echo libboost-context-dev
    fi
}

# install_packages [test | lint]
install_packages() {
    have apt-get || return 0
    local package llvm wants_libclang=false wants_lit=false missing=()
    local packages=(gcc g++ make cmake ninja-build flex bison python3 libpng-dev libnetpbm-dev libjpeg-dev
        libcsv-dev libstb-dev libjansson-dev libisl-dev
        "$(boost_context_package)")
    case ${1:-} in
    test)
        packages+=(pkg-config dpkg-dev file valgrind libopenmpi-dev openmpi-bin)
        packages+=(pocl-opencl-icd ocl-icd-libopencl1 opencl-c-headers)
        # Ubuntu has Chromium only as a snap.
        have chromium || ! grep -qsx ID=debian /etc/os-release || packages+=(chromium-headless-shell)
        [[ -n $(lit_script) ]] || wants_lit=true
        ;;
    lint) packages+=(git shellcheck python3-venv) ;;
    esac
    for package in "${packages[@]}"; do
        is_installed "$package" || have "$package" || missing+=("$package")
    done
    llvm=$(installed 'libclang-*-dev' | usable_libclang | tail -n 1 || true)
    [[ -n $llvm || -n ${LibClang_ROOT:-} ]] || wants_libclang=true
    ((${#missing[@]})) || $wants_libclang || $wants_lit || return 0

    as_root apt-get update -qq
    [[ -n $llvm ]] || llvm=$(libclang_to_install)
    if $wants_libclang; then
        [[ -n $llvm ]] || die "apt offers no libclang $OLDEST_LIBCLANG or later here: docs/install.md says how to get it"
        missing+=("libclang-$llvm-dev")
    fi
    if $wants_lit; then
        [[ -n $llvm ]] || die "the tests need lit and FileCheck on the PATH: docs/install.md says how to get them"
        missing+=("llvm-$llvm-tools")
    fi
    say "installing ${missing[*]}"
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --no-remove \
        "${missing[@]}" >/dev/null
}

# Debian's newest lit, or else the one on the PATH.
lit_script() {
    compgen -G '/usr/lib/llvm-*/build/utils/lit/lit.py' | sort -V |
        awk -F '[-/]' -v oldest=$OLDEST_LIBCLANG '$5 >= oldest { found = $0 } END { print found }' | grep . ||
        command -v lit || true
}

run_lit() {
    local script
    script=$(lit_script)
    [[ -n $script ]] || die "the tests need lit and FileCheck: docs/install.md says how to get them"
    python3 "$script" "$@"
}

# install_linters FOLDER: puts the pinned linters on the PATH, from a virtual environment there if need be.
install_linters() {
    local venv=$1 wheel tool version missing=()
    PATH=$venv/bin:/usr/lib/llvm-$LINTER_LLVM/bin:$PATH
    for wheel in "${LINTER_WHEELS[@]}"; do
        tool=${wheel%==*} version=${wheel#*==}
        [[ $tool != clang-* ]] || version="version $LINTER_LLVM."
        [[ $("$tool" --version 2>/dev/null) == *" $version"* ]] || missing+=("$wheel")
    done
    ((${#missing[@]})) || return 0
    say "installing ${missing[*]} in $venv"
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check "${missing[@]}"
    hash -r
}
