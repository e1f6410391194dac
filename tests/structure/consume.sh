#!/usr/bin/env bash
# Builds and runs the project in consumer/, outside the checkout. Usage: consume.sh WAY CHECKOUT ARCHIVE
#
# find_package builds it header-only, and pkg_config with the installed ampcl.cpp. To save minutes, the other ways link
# ARCHIVE, an ampcl::compiled built already. tests/programs builds with plain compiler commands.
set -euo pipefail

way=$1
checkout=$2
archive=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$checkout/tests/structure/consumer" .

unset CMAKE_CXX_COMPILER_LAUNCHER CXXFLAGS

fail() {
  echo "$1"
  exit 1
}

build_with_cmake() {
  cmake -S consumer -B build -G Ninja -Dway="$way" -Darchive="$archive" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  ! grep -E -- ' -W' build/compile_commands.json || fail "ampcl's warning flags reached its consumer."
  ! grep -E '^(Catch2|benchmark|cxxopts|STB|CPACK)_' build/CMakeCache.txt || fail "ampcl looked for its own packages."
  ! grep -E '/(tests|examples|bench)/' build/compile_commands.json || fail "ampcl's programs reached its consumer."

  cmake --build build --parallel 1
  ctest --test-dir build --output-on-failure --no-tests=error
  cmake --install build --prefix "$work/consumer_installed"
  [[ ! -e consumer_installed ]] || fail "ampcl installed itself with its consumer."

  # The quickest piece of ampcl::compiled shows that the target builds here.
  ninja -C build "$(ninja -C build -t targets all | grep -o '^[^:]*/config.hpp.cpp.o')"
}

case $way in
  find_package)
    cmake -S "$checkout" -B ampcl -G Ninja
    cmake --install ampcl --prefix "$work/installed" >/dev/null
    mv installed "moved elsewhere"
    ! grep -rlF -e "$checkout" -e "$work" "moved elsewhere" || fail "An installed file names where it was built."
    build_with_cmake -DCMAKE_PREFIX_PATH="$work/moved elsewhere"
    ;;
  fetch_content)
    # A repository of the files as they are now, committed or not.
    git init --quiet --initial-branch=main ampcl
    cp -r "$checkout"/{CMakeLists.txt,bench,cmake,examples,include,src,tests} ampcl
    git -C ampcl add .
    git -C ampcl -c user.name=test -c user.email=test@example.invalid commit --quiet --message=Snapshot
    build_with_cmake -Dampcl_location="file://$work/ampcl"
    ;;
  add_subdirectory)
    build_with_cmake -Dampcl_location="$checkout"
    ;;
  pkg_config)
    # From the CPack archive, which that tests too.
    cmake -S "$checkout" -B ampcl -G Ninja
    cmake --build ampcl --target package
    tar -xf ampcl/ampcl-*.tar.gz
    PKG_CONFIG_PATH=$(echo "$work"/ampcl-*/share/pkgconfig)
    export PKG_CONFIG_PATH
    read -ra flags < <(pkg-config --cflags --libs ampcl)
    "${CXX:-c++}" -std=c++20 -DAMP_COMPILED consumer/squares.cpp "$(pkg-config --variable=source ampcl)" "${flags[@]}" \
      -o squares
    ./squares
    ;;
  *)
    echo "Unknown way: $way"
    exit 2
    ;;
esac
