#[[
halfshade_add_shaders(<target> MANIFEST <file> [EMIT c|spv|rust|hlsl] [OUTPUT_DIRECTORY <dir>])

Makes <target>, an interface library whose files halfshade builds from a manifest. A target that links to it is built
after the shaders, and has their folder on its include path. EMIT defaults to c, and OUTPUT_DIRECTORY to <target> in the
current binary folder. The program is HALFSHADE_EXECUTABLE, which is looked for on PATH.
#]]
include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 3.21)
  message(FATAL_ERROR "Halfshade.cmake needs CMake 3.21, whose generators all read depfiles")
endif()
cmake_policy(VERSION 3.21...4.0)

find_program(HALFSHADE_EXECUTABLE halfshade REQUIRED)

function(halfshade_add_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "MANIFEST;EMIT;OUTPUT_DIRECTORY" "")
  if(NOT arg_MANIFEST OR arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "usage: halfshade_add_shaders(<target> MANIFEST <file> [EMIT <form>] [OUTPUT_DIRECTORY <dir>])")
  endif()
  if(NOT arg_EMIT)
    set(arg_EMIT c)
  endif()
  if(NOT arg_OUTPUT_DIRECTORY)
    set(arg_OUTPUT_DIRECTORY "${target}")
  endif()
  cmake_path(ABSOLUTE_PATH arg_MANIFEST NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT_DIRECTORY BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  set(command "${HALFSHADE_EXECUTABLE}" build "${arg_MANIFEST}" --out "${arg_OUTPUT_DIRECTORY}" --emit "${arg_EMIT}")

  # Ninja must know the outputs beforehand, to recompile what includes them in the same run. They change with the
  # manifest and with the names in its folders, so those configure the project again.
  execute_process(COMMAND ${command} --list OUTPUT_VARIABLE listing ENCODING UTF-8 COMMAND_ERROR_IS_FATAL ANY)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${arg_MANIFEST}")
  string(REPLACE "\n" ";" lines "${listing}")
  set(outputs)
  foreach(line IN LISTS lines)
    if(line MATCHES "^output (.*)")
      list(APPEND outputs "${CMAKE_MATCH_1}")
    elseif(line MATCHES "^folder (.*)")
      string(REGEX REPLACE "([[*?])" "[\\1]" folder "${CMAKE_MATCH_1}")
      file(GLOB names CONFIGURE_DEPENDS "${folder}/*")
    endif()
  endforeach()

  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${target}.stamp")
  add_custom_command(
    OUTPUT "${stamp}"
    BYPRODUCTS ${outputs}
    COMMAND ${command} --stamp "${stamp}" --depfile "${stamp}.d"
    DEPENDS "${HALFSHADE_EXECUTABLE}" "${arg_MANIFEST}"
    DEPFILE "${stamp}.d"
    COMMENT "Building the shaders of ${target}"
    VERBATIM)
  add_custom_target(${target}_build ALL DEPENDS "${stamp}")
  # Make has no rule for a byproduct, so one that is missing must take the stamp away.
  if(CMAKE_GENERATOR MATCHES "Make")
    set(script "")
    foreach(output IN LISTS outputs)
      string(APPEND script "if(NOT EXISTS [==[${output}]==])\n  file(REMOVE [==[${stamp}]==])\nendif()\n")
    endforeach()
    file(WRITE "${stamp}.cmake" "${script}")
    add_custom_target(${target}_check COMMAND "${CMAKE_COMMAND}" -P "${stamp}.cmake" VERBATIM)
    add_dependencies(${target}_build ${target}_check)
  endif()
  add_library(${target} INTERFACE)
  add_dependencies(${target} ${target}_build)
  target_include_directories(${target} INTERFACE "${arg_OUTPUT_DIRECTORY}")
endfunction()
