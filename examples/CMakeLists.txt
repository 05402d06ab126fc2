# A project of its own, built against an installed ducktb.
cmake_minimum_required(VERSION 3.20)
project(ducktb_examples LANGUAGES C)

find_package(ducktb 1 CONFIG REQUIRED)
foreach(example best_move root_moves)
  add_executable(${example} ${example}.c)
  target_link_libraries(${example} PRIVATE ducktb::ducktb)
endforeach()
