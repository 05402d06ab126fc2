ducktb_suite(campaign ducktb_builder nlohmann_json::nlohmann_json)
add_dependencies(campaign_tests ducktb)
