ducktb_layer(table USES ducktb_chess PkgConfig::xxhash hwy::hwy)
