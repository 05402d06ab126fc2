ducktb_layer(cli USES ducktb_analysis ducktb_engine ducktb_web CLI11::CLI11 EXCEPT "/main\\.cpp$" SANITIZE_AT -O0)
target_compile_definitions(ducktb_cli PRIVATE DUCKTB_VERSION="${PROJECT_VERSION}")
# The commands spend their time in other layers, and CLI11 takes long to optimise.
target_compile_options(ducktb_cli PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(ducktb main.cpp)
target_link_libraries(ducktb PRIVATE ducktb_cli)
