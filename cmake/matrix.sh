#!/usr/bin/env bash
# Runs the test suite on other runtimes, and under the sanitizers.
set -euo pipefail

all=(system pocl intel rusticl host oclgrind address thread)

usage() {
  cat <<END
Usage: cmake/matrix.sh [ROW...]     with no row, all of them

  system    the default device and its driver, on both outputs
  pocl      the newest PoCL, from conda-forge (needs micromamba)
  intel     Intel's CPU runtime, from conda-forge (needs micromamba)
  rusticl   the bundle's tests on Mesa's GPU compiler; AMP_MATRIX_JOBS picks some, as the bundle's --only does
  host      the host accelerator, less the tests of lowering and of OpenCL
  oclgrind  Oclgrind with race detection, on the small cases
  address   AddressSanitizer and UndefinedBehaviorSanitizer
  thread    ThreadSanitizer, on the host accelerator
END
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/cmake/packages.sh"
source "$root/cmake/tally.sh"
processors=$(getconf _NPROCESSORS_ONLN)
suite=${AMP_MATRIX_BUILD:-$root/build-test}

# Some tests ask for more memory than there is.
export ASAN_OPTIONS=allocator_may_return_null=1 TSAN_OPTIONS=allocator_may_return_null=1

# Builds the tests of `cmake/run.sh test` and `thorough`, and runs nothing.
build_suite() {
  [[ -n ${AMP_MATRIX_BUILD:-} ]] || "$root/cmake/run.sh" thorough --show-only >/dev/null
}

# Usage: build_sanitized NAME FLAGS
build_sanitized() {
  need_packages g++ cmake ninja-build ocl-icd-opencl-dev catch2 libboost-dev libclblast-dev libfftw3-dev libopenblas-dev
  cmake -S "$root" -B "$root/build-$1" -G Ninja --log-level=WARNING -DAMP_BUILD_TESTS=ON -DAMP_UNITY_LIBRARY=ON \
    -DCMAKE_CXX_FLAGS="-O1 -g1 $2"
  cmake --build "$root/build-$1" --parallel "$processors" --target $(areas "$root/build-$1" | sed 's/^/test_/')
}

# The Catch2 programs of a build, by folder. Those of mpi and vendors need mpirun or settings, so only ctest runs them.
areas() {
  ninja -C "$1" -t targets all | sed -n 's/^test_\([a-z_]*\): .*/\1/p' | grep -vE '^(main|mpi|precompiled|vendors)$'
}

# Usage: run_cases BUILD SKIPPED_AREAS FILTER [WRAPPER...]
run_cases() {
  local area failed=0
  for area in $(areas "$1" | grep -vxE "$2"); do
    echo "-- $area"
    # The runtime's tests watch and stand in for a driver.
    AMP_BACKEND=$([[ $area != runtime ]] || echo opencl) AMP_CACHE_DIR=$1/kernel-cache \
      "${@:4}" "$1/tests/test_$area" "$3" "${no_tests_is_fine[@]}" || failed=1
  done
  return $failed
}

# Usage: run_on_conda_runtime PACKAGE
run_on_conda_runtime() {
  local prefix=${AMP_MATRIX_RUNTIMES:-$root/build-runtimes}/$1
  if [[ ! -d $prefix ]]; then
    command -v micromamba >/dev/null || { echo "micromamba is needed to install $1." >&2 && return 1; }
    echo "Installing $1 from conda-forge into $prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$1"
  fi
  AMP_BACKEND=opencl OCL_ICD_VENDORS=$prefix/etc/OpenCL/vendors LD_PRELOAD=$prefix/lib/libstdc++.so.6 \
    ctest --test-dir "$suite" --output-on-failure --parallel "$processors" \
    --exclude-regex '^(oclgrind|structure|sanitized|vendors)|[.]opencl$|direct$'
}

run_on_rusticl() {
  rm -rf "$suite"/{bundle,rusticl-report}
  "$root/cmake/rusticl.sh" && "$root/cmake/bundle/make.sh" "$suite" "$suite/bundle" &&
    "$suite/bundle/run.sh" --through "$root/cmake/rusticl.sh" --only "${AMP_MATRIX_JOBS:-^test_}" --report "$suite/rusticl-report"
}

run_row() {
  local on_host=('backend|runtime' '~[lowering]~[opencl]~[large]~[recovery]')
  case $1 in
    system) build_suite && ctest --test-dir "$suite" --output-on-failure --parallel "$processors" ;;
    pocl) build_suite && run_on_conda_runtime pocl ;;
    intel) build_suite && run_on_conda_runtime intel-opencl-rt ;;
    rusticl) build_suite && run_on_rusticl ;;
    host) build_suite && AMP_DEVICE=host run_cases "$suite" "${on_host[@]}" ;;
    oclgrind)
      build_suite && AMP_VECTORIZE=0 run_cases "$suite" 'algorithm|devices|differential|direct|fft|linalg|peers|runtime' \
        '~[large]~[lowering]~[real driver]' bash "$root/tests/programs/oclgrind.sh"
      ;;
    address)
      build_sanitized address "-fsanitize=address,undefined -fno-sanitize-recover=all" &&
        LSAN_OPTIONS=suppressions=$root/tests/programs/driver_leaks.txt run_cases "$root/build-address" none '~[large]'
      ;;
    thread) build_sanitized thread -fsanitize=thread && AMP_DEVICE=host run_cases "$root/build-thread" "${on_host[@]}" ;;
  esac
}

# Catch2 3 fails a program whose tests are all filtered out, unless told otherwise; version 2 lacks the option.
no_tests_is_fine=()
[[ ! -e /usr/include/catch2/catch_all.hpp ]] || no_tests_is_fine=(--allow-running-no-tests)

rows=("$@")
((${#rows[@]} > 0)) || rows=("${all[@]}")
for row in "${rows[@]}"; do
  [[ " ${all[*]} " == *" $row "* ]] && continue
  usage
  [[ $row == -h || $row == --help ]] && exit 0 || exit 2
done

run_each run_row "${rows[@]}"
