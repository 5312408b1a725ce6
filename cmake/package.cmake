set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME ocrprep-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The ocrprep project")
set(CPACK_PACKAGE_DESCRIPTION "A command and a C library that turn scans, photographs and PDF files into the
crops that OCR trainers and recognisers load. The detector is built in.")
set(CPACK_STRIP_FILES ON)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/package_contents.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
# dpkg finds the libraries that are linked; those named here are loaded at first use.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libheif1, libopenjp2-7, libqpdf29, libtiff6, libxml2")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS poppler-data)
include(CPack)
