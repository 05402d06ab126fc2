ducktb_layer(builder USES ducktb_probe ducktb_platform SANITIZE_AT -Og)
