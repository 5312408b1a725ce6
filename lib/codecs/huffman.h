/* Huffman codes, in the canonical form that Deflate uses. */
#ifndef CODECS_HUFFMAN_H
#define CODECS_HUFFMAN_H

#include <stdint.h>

enum { HUFFMAN_MOST_SYMBOLS = 288, HUFFMAN_MOST_BITS = 15 };

/* The first bit to be written is the lowest. */
typedef struct huffman_code {
    uint16_t bits, length;
} huffman_code;

/* For two symbols or more, each with a count above 0. No code has more than `longest` bits, which is at least 9. */
void huffman_make(const uint32_t *counts, int symbols, int longest, huffman_code *codes);

static inline unsigned huffman_reversed(unsigned bits, unsigned length)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return ((bits & 0xFF) << 8 | bits >> 8) >> (16 - length);
}

#endif
