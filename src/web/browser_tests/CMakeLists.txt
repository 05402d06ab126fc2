find_program(DUCKTB_CHROMIUM NAMES chromium chromium-browser google-chrome)
if(NOT DUCKTB_CHROMIUM)
  message(STATUS "The page's tests are left out (Chromium is missing)")
  return()
endif()

file(GLOB test_sources CONFIGURE_DEPENDS *.ts)
add_custom_command(
  OUTPUT page.test.mjs
  COMMAND ${modules}/.bin/esbuild ${CMAKE_CURRENT_SOURCE_DIR}/page.test.ts --bundle --platform=node --format=esm
          --packages=external --log-level=warning --outfile=page.test.mjs
  DEPENDS ${test_sources} VERBATIM)
add_custom_target(page_tests ALL DEPENDS page.test.mjs)
add_dependencies(page_tests ducktb)

add_test(NAME page COMMAND ${CMAKE_COMMAND} -E env DUCKTB=$<TARGET_FILE:ducktb> CHROMIUM=${DUCKTB_CHROMIUM}
                           ${DUCKTB_NODE} page.test.mjs)
