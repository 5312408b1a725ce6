pkg_check_modules(fribidi REQUIRED IMPORTED_TARGET fribidi>=1.0)
target_link_libraries(objects PUBLIC PkgConfig::fribidi)
