ducktb_layer(io USES ducktb_table HDF5::HDF5 PkgConfig::deflate PkgConfig::lz4 Threads::Threads SANITIZE_AT -Og)
