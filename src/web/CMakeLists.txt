# The server, and the page inside it. npm works in the build tree, so the source tree may be read-only.
option(DUCKTB_PAGE "Bundle the web page into the program (needs Node.js and npm)" ON)

find_package(Boost 1.74 CONFIG REQUIRED)
ducktb_layer(web USES ducktb_analysis ducktb_builder EXCEPT /node_modules/ SANITIZE_AT -O0)
target_link_libraries(ducktb_web PRIVATE Boost::headers)
# Beast is slow to compile, so it is kept from the files that change often.
set_source_files_properties(server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Installs the bundler and the board library when the lock file has changed. Sets `result` to why it could not.
function(ducktb_install_page_packages result)
  set(${result} "" PARENT_SCOPE)
  find_program(DUCKTB_NODE NAMES node nodejs)
  find_program(DUCKTB_NPM npm)
  if(NOT DUCKTB_NODE OR NOT DUCKTB_NPM)
    set(${result} "Node.js or npm is missing" PARENT_SCOPE)
    return()
  endif()
  foreach(name package.json package-lock.json .npmrc)
    configure_file(${name} ${name} COPYONLY)
  endforeach()
  file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json lock)
  set(scope --omit=dev)
  if(DUCKTB_TESTS)
    set(scope --include=dev)
  endif()
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/node_modules/installed-${lock}${scope})
  if(EXISTS ${stamp})
    return()
  endif()
  message(STATUS "Installing the web page's packages with npm")
  execute_process(COMMAND ${DUCKTB_NPM} ci ${scope} --prefer-offline --fetch-retries=0
                  WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} TIMEOUT 120
                  RESULT_VARIABLE status OUTPUT_FILE npm.log ERROR_FILE npm.log)
  if(status EQUAL 0 AND EXISTS ${CMAKE_CURRENT_BINARY_DIR}/node_modules/.bin/esbuild)
    file(TOUCH ${stamp})
  else()
    set(${result} "npm failed, see ${CMAKE_CURRENT_BINARY_DIR}/npm.log" PARENT_SCOPE)
  endif()
endfunction()

set(obstacle "DUCKTB_PAGE is off")
if(DUCKTB_PAGE)
  ducktb_install_page_packages(obstacle)
endif()

set(embed ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)
if(obstacle)
  message(STATUS "The web page is left out (${obstacle}); `ducktb serve` will have its API alone")
  set(page_source ${CMAKE_CURRENT_BINARY_DIR}/no_page_files.cpp)
  add_custom_command(OUTPUT ${page_source} COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_source} -P ${embed}
                     DEPENDS ${embed} VERBATIM)
else()
  set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/node_modules)
  set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundle)
  set(page_source ${CMAKE_CURRENT_BINARY_DIR}/page_files.cpp)
  file(GLOB_RECURSE page_inputs CONFIGURE_DEPENDS ${page}/*)
  add_custom_command(
    OUTPUT ${page_source}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${bundle}
    COMMAND ${CMAKE_COMMAND} -E env NODE_PATH=${modules} ${modules}/.bin/esbuild ${page}/main.ts ${page}/main.css
            --bundle --minify --target=es2022 --loader:.svg=text --log-level=warning --outdir=${bundle}
    COMMAND ${CMAKE_COMMAND} -E copy ${page}/index.html ${page}/icon.svg ${bundle}
    COMMAND ${CMAKE_COMMAND} -E copy ${modules}/cm-chessboard/LICENSE ${bundle}/cm-chessboard-licence.txt
    COMMAND ${CMAKE_COMMAND} -DINPUT=${bundle} -DOUTPUT=${page_source} -P ${embed}
    DEPENDS ${page_inputs} ${embed} package-lock.json
    COMMENT "Bundling the web page" VERBATIM)
endif()
target_sources(ducktb_web PRIVATE ${page_source})
set_source_files_properties(${page_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(DUCKTB_TESTS AND NOT obstacle)
  enable_testing()
  add_subdirectory(browser_tests)
endif()
