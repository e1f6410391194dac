# Sourced by the scripts that set a machine up.

# What ampcl-port is built on.
port_tool_packages=(libclang-14-dev libclang-cpp14-dev llvm-14-dev)

# Installs those of the named Debian packages that are missing. Without apt it names them, and lets the build try.
need_packages() {
  if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed for you. You need your system's equivalents of:"
    echo "  $*"
    return
  fi

  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${missing[@]}" \
    >/dev/null
}

# Prints PoCL's package if the machine has no OpenCL driver yet.
missing_driver() {
  [[ -n ${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null ||
    echo pocl-opencl-icd
}

# Installs a package that not every release has, or else says what goes without it. Usage: want_package NAME PURPOSE
want_package() {
  if [[ -n $(apt-cache show "$1" 2>/dev/null) ]]; then
    need_packages "$1"
  elif ! command -v "$1" >/dev/null; then
    echo "There is no package of $1 here, so $2 are left out."
  fi
}
