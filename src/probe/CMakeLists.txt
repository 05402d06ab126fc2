ducktb_layer(probe USES ducktb_kernels ducktb_io EXCEPT "/probe/api/[^/]*$")
add_subdirectory(api)
