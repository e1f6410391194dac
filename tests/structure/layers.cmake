# Holds the layer rule: a header includes only its own layer and earlier ones. Usage: cmake -Dinclude=DIR -P layers.cmake
cmake_minimum_required(VERSION 3.21)

# "public" is the top level, with containers/ and graphics/.
# Any other folder is a library built on it, and so is a top-level header of that name.
set(layers support ir passes codegen trace runtime host launch lang public library)

# Earlier layers that a layer must still know nothing of.
set(hidden_from_trace codegen)
set(hidden_from_runtime trace)
set(hidden_from_library ir passes codegen trace runtime host launch)

function(layer_of header result)
  string(REGEX REPLACE "^amp/([^/.]+).*" "\\1" name "${header}")
  if(name MATCHES "^(containers|graphics)$")
    set(${result} public PARENT_SCOPE)
  elseif(header MATCHES "^amp/.*/" AND name IN_LIST layers)
    set(${result} ${name} PARENT_SCOPE)
  elseif(IS_DIRECTORY "${include}/amp/${name}" AND NOT name IN_LIST layers)
    set(${result} library PARENT_SCOPE)
  else()
    set(${result} public PARENT_SCOPE)
  endif()
endfunction()

file(GLOB_RECURSE headers RELATIVE "${include}" "${include}/amp/*")
if(NOT headers)
  message(FATAL_ERROR "There are no headers under ${include}/amp")
endif()

foreach(header IN LISTS headers)
  layer_of("${header}" layer)
  list(FIND layers ${layer} depth)
  file(STRINGS "${include}/${header}" lines REGEX "^# *include")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE "^[^<\"]*[<\"]([^>\"]*).*" "\\1" included "${line}")
    if(included MATCHES "^amp/")
      layer_of("${included}" other)
      list(FIND layers ${other} other_depth)
      if(other_depth GREATER depth OR other IN_LIST hidden_from_${layer})
        message(SEND_ERROR "${header} (${layer}) must not include ${included} (${other})")
      endif()
    elseif(included MATCHES "^(Open)?CL/" AND NOT header MATCHES "^amp/(runtime/|interop|clblast)")
      message(SEND_ERROR "${header} must not include ${included}: only the runtime and interop call OpenCL")
    elseif(line MATCHES "\"")
      message(SEND_ERROR "${header} must include ${included} by its path from amp/")
    endif()
  endforeach()
endforeach()
