#!/usr/bin/env bash
# Runs a program on Mesa's rusticl, which compiles as for a GPU and runs on the processor. The driver is told to report
# itself as a GPU, so the program takes the library's GPU paths.
#
# Usage: cmake/rusticl.sh [PROGRAM [ARGUMENT...]]     with no program, it only fetches the driver
#
# Debian 12's Mesa allows 32 work-items and no doubles, so a newer one is unpacked from Debian 13 into build-rusticl, or
# into AMP_RUSTICL_FOLDER. Nothing of it is installed, and the program runs under that release's loader and C library.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/cmake/packages.sh"
folder=${AMP_RUSTICL_FOLDER:-$root/build-rusticl}
libraries=$folder/files/usr/lib/x86_64-linux-gnu

# An apt that sees only Debian 13, and a system on which nothing is installed.
separate_apt() {
  apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts=- -o Dir::State::Lists="$folder/lists" \
    -o Dir::State::status=/dev/null -o Dir::Cache="$folder/downloads" -o Debug::NoLocking=1 -o APT::Sandbox::User="$(id -un)" "$@"
}

fetch_driver() {
  # Mesa reads its maths library from a fixed path, which this package has.
  need_packages libclc-15
  local archive suite package
  archive=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' | sed -n 1p)
  [[ -n $archive ]] || { echo "rusticl is fetched on Debian 12, after apt-get update." >&2 && return 1; }
  echo "Unpacking Mesa's rusticl into $folder"
  mkdir -p "$folder"/{lists/partial,downloads/archives/partial,vendors}
  for suite in trixie trixie-backports; do
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $archive $suite main"
  done >"$folder/sources.list"
  separate_apt update
  separate_apt install --yes --download-only --no-install-recommends --target-release trixie-backports mesa-opencl-icd
  for package in "$folder"/downloads/archives/*.deb; do dpkg --extract "$package" "$folder/files"; done
  # Mesa looks for clang's headers in ../lib from the folder of clang's library.
  ln -sfn "$folder"/files/usr/lib/llvm-*/lib "$folder/files/usr/lib/lib"
  rm -r "$folder/lists" "$folder/downloads"
  echo "$libraries/libRusticlOpenCL.so.1" >"$folder/vendors/rusticl.icd"
}

[[ -e $folder/vendors/rusticl.icd ]] || fetch_driver
(($# > 0)) || exit 0
export OCL_ICD_VENDORS=$folder/vendors AMP_DEVICE=gpu MESA_SHADER_CACHE_DIR=$folder/shaders
export RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu RUSTICL_FEATURES=fp64
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" "$@"
