find_package(Iconv REQUIRED)
ducktb_layer(base USES fmt::fmt Iconv::Iconv)
