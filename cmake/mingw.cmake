# A toolchain file that builds for 64-bit Windows with Debian's MinGW-w64. cmake/portability.sh uses it.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_CXX_FLAGS_INIT -Wa,-mbig-obj)  # Unoptimised, a file can have more sections than the usual format holds.

# On such files, the archiver and the linker of binutils 2.40 take minutes. Debian's g++ will use no other linker.
set(CMAKE_AR /usr/lib/llvm-19/bin/llvm-ar)
set(CMAKE_RANLIB /usr/lib/llvm-19/bin/llvm-ranlib)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name= OUTPUT_VARIABLE gcc_libraries
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(link "clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -static -pthread -L${gcc_libraries} \
<LINK_FLAGS> <OBJECTS> -o <TARGET> <LINK_LIBRARIES>")
set(CMAKE_CXX_LINK_EXECUTABLE "${link}")
set(CMAKE_CXX_CREATE_SHARED_LIBRARY "${link} -shared -Wl,--out-implib,<TARGET_IMPLIB>")
set(CMAKE_USER_MAKE_RULES_OVERRIDE "${CMAKE_CURRENT_LIST_FILE}")  # Read again, after CMake has set its own link rules.
