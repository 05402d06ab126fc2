ducktb_layer(platform USES ducktb_base TBB::tbb Threads::Threads SANITIZE_AT -Og)
