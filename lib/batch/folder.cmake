# The page of `review --for lines` is compiled in, as a list of its bytes.
set(review_page ${CMAKE_CURRENT_LIST_DIR}/review_lines.html)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${review_page})
file(READ ${review_page} bytes HEX)
string(REGEX REPLACE "(..)" "0x\\1," review_bytes "${bytes}")
file(CONFIGURE OUTPUT review_lines.inc CONTENT "@review_bytes@\n" @ONLY)
