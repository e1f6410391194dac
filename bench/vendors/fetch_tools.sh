#!/usr/bin/env bash
# Fetches the GPU compilers that compare.py runs into a folder, on Debian 12. Only clang and libclc are installed.
set -euo pipefail

source "$(dirname "${BASH_SOURCE[0]}")/../../cmake/packages.sh"
mkdir -p "$1"
cd "$1"
need_packages clang-15 libclc-15 python3

if [[ ! -e debian/usr/bin/ocloc ]]; then
  # Installed, Intel's package would add a driver to the machine.
  apt-get download -qq -o APT::Sandbox::User="$(id -un)" \
    rocm-device-libs libigdgmm12 libigc1 libigdfcl1 libopencl-clang14 libllvmspirvlib14 intel-opencl-icd
  for package in *.deb; do dpkg --extract "$package" debian; done
  rm ./*.deb
fi
if [[ ! -e cuda/bin/nvdisasm ]]; then
  command -v micromamba >/dev/null || { echo "micromamba is needed to fetch NVIDIA's assembler." >&2 && exit 1; }
  micromamba create --quiet --yes --prefix "$PWD/cuda" --channel conda-forge 'cuda-nvcc-tools=12' 'cuda-nvdisasm=12'
fi
