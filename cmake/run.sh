#!/usr/bin/env bash
# Installs what is missing, then builds and runs the demo, the tests or the benchmarks.
set -euo pipefail

usage() {
  cat <<END
Usage: cmake/run.sh demo [picture.png]   list the devices, render a Julia set, multiply matrices
       cmake/run.sh test [options]       run the tests; options go to ctest, such as -R trace
       cmake/run.sh thorough [options]   run the slower tests: other compilers, packaging, the examples
       cmake/run.sh bench [options]      run the benchmarks, or some: --benchmark_filter=triad
       cmake/run.sh port [-i] FILE...    port C++ AMP sources: print a diff, or rewrite them; --help says more
       cmake/run.sh bundle [folder]      pack the tests and benchmarks, to run on a machine with a GPU
       cmake/run.sh vendors              compile the benchmark's kernels for three vendors' GPUs, and count instructions
END
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/cmake/packages.sh"
job=${1:-}
build=$root/build-$job
[[ $job != thorough && $job != bundle ]] || build=$root/build-test
[[ $job != vendors ]] || build=$root/build-bench
processors=$(getconf _NPROCESSORS_ONLN)

# Usage: set_up PACKAGE...
set_up() {
  need_packages g++ cmake ninja-build ocl-icd-opencl-dev $(missing_driver) "$@"
}

# Usage: build "TARGETS" CMAKE_OPTION...
build() {
  cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DCMAKE_CXX_FLAGS="-O2 ${CXXFLAGS:-}" \
    -DAMP_UNITY_LIBRARY=ON -DAMP_WARNINGS_AS_ERRORS="${AMP_WARNINGS_AS_ERRORS:-OFF}" "${@:2}"
  cmake --build "$build" --target $1 --parallel "$processors"
}

run_tests() { ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$processors" "$@"; }

set_up_tests() {
  set_up catch2 libboost-dev libclblast-dev libfftw3-dev libopenblas-dev libopenmpi-dev "$@"
  want_package clang "the tests of the direct back end"
  want_package oclgrind "the race checks of generated code"
}

set_up_peers() {
  command -v ispc >/dev/null || cat <<END
ISPC is not on the PATH, so its column will be empty. Debian 12 has no package of it. Take it from ISPC's releases, or
run "micromamba create -p FOLDER -c conda-forge ispc" and add FOLDER/bin to the PATH.
END
  # OpenBLAS takes a processor that is newer than itself for a very old one.
  if grep -qsw avx512vl /proc/cpuinfo; then
    export OPENBLAS_CORETYPE=${OPENBLAS_CORETYPE:-SkylakeX}
  elif grep -qsw avx2 /proc/cpuinfo && ! grep -q AuthenticAMD /proc/cpuinfo; then
    export OPENBLAS_CORETYPE=${OPENBLAS_CORETYPE:-Haswell}
  fi
}

case $job in
  demo)
    set_up libcxxopts-dev libstb-dev
    build "devices julia matrix_product" -DAMP_BUILD_EXAMPLES=ON
    "$build/examples/devices"
    echo
    "$build/examples/julia" "${@:2}"
    echo
    "$build/examples/matrix_product"
    ;;
  test)
    set_up_tests
    build all -DAMP_BUILD_TESTS=ON -DAMP_THOROUGH_TESTS=OFF -DAMP_BUILD_EXAMPLES=OFF -DAMP_BUILD_BENCHMARKS=OFF \
      -DAMP_BUILD_PORT_TOOL=OFF
    run_tests --label-exclude thorough "${@:2}"
    ;;
  thorough)
    set_up_tests clang git libbenchmark-dev libcxxopts-dev libegl-dev libgl1-mesa-dri libopengl-dev libstb-dev \
      libx11-dev pkg-config "${port_tool_packages[@]}"
    build all -DAMP_BUILD_TESTS=ON -DAMP_THOROUGH_TESTS=ON -DAMP_BUILD_EXAMPLES=ON -DAMP_BUILD_BENCHMARKS=ON \
      -DAMP_BUILD_PORT_TOOL=ON
    run_tests --label-regex thorough "${@:2}"
    ;;
  bench)
    set_up libbenchmark-dev libboost-dev libclblast-dev libclfft-dev libfftw3-dev libhwy-dev \
      libopenblas-dev libopenmpi-dev
    set_up_peers
    build "bench bench_programs first_launch limits bench_algorithms" -DAMP_BUILD_BENCHMARKS=ON
    if (($# == 1)); then "$build/bench/bench_programs"; fi
    # A filter may match in only one of the two programs. If it matches in neither, the first says so.
    has_match() { "$build/bench/$1" "${@:2}" --benchmark_list_tests &>/dev/null; }
    if has_match bench "${@:2}" || ! has_match bench_algorithms "${@:2}"; then "$build/bench/bench" "${@:2}"; fi
    if has_match bench_algorithms "${@:2}"; then "$build/bench/bench_algorithms" "${@:2}"; fi
    if (($# == 1)); then "$build/bench/limits" && "$root/bench/startup/measure.sh" "$build/bench/first_launch"; fi
    if (($# == 1)) && [[ -e $root/.git ]]; then
      "$root/bench/startup/against_release.sh"
      "$root/bench/programs/starts.sh" "$build/bench/bench_programs" 559db9f
    fi
    if (($# == 1)) && command -v mpirun >/dev/null; then
      cmake --build "$build" --target bench_ranks
      bash "$root/cmake/on_ranks.sh" 2 --bind-to core:overload-allowed "$build/bench/bench_ranks"
    fi
    ;;
  port)
    # Only the diff may reach the standard output.
    set_up "${port_tool_packages[@]}" >&2
    build ampcl-port -DAMP_BUILD_PORT_TOOL=ON >&2
    exec "$build/ampcl-port" "${@:2}"
    ;;
  bundle)
    need_packages libclfft-dev libhwy-dev
    "$root/cmake/run.sh" thorough --show-only >/dev/null
    cmake --build "$build" --target bench_algorithms --parallel "$processors"
    "$root/cmake/bundle/make.sh" "$build" "${2:-$root/build-bundle}"
    ;;
  vendors)
    set_up libbenchmark-dev
    build bench -DAMP_BUILD_BENCHMARKS=ON
    "$root/bench/vendors/fetch_tools.sh" "$root/build-vendors"
    "$build/bench/bench" --gpu-sources "$root/build-vendors/sources"
    python3 "$root/bench/vendors/compare.py" "$root/build-vendors" "$root/build-vendors/sources"
    ;;
  -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
