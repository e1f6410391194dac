# A toolchain file that builds for 64-bit ARM Linux with Debian's cross compiler. cmake/portability.sh uses it.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
