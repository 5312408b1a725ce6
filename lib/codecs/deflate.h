/* Deflate (RFC 1951) for a picture's filtered rows, which are runs of zeros and noise. It looks for no other matches,
 * and so is several times as fast as a general compressor, for scans' crops of the same size. Text that a
 * program drew has letters that repeat exactly, and comes out about a sixth larger. */
#ifndef CODECS_DEFLATE_H
#define CODECS_DEFLATE_H

#include "core/buffer.h"

/* The bits that did not fill a byte at the end of the last block. Start with {0}. */
typedef struct deflate_stream {
    uint64_t bits;
    unsigned count;
} deflate_stream;

/* Appends one block, with a Huffman code of its own. The last one completes its byte. */
void deflate_block(deflate_stream *stream, const uint8_t *data, size_t size, bool is_last, buffer *out);

#endif
