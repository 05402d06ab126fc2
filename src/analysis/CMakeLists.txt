ducktb_layer(analysis USES ducktb_probe ducktb_platform nlohmann_json::nlohmann_json SANITIZE_AT -Og)
