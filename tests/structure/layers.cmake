# Holds the rules for the layout of the headers. Usage: cmake -Dinclude=DIR -P layers.cmake
#
# 1. A header includes only its own layer and earlier ones.
# 2. Within a layer that has parts, it includes only its own part and earlier ones. Libraries are such parts, so there
#    is no cycle between them.
# 3. OpenCL's headers, calls, constants and types appear only in folders named opencl/.
# 4. An internal folder has at most `most_files` files.
cmake_minimum_required(VERSION 3.21)

# "public" is the top level, with containers/ and graphics/.
# Any other folder is a library built on it, and so is a top-level header of that name.
set(layers support ir analysis simplify lower codegen trace runtime host launch lang public library)

# Earlier layers that a layer must still know nothing of.
set(hidden_from_trace codegen)
set(hidden_from_runtime ir analysis simplify lower codegen trace)
set(hidden_from_library ir analysis simplify lower codegen trace runtime host launch)

# The parts of a layer, in order: its sub-folders, and the files at its top that they include. Its other files come last.
set(parts_of_lower plan.hpp pass_observer.hpp scalar simd cpu driver)
set(parts_of_trace record graph learn replay structure)
set(parts_of_runtime types.hpp process backend memory opencl direct)
set(parts_of_lang values memory math debug)
set(parts_of_library algorithm blas clblast linalg fft mpi program)

# Outside opencl/ folders, only these may include a header from one.
set(users_of_opencl amp/runtime/backends.hpp amp/interop.hpp amp/clblast/routines.hpp)

# This one has OpenCL's types in the signatures that it offers to users.
set(user_of_opencl_types amp/interop.hpp)

# This one is OpenCL C in raw strings, and has no code.
set(all_opencl_c amp/runtime/direct/builtin_text.hpp)

set(most_files 22)

function(layer_of header result)
  string(REGEX REPLACE "^amp/([^/.]+).*" "\\1" name "${header}")
  if(name STREQUAL "version")
    set(${result} support PARENT_SCOPE)
  elseif(name MATCHES "^(containers|graphics)$")
    set(${result} public PARENT_SCOPE)
  elseif(header MATCHES "^amp/.*/" AND name IN_LIST layers)
    set(${result} ${name} PARENT_SCOPE)
  elseif(IS_DIRECTORY "${include}/amp/${name}" AND NOT name IN_LIST layers)
    set(${result} library PARENT_SCOPE)
  else()
    set(${result} public PARENT_SCOPE)
  endif()
endfunction()

# The index of a header's part in the list for its layer. It is -1 for a folder that the list lacks.
function(part_index_of header layer result)
  if(layer STREQUAL "library")
    string(REGEX REPLACE "^amp/([^/.]+).*" "\\1" part "${header}")
  else()
    string(REGEX REPLACE "^amp/[^/]+/([^/]+).*" "\\1" part "${header}")
  endif()
  list(FIND parts_of_${layer} "${part}" index)
  if(index EQUAL -1 AND part MATCHES "\\.")
    list(LENGTH parts_of_${layer} index)
  endif()
  set(${result} ${index} PARENT_SCOPE)
endfunction()

function(check_order header included)
  layer_of("${header}" layer)
  layer_of("${included}" other)
  list(FIND layers ${layer} depth)
  list(FIND layers ${other} other_depth)

  # A library's opencl/ folder works on the same driver as the runtime's.
  if(layer STREQUAL "library" AND header MATCHES "/opencl/" AND included MATCHES "^amp/runtime/opencl/")
    return()
  endif()

  if(other_depth GREATER depth OR other IN_LIST hidden_from_${layer})
    message(SEND_ERROR "${header} (${layer}) must not include ${included} (${other})")
  elseif(layer STREQUAL other AND DEFINED parts_of_${layer})
    part_index_of("${header}" ${layer} index)
    part_index_of("${included}" ${layer} other_index)
    if(other_index GREATER index AND index GREATER -1)
      message(SEND_ERROR "${header} must not include ${included}, which comes later in parts_of_${layer}")
    endif()
  endif()
endfunction()

function(check_includes header)
  file(STRINGS "${include}/${header}" lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" included "${line}")
    if(included MATCHES "^amp/")
      check_order("${header}" "${included}")
    elseif(line MATCHES "^[^<]*\"")
      message(SEND_ERROR "${header} must include ${included} by its path from amp/")
    endif()

    if(header MATCHES "/opencl/")
      continue()
    elseif(included MATCHES "^((Open)?CL/|clblast)" OR (included MATCHES "/opencl/" AND NOT header IN_LIST users_of_opencl))
      message(SEND_ERROR "${header} must not include ${included}: OpenCL belongs in a folder named opencl/")
    endif()
  endforeach()
endfunction()

function(check_for_opencl header)
  file(READ "${include}/${header}" code)
  # Comments may speak of OpenCL, and strings hold the OpenCL C that is generated.
  if(header STREQUAL all_opencl_c)
    return()
  endif()
  string(REGEX REPLACE "//[^\n]*|'(\\\\.|[^\\\\'\n])'|\"(\\\\.|[^\\\\\"\n])*\"" "" code "${code}")
  set(names "cl[A-Z]|CL_")
  if(NOT header STREQUAL user_of_opencl_types)
    string(APPEND names "|cl_")
  endif()
  if(code MATCHES "[^A-Za-z0-9_]((${names})[A-Za-z0-9_]*)")
    message(SEND_ERROR "${header} must not use ${CMAKE_MATCH_1}: OpenCL belongs in a folder named opencl/")
  endif()
endfunction()

file(GLOB_RECURSE headers RELATIVE "${include}" "${include}/amp/*")
if(NOT headers)
  message(FATAL_ERROR "There are no headers under ${include}/amp")
endif()

set(folders "")
foreach(header IN LISTS headers)
  layer_of("${header}" layer)
  if(DEFINED parts_of_${layer})
    part_index_of("${header}" ${layer} index)
    if(index EQUAL -1)
      message(SEND_ERROR "The folder of ${header} must be listed in parts_of_${layer}")
    endif()
  endif()
  check_includes("${header}")
  if(NOT header MATCHES "/opencl/")
    check_for_opencl("${header}")
  endif()
  cmake_path(GET header PARENT_PATH folder)
  list(APPEND folders "${folder}")
endforeach()

list(REMOVE_DUPLICATES folders)
list(REMOVE_ITEM folders amp)  # The public headers.
foreach(folder IN LISTS folders)
  file(GLOB files LIST_DIRECTORIES false "${include}/${folder}/*")
  list(LENGTH files count)
  if(count GREATER most_files)
    message(SEND_ERROR "${folder}/ has ${count} files: divide it into folders of at most ${most_files}")
  endif()
endforeach()
