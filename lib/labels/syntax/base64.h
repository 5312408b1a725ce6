#ifndef LABELS_SYNTAX_BASE64_H
#define LABELS_SYNTAX_BASE64_H

#include "core/buffer.h"

/* Both append to `out`. Decoding passes over white space, and is false if the text is not base64. */
void base64_encode(const void *bytes, size_t size, buffer *out);
bool base64_decode(const char *text, buffer *out);

#endif
