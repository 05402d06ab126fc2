ducktb_layer(base USES fmt::fmt)
