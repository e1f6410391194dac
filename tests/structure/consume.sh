#!/usr/bin/env bash
# Builds and runs the project in consumer/, outside the checkout. Usage: consume.sh WAY CHECKOUT ARCHIVE
#
# find_package builds it header-only. To save minutes, the other ways link ARCHIVE, an ampcl::compiled built already.
set -euo pipefail

way=$1
checkout=$2
archive=$3
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp -r "$checkout/tests/structure/consumer" .

build_with_cmake() {
  cmake -S consumer -B build -G Ninja -Dway="$way" -Darchive="$archive" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
  cmake --build build --parallel 1
  if grep -E -- ' -W|catch2' build/compile_commands.json || [[ -n $(find build -name ampcl-src -prune -o -name 'test_*' -print) ]]; then
    echo "ampcl's own flags or tests reached its consumer"
    exit 1
  fi
  ctest --test-dir build --output-on-failure --no-tests=error
}

case $way in
  find_package)
    cmake -S "$checkout" -B ampcl -G Ninja
    cmake --install ampcl --prefix "$work/installed" >/dev/null
    mv installed moved
    build_with_cmake -DCMAKE_PREFIX_PATH="$work/moved"
    ninja -C build CMakeFiles/ampcl_compiled.dir/ampcl_compiled/amp/support/settings.ipp.cpp.o
    ;;
  fetch_content)
    # A repository of the files as they are now, committed or not.
    git init --quiet --initial-branch=main ampcl
    cp -r "$checkout"/{CMakeLists.txt,cmake,include,tests} ampcl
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
    read -ra flags < <(PKG_CONFIG_PATH=$(echo "$work"/ampcl-*/share/pkgconfig) pkg-config --cflags --libs ampcl)
    "${CXX:-c++}" -std=c++20 -DAMP_COMPILED consumer/squares.cpp "$archive" "${flags[@]}" -o squares
    ./squares
    ;;
  *)
    echo "Unknown way: $way"
    exit 2
    ;;
esac
