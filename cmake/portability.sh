#!/usr/bin/env bash
# Builds and runs the tests with other compilers, standards and systems. cmake/matrix.sh varies the runtime instead.
set -euo pipefail

usage() {
  cat <<END
Usage: cmake/portability.sh ROW [AREA...]     an area is a folder of tests/; with none, the portable ones

  c++23      g++ as C++23, on the default device
  libc++     clang 19 with libc++ as C++23, on the default device
  libc++14   clang 14 with its libc++, as in Xcode 14, on the default device
  microsoft  clang with Microsoft's extensions and late parsing of templates, on the default device
  aarch64    g++ for 64-bit ARM, under qemu-user, on the host accelerator
  windows    MinGW-w64, under Wine, on the host accelerator unless AMP_DEVICE is set
END
}

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/cmake/packages.sh"
source "$root/cmake/tally.sh"
row=${1:-}
areas=("${@:2}")
build=$root/build-${row//+/x}
if ((${#areas[@]} == 0)); then
  areas=(algorithm containers control_flow debugging graphics language porting program)
  [[ $row != windows ]] || areas+=(structure) # A program and a DLL.
fi

# Usage: configure "PACKAGES" CMAKE_OPTION...
configure() {
  # The unquoted lists are meant to split into words.
  need_packages catch2 cmake ninja-build ocl-icd-opencl-dev $1
  cmake -S "$root" -B "$build" -G Ninja --log-level=ERROR -DAMP_BUILD_TESTS=ON -DAMP_UNITY_LIBRARY=ON \
    -DAMP_TEST_FOLDERS="$(IFS=';' && echo "${areas[*]}")" "${@:2}"
}

# Gives a cross compiler the OpenCL and Catch2 headers without the rest of /usr/include.
prepare_sdk() {
  mkdir -p "$build/sdk"
  ln -sfn /usr/include/CL /usr/include/catch2 "$build/sdk"
  cat >"$build/sdk/Catch2Config.cmake" <<'END'
add_library(Catch2::Catch2 INTERFACE IMPORTED)
target_include_directories(Catch2::Catch2 INTERFACE "${CMAKE_CURRENT_LIST_DIR}")
END
}

opencl_functions() { grep -ohE '^cl[A-Z][A-Za-z0-9]+' /usr/include/CL/cl.h | sort -u; }

# A loader that finds no platform. Debian's own would need the machine to take packages for a second architecture.
prepare_aarch64_loader() {
  opencl_functions | sed 's/.*/extern "C" int &() { return -1001; }/' |
    aarch64-linux-gnu-g++ -shared -fPIC -Wl,-soname,libOpenCL.so -x c++ - -o "$build/sdk/libOpenCL.so"
}

prepare_windows_import_library() {
  { echo EXPORTS && opencl_functions; } >"$build/sdk/OpenCL.def"
  x86_64-w64-mingw32-dlltool --input-def "$build/sdk/OpenCL.def" --dllname OpenCL.dll --output-lib "$build/sdk/libOpenCL.a"
}

run_area() {
  if [[ $row == windows ]]; then
    AMP_DEVICE=${AMP_DEVICE:-host} WINEDEBUG=-all WINEPREFIX=$build/wine wine "$build/tests/test_$1.exe" \
      '~[libm]~[lowering]~[opencl]~[large]~[.]'
  elif [[ $row == aarch64 ]]; then
    AMP_DEVICE=host qemu-aarch64 -L /usr/aarch64-linux-gnu "$build/tests/test_$1" '~[lowering]~[opencl]~[large]~[.]'
  else
    ctest --test-dir "$build" --output-on-failure --no-tests=error --tests-regex "^$1(.vectorised)?$"
  fi
}

case $row in
  c++23) configure "g++ $(missing_driver)" -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_STANDARD=23 ;;
  libc++)
    configure "clang-19 libc++-19-dev libc++abi-19-dev $(missing_driver)" -DCMAKE_CXX_COMPILER=clang++-19 \
      -DCMAKE_CXX_STANDARD=23 -DCMAKE_CXX_FLAGS=-stdlib=libc++
    ;;
  libc++14)
    configure "clang-14 libc++-14-dev libc++abi-14-dev $(missing_driver)" -DCMAKE_CXX_COMPILER=clang++-14 \
      -DCMAKE_CXX_FLAGS=-stdlib=libc++
    ;;
  microsoft)
    configure "clang $(missing_driver)" -DCMAKE_CXX_COMPILER=clang++ \
      -DCMAKE_CXX_FLAGS="-fms-extensions -fdelayed-template-parsing"
    ;;
  aarch64)
    need_packages catch2 g++-aarch64-linux-gnu ocl-icd-opencl-dev qemu-user
    prepare_sdk
    prepare_aarch64_loader
    configure "" --toolchain "$root/cmake/aarch64.cmake" -DCatch2_DIR="$build/sdk" \
      -DOpenCL_INCLUDE_DIR="$build/sdk" -DOpenCL_LIBRARY="$build/sdk/libOpenCL.so"
    ;;
  windows)
    need_packages catch2 clang-19 g++-mingw-w64-x86-64-posix lld-19 llvm-19 ocl-icd-opencl-dev wine wine64
    prepare_sdk
    prepare_windows_import_library
    configure "" --toolchain "$root/cmake/mingw.cmake" -DCatch2_DIR="$build/sdk" \
      -DOpenCL_INCLUDE_DIR="$build/sdk" -DOpenCL_LIBRARY="$build/sdk/libOpenCL.a"
    ;;
  -h | --help) usage && exit ;;
  *) usage >&2 && exit 2 ;;
esac

cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}" \
  --target "${areas[@]/#/test_}" -- -k 0

run_each run_area "${areas[@]}"
