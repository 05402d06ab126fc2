ducktb_layer(probe USES ducktb_kernels ducktb_io EXCEPT "^/api/")
add_subdirectory(api)
