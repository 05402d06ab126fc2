# A project of its own, built against an installed ducktb.
cmake_minimum_required(VERSION 3.20)
project(best_move LANGUAGES C)

find_package(ducktb 1 CONFIG REQUIRED)
add_executable(best_move best_move.c)
target_link_libraries(best_move PRIVATE ducktb::ducktb)
