file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)

# The same objects make the shared library, which exports the public headers' functions alone, and an archive for tests.
add_library(objects OBJECT ${sources})
set_target_properties(objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(objects PUBLIC . include ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(objects PRIVATE -fno-semantic-interposition)
set_source_files_properties(core/version.c PROPERTIES COMPILE_DEFINITIONS VERSION="${PROJECT_VERSION}")

pkg_check_modules(linked REQUIRED IMPORTED_TARGET
    expat jansson libdeflate libmd libprotobuf-c libutf8proc libwebp libwebpdemux libxxhash lmdb stb yaml-0.1)
# stb is compiled in from its headers; --as-needed drops the shared copy that pkg-config names.
target_link_libraries(objects PUBLIC PkgConfig::linked Threads::Threads m ${CMAKE_DL_LIBS})

# A folder's own rules: compiler flags, generated sources, compiled-in files.
file(GLOB rules CONFIGURE_DEPENDS */*.cmake)
foreach(rule IN LISTS rules)
    include(${rule})
endforeach()

add_library(library SHARED)
target_link_libraries(library PRIVATE objects)
target_link_options(library PRIVATE -Wl,-Bsymbolic-functions)
if(NOT OCRPREP_SANITIZE) # clang leaves a sanitizer's symbols for the program to bring
    target_link_options(library PRIVATE -Wl,-z,defs)
endif()
target_include_directories(library INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(library PROPERTIES OUTPUT_NAME ocrprep VERSION ${PROJECT_VERSION} SOVERSION 0)

add_library(internals STATIC EXCLUDE_FROM_ALL)
target_link_libraries(internals PUBLIC objects)
