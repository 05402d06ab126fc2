ducktb_layer(io USES ducktb_table HDF5::HDF5 PkgConfig::deflate PkgConfig::lz4 Threads::Threads SANITIZE_AT -Og)
# A packed table's model must be fitted with the same rounding on every machine.
target_compile_options(ducktb_io PRIVATE -ffp-contract=off)
