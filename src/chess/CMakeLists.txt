ducktb_layer(chess USES ducktb_base)
