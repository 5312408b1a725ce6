/* Deflate for filtered pixels: Huffman codes and runs of zeros, with no search for other repeats. On scans and photos
 * that is as small as a library's fastest level, and several times faster. */
#ifndef CODECS_DEFLATE_RUNS_H
#define CODECS_DEFLATE_RUNS_H

#include "core/buffer.h"

enum { DEFLATE_MOST_BLOCK = 1 << 17 }; /* bytes */

/* Start with the buffer alone set. */
typedef struct deflate_stream {
    buffer *out;
    uint64_t bits; /* that do not fill a byte yet */
    unsigned count;
} deflate_stream;

/* Appends one block, which is not empty. The last one ends the stream. */
void deflate_block(deflate_stream *stream, const uint8_t *bytes, size_t size, bool last);

#endif
