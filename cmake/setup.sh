# Shared by ./run and ./run-tests. gyro_build TARGET sets up whatever is missing, builds, and leaves the
# build folder in $build. It speaks only on standard error. Source it with $root set to the checkout.
#
#   GYROLUME_CUDA=OFF     build for the CPU alone
#   GYROLUME_CONDA=none   use the system's packages even where there is a conda; or name the program to use
#   GYROLUME_CMAKE_ARGS   further arguments for CMake

environment=$root/.env

say() { printf 'gyrolume: %s\n' "$*" >&2; }
have() { command -v "$1" > /dev/null 2>&1; }

find_conda() {
    [ "${GYROLUME_CONDA:-}" != none ] || return 0
    local candidate
    for candidate in "${GYROLUME_CONDA:-}" micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
        if [ -n "$candidate" ] && have "$candidate"; then
            echo "$candidate"
            return
        fi
    done
}

# The system's nvcc, if it is of CUDA 12 or later.
find_nvcc() {
    local candidate
    for candidate in "${CUDACXX:-nvcc}" "${CUDA_HOME:-/usr/local/cuda}/bin/nvcc" /opt/cuda/bin/nvcc; do
        if have "$candidate" && [[ $("$candidate" --version) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
            command -v "$candidate"
            return
        fi
    done
}

# The CUDA release to install for the NVIDIA driver, if there is a driver that can run one.
cuda_for_driver() {
    local smi=nvidia-smi
    have $smi || smi=/usr/lib/wsl/lib/nvidia-smi
    have $smi && [[ $($smi 2> /dev/null) =~ CUDA[A-Z\ ]*\ Version:\ ([0-9]+)\.([0-9]+) ]] || return 0
    # No newer than the driver, so that it can also compile PTX.
    ((BASH_REMATCH[1] < 12)) || echo "cuda-version>=12,<=${BASH_REMATCH[1]}.${BASH_REMATCH[2]}"
}

# conda's GCC cannot link from a path with a space. The environment of such a checkout lies elsewhere, behind a link.
place_environment() {
    [[ $environment == *[[:space:]]* ]] || return 0
    local parent=${XDG_DATA_HOME:-$HOME/.local/share}/gyrolume
    if [[ $parent == *[[:space:]]* ]]; then
        parent=/var/tmp/gyrolume-$UID
        mkdir -p "$parent"
        [ -O "$parent" ] || { say "$parent belongs to another user. Set XDG_DATA_HOME to a path with no space."; exit 1; }
    fi
    environment=$parent/env-$(cksum <<< "$root" | cut -d ' ' -f 1)
    [ -L "$root/.env" ] || rm -rf "$root/.env"
    ln -sfn "$environment" "$root/.env"
}

# Makes or updates the environment. Its stamp holds all that it was made from, its own place included.
prepare_environment() {
    local conda=$1 cuda=$2 stamp=$environment/made-from.yml wanted
    wanted="# $environment"$'\n'$(< "$root/environment.yml")
    if [ -n "$cuda" ]; then
        wanted+=$(printf '\n  - %s' "$cuda" cuda-nvcc cuda-cudart-dev cuda-cudart-static cuda-nvrtc-dev libcurand-dev)
    fi
    [ ! -f "$stamp" ] || [ "$(< "$stamp")" != "$wanted" ] || return 0

    say "making the environment in $environment with $conda${cuda:+, with the CUDA toolkit}. This happens once."
    rm -rf "$environment" "$build"
    local packages log=$root/build/environment.log
    mapfile -t packages < <(sed -n '/^dependencies:/,$s/^  - //p' <<< "$wanted")
    # "env create" would consult the default channels, whose terms a fresh Miniconda has not accepted.
    if ! "$conda" create --yes --prefix "$environment" --override-channels --channel conda-forge "${packages[@]}" > "$log" 2>&1; then
        tail -n 30 "$log" >&2
        say "$conda could not make the environment. GYROLUME_CONDA=none uses the system's packages instead."
        exit 1
    fi
    printf '%s\n' "$wanted" > "$stamp"
}

# Makes the environment, and tells whether its compiler works with this nvcc. Either answer is remembered.
suits_environment() {
    local conda=$1 nvcc=$2 verdict
    verdict=$root/build/nvcc-$({ echo "$nvcc"; "$nvcc" --version; cat "$root/environment.yml"; } | cksum | cut -d ' ' -f 1)
    [ ! -f "$verdict.fails" ] || return 1
    prepare_environment "$conda" ""
    [ ! -f "$verdict.works" ] || return 0
    if (cd "$root/build" && "$environment/bin/cmake" "-DNVCC=$nvcc" "-DHOST=$environment/bin/g++" -P "$root/cmake/TryCuda.cmake") > "$verdict.works" 2>&1; then
        return 0
    fi
    mv "$verdict.works" "$verdict.fails"
    cat "$verdict.fails" >&2
    say "$nvcc does not work with the environment's compiler, so it is not used."
    return 1
}

check_versions() {
    local compiler
    compiler=$("${CXX:-c++}" -dumpversion)
    [[ $(cmake --version) =~ ([0-9]+)\.([0-9]+) ]]
    ((BASH_REMATCH[1] * 100 + BASH_REMATCH[2] < 325 || ${compiler%%.*} < 12)) || return 0
    say "this needs CMake 3.25 and GCC 12, and the system's are older. Install micromamba or, on Ubuntu 22.04, run:"
    echo 'sudo apt-get install g++-12 pipx && pipx install cmake && export CC=gcc-12 CXX=g++-12 PATH=~/.local/bin:$PATH' >&2
    exit 1
}

# Without conda, CMake fetches the libraries, but these have to come from the system.
check_system() {
    local missing=() tool header
    for tool in "${CXX:-c++}" cmake git python3 make; do have "$tool" || missing+=("$tool"); done
    for header in gmpxx.h png.h xraylib/xraylib.h EGL/egl.h GL/gl.h X11/Xcursor/Xcursor.h X11/extensions/{Xrandr,Xinerama,XInput2}.h; do
        [ -e "/usr/include/$header" ] || missing+=("$header")
    done
    [ -n "$(find /usr/share/fonts \( -name DejaVuSans.ttf -o -name Ubuntu-R.ttf \) -print -quit 2> /dev/null)" ] ||
        missing+=("a font")
    ((${#missing[@]} > 0)) || check_versions
    ((${#missing[@]} > 0)) || return 0

    say "there is no micromamba, mamba or conda, and the system lacks: ${missing[*]}. Run this, then try again:"
    if have dnf; then
        echo "sudo dnf install gcc-c++ cmake make git python3 gmp-devel libpng-devel xraylib-devel libglvnd-devel libXcursor-devel libXrandr-devel libXinerama-devel libXi-devel dejavu-sans-fonts"
    elif have pacman; then
        echo "sudo pacman -S --needed gcc cmake make git python gmp libpng libglvnd libxcursor libxrandr libxinerama libxi ttf-dejavu  # and xraylib from the AUR"
    else
        echo "sudo apt-get update && sudo apt-get install g++ cmake make git python3 libgmp-dev libpng-dev libxrl-dev libegl-dev libgl-dev libxcursor-dev libxrandr-dev libxinerama-dev libxi-dev fonts-dejavu-core"
    fi >&2
    exit 1
}

# Runs a command with its output in a log, and shows the log's end if it fails.
quietly() {
    "$@" > "$build/setup.log" 2>&1 && return
    tail -n 30 "$build/setup.log" >&2
    say "setting up the build failed. The whole log is $build/setup.log."
    exit 1
}

# Makes the environment. It leaves CMake's options in $options, and the start of a PATH in $tools.
choose_options() {
    local conda nvcc="" cuda="" extra
    options=("-DGYRO_CUDA=${GYROLUME_CUDA:-AUTO}")
    conda=$(find_conda)
    [ -z "$conda" ] && [ ! -L "$environment" ] || place_environment
    if [ "${GYROLUME_CUDA:-}" != OFF ]; then
        nvcc=$(find_nvcc)
        if [ -n "$nvcc" ] && [ -n "$conda" ] && ! suits_environment "$conda" "$nvcc"; then
            nvcc=""
            [ -n "$(cuda_for_driver)" ] || [ "${GYROLUME_CUDA:-}" = ON ] || options=(-DGYRO_CUDA=OFF)
        fi
        [ -n "$nvcc" ] || cuda=$(cuda_for_driver)
    fi
    if [ -n "$conda" ]; then
        prepare_environment "$conda" "$cuda"
    elif [ "${GYROLUME_CONDA:-}" = none ] || [ ! -f "$environment/made-from.yml" ]; then
        environment=""
        check_system
        [ -z "$cuda" ] || say "building for the CPU. To use the NVIDIA GPU, install the CUDA toolkit or micromamba."
    fi
    if [ -n "$environment" ]; then
        tools=$environment/bin:
        [ -n "$nvcc" ] || [ ! -x "$environment/bin/nvcc" ] || nvcc=$environment/bin/nvcc
        options+=(-G Ninja "-DCMAKE_PREFIX_PATH=$environment" "-DCMAKE_C_COMPILER=$environment/bin/gcc"
            "-DCMAKE_CXX_COMPILER=$environment/bin/g++")
    fi
    [ -z "$nvcc" ] || options+=("-DGYRO_NVCC=$nvcc")
    ! have "${MPICXX:-mpicxx}" || options+=("-DGYRO_MPICXX=$(command -v "${MPICXX:-mpicxx}")")
    read -ra extra <<< "${GYROLUME_CMAKE_ARGS:-}"
    options+=("${extra[@]}")
}

# For the wheel: prints $tools and $options, a line each. $1 is the version of a Python that lacks its headers, or empty.
gyro_print_options() {
    local tools="" options conda headers=$root/build/python-$1 build=$root/build/default
    mkdir -p "$root/build"
    choose_options
    conda=$(find_conda)
    if [ -n "$1" ] && [ -n "$conda" ]; then
        [ -d "$headers" ] || "$conda" create --quiet --yes --prefix "$headers" --override-channels --channel conda-forge "python=$1" >&2
        options+=("-DPython_INCLUDE_DIR=$headers/include/python$1")
    fi
    printf '%s\n' "$tools" "${options[@]}"
}

set_up() {
    local options
    choose_options
    local stamp=$build/configured-with wanted="$root ${options[*]}"
    [ ! -f "$stamp" ] || [ "$(< "$stamp")" != "$wanted" ] || return 0
    say "configuring the build in $build."
    mkdir -p "$build"
    PATH=$tools$PATH quietly cmake --fresh -S "$root" -B "$build" "${options[@]}"
    sed -n 's/^-- Building for the CPU alone/gyrolume: building for the CPU alone/p; s/^-- A GPU/gyrolume: a GPU/p' "$build/setup.log" >&2
    printf '%s\n' "$wanted" > "$stamp"
}

gyro_build() {
    local tools="" lock
    build=$root/build/${GYROLUME_BUILD:-default}
    # Two of these at once would build over each other.
    mkdir -p "$root/build"
    exec {lock}> "$root/build/lock"
    ! have flock || flock "$lock"
    set_up
    # A build with nothing to do says nothing, so that standard error is the program's alone.
    if ! PATH=$tools$PATH cmake --build "$build" --target "$1" --parallel "$(nproc)" 2>&1 |
        sed -uE '/Re-checking globbed|no work to do|Built target/d' >&2; then
        say "the build failed."
        exit 1
    fi
    exec {lock}>&-
    ctest=${tools:+${tools%:}/}ctest
}
