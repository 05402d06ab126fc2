ducktb_layer(engine USES ducktb_builder SANITIZE_AT -O0)
target_compile_definitions(ducktb_engine PRIVATE DUCKTB_VERSION="${PROJECT_VERSION}")
