#include "codecs/deflate.h"

#include <endian.h>
#include <string.h>

#include "codecs/huffman.h"
#include "core/memory.h"

enum {
    END_OF_BLOCK = 256,
    SYMBOLS = 286, /* bytes, the end, and the lengths of matches */
    SHORTEST_MATCH = 3,
    LONGEST_MATCH = 258,
    LONGEST_CODE = 14, /* bits: four codes and the rest of a byte fit a word */
    MOST_HEADER = 192, /* bytes */
    /* The code is made for the first SAMPLE bytes of every SAMPLE_STEP. The step is a prime, to miss no column. */
    SAMPLE = 128,
    SAMPLE_STEP = 521,
};

typedef struct bit_writer {
    deflate_stream pending;
    uint8_t *next;
} bit_writer;

static inline void put_bits(bit_writer *writer, uint64_t bits, unsigned count)
{
    writer->pending.bits |= bits << writer->pending.count;
    writer->pending.count += count;
}

/* Writes a whole word, of which only the finished bytes count. */
static inline void flush_bytes(bit_writer *writer)
{
    const uint64_t word = htole64(writer->pending.bits);
    memcpy(writer->next, &word, sizeof word);
    writer->next += writer->pending.count / 8;
    writer->pending.bits >>= writer->pending.count & ~7U;
    writer->pending.count %= 8;
}

static inline uint64_t word_at(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

/* From `at`, whose first word is known to be zero; no more than a match may have. */
static inline unsigned count_zeros(const uint8_t *at, const uint8_t *end)
{
    unsigned count = sizeof(uint64_t);
    for (; count < LONGEST_MATCH && end - at - count >= 8; count += 8) {
        const uint64_t word = word_at(at + count);
        if (word != 0)
            return MIN(count + __builtin_ctzll(word) / 8, LONGEST_MATCH);
    }
    return MIN(count, LONGEST_MATCH);
}

typedef struct match_length {
    unsigned symbol, extra, extra_count;
} match_length;

static inline match_length length_of(unsigned length)
{
    if (length == LONGEST_MATCH)
        return (match_length){SYMBOLS - 1};
    const unsigned rest = length - SHORTEST_MATCH, shift = 29 - __builtin_clz(rest | 4);
    return (match_length){END_OF_BLOCK + 1 + 4 * shift + (rest >> shift), rest & ((1U << shift) - 1), shift};
}

static void count_symbols(const uint8_t *data, size_t size, uint32_t counts[SYMBOLS])
{
    for (int i = 0; i < SYMBOLS; i++)
        counts[i] = 1; /* the sample may miss any of them */
    for (size_t first = 0; first < size; first += SAMPLE_STEP) {
        const uint8_t *at = data + first, *end = data + MIN(size, first + SAMPLE);
        while (end - at >= 8) {
            if (word_at(at) == 0) {
                const unsigned length = count_zeros(at, data + size);
                counts[length_of(length).symbol] += SAMPLE_STEP / SAMPLE;
                at += length;
                continue;
            }
            for (int i = 0; i < 8; i++)
                counts[*at++] += SAMPLE_STEP / SAMPLE;
        }
    }
}

/* Each code's length is stored in 4 bits. There are two distances, of which only the first, 1, is used. */
static void put_header(bit_writer *writer, const huffman_code *codes, bool is_last)
{
    enum { OWN_CODE = 2, DISTANCES = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put_bits(writer, is_last | OWN_CODE << 1, 3);
    put_bits(writer, (SYMBOLS - 257) | (DISTANCES - 1) << 5 | (LENGTH_SYMBOLS - 4) << 10, 14);
    for (int i = 0; i < LENGTH_SYMBOLS; i++) {
        put_bits(writer, i < REPEAT_SYMBOLS ? 0 : 4, 3);
        flush_bytes(writer);
    }
    for (int i = 0; i < SYMBOLS + DISTANCES; i++) {
        put_bits(writer, huffman_reversed(i < SYMBOLS ? codes[i].length : 1, 4), 4);
        flush_bytes(writer);
    }
}

static inline void put_symbol(bit_writer *writer, huffman_code code)
{
    put_bits(writer, code.bits, code.length);
}

static bit_writer put_data(bit_writer writer, const huffman_code *codes, const uint8_t *data, size_t size)
{
    const uint8_t *at = data, *end = data + size;
    while (end - at >= 8) {
        uint64_t word = word_at(at);
        if (word == 0) {
            unsigned length = count_zeros(at, end);
            const bool follows_zero = at > data && at[-1] == 0;
            at += length;
            if (!follows_zero) {
                put_symbol(&writer, codes[0]);
                length--;
            }
            const match_length match = length_of(length);
            put_symbol(&writer, codes[match.symbol]);
            put_bits(&writer, match.extra, match.extra_count + 1); /* the distance's code is a 0 */
            flush_bytes(&writer);
            continue;
        }
        for (int half = 0; half < 2; half++, at += 4) {
            for (int i = 0; i < 4; i++, word >>= 8)
                put_symbol(&writer, codes[word & 0xFF]);
            flush_bytes(&writer);
        }
    }
    for (; at < end; flush_bytes(&writer))
        put_symbol(&writer, codes[*at++]);
    return writer;
}

void deflate_block(deflate_stream *stream, const uint8_t *data, size_t size, bool is_last, buffer *out)
{
    uint32_t counts[SYMBOLS];
    huffman_code codes[SYMBOLS];
    count_symbols(data, size, counts);
    huffman_make(counts, SYMBOLS, LONGEST_CODE, codes);
    bit_writer writer = {*stream, buffer_extend(out, MOST_HEADER + 2 * size)};
    if (!writer.next)
        return;
    put_header(&writer, codes, is_last);
    writer = put_data(writer, codes, data, size);
    put_symbol(&writer, codes[END_OF_BLOCK]);
    put_bits(&writer, 0, is_last ? 7 : 0);
    flush_bytes(&writer);
    *stream = writer.pending;
    buffer_truncate(out, (size_t)((char *)writer.next - out->data));
}
