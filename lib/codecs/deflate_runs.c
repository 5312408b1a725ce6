/* RFC 1951 gives the format. Every block has its own codes, and every match is at a distance of 1. */
#include "codecs/deflate_runs.h"

#include <endian.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/inline.h"

enum {
    GROUP = 8, /* bytes that are tested for zeros at once */
    END_OF_BLOCK = 256,
    SYMBOLS = 286,
    LONGEST_MATCH = 258,
    LONGEST_CODE = 14, /* so that four codes and the bits left over fit in 64 */
    LENGTH_SYMBOLS = 19,
    LONGEST_LENGTH_CODE = 7,
    HEADER_BYTES = 280, /* at most */
    TALLIES = 4,        /* used in turn, so that a repeated byte does not wait for its own count */
};

typedef struct huffman_code {
    uint16_t bits[SYMBOLS];
    uint8_t lengths[SYMBOLS];
} huffman_code;

/* Lists the symbols that occur, rarest first. Returns how many. */
static int sort_symbols(const uint32_t *counts, int symbols, uint16_t sorted[SYMBOLS])
{
    enum { DIGIT_BITS = 6, DIGITS = 1 << DIGIT_BITS };
    int used = 0;
    for (int symbol = 0; symbol < symbols; symbol++) {
        sorted[used] = symbol;
        used += counts[symbol] > 0;
    }
    for (int shift = 0; DEFLATE_MOST_BLOCK >> shift; shift += DIGIT_BITS) {
        uint16_t before[SYMBOLS], starts[DIGITS + 1] = {0};
        memcpy(before, sorted, used * sizeof *sorted);
        for (int i = 0; i < used; i++)
            starts[(counts[before[i]] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (int i = 0; i < used; i++)
            sorted[starts[(counts[before[i]] >> shift) % DIGITS]++] = before[i];
    }
    return used;
}

/* Huffman's tree over the first `leaves` weights, which ascend. Its other nodes follow them, the root last. */
static void find_depths(uint32_t *weights, int leaves, uint16_t *depths)
{
    uint16_t parents[2 * SYMBOLS];
    const int root = 2 * leaves - 2;
    for (int node = leaves, leaf = 0, inner = leaves; node <= root; node++) {
        weights[node] = 0;
        for (int side = 0; side < 2; side++) {
            const int child = inner == node || (leaf < leaves && weights[leaf] <= weights[inner]) ? leaf++ : inner++;
            weights[node] += weights[child];
            parents[child] = node;
        }
    }
    depths[root] = 0;
    for (int node = root - 1; node >= 0; node--)
        depths[node] = depths[parents[node]] + 1;
}

static uint16_t reversed(unsigned bits, int length)
{
    bits = (bits & 0x5555) << 1 | (bits >> 1 & 0x5555);
    bits = (bits & 0x3333) << 2 | (bits >> 2 & 0x3333);
    bits = (bits & 0x0F0F) << 4 | (bits >> 4 & 0x0F0F);
    return __builtin_bswap16(bits) >> (16 - length);
}

/* At least two symbols occur. Rare ones are taken as commoner until no code is too long. */
static void make_code(const uint32_t *counts, int symbols, int longest, huffman_code *code)
{
    uint16_t sorted[SYMBOLS], depths[2 * SYMBOLS] = {UINT16_MAX};
    uint32_t weights[2 * SYMBOLS] = {0};
    const int used = sort_symbols(counts, symbols, sorted);
    for (uint32_t least = (counts[sorted[used - 1]] >> (longest - 1)) + 1; depths[0] > longest; least *= 2) {
        for (int i = 0; i < used; i++)
            weights[i] = MAX(counts[sorted[i]], least);
        find_depths(weights, used, depths);
    }
    unsigned next[LONGEST_CODE + 2] = {0};
    memset(code->lengths, 0, sizeof code->lengths);
    for (int i = 0; i < used; i++) {
        code->lengths[sorted[i]] = depths[i];
        next[depths[i] + 1]++;
    }
    for (int length = 1; length <= longest; length++)
        next[length] = 2 * (next[length] + next[length - 1]);
    for (int symbol = 0; symbol < symbols; symbol++) {
        const int length = code->lengths[symbol];
        code->bits[symbol] = length ? reversed(next[length]++, length) : 0;
    }
}

/* Writes eight bytes at a time, so it needs that much room past the end. */
typedef struct bit_writer {
    uint8_t *next;
    uint64_t bits;
    unsigned count;
} bit_writer;

SPECIALISED void put_bits(bit_writer *to, uint64_t bits, unsigned count)
{
    to->bits |= bits << to->count;
    to->count += count;
    const uint64_t stored = htole64(to->bits);
    memcpy(to->next, &stored, sizeof stored);
    to->next += to->count / 8;
    to->bits >>= to->count & ~7U;
    to->count %= 8;
}

/* A block is gone through twice by the same functions: to fill `tallies`, and then, with none, to write. */
typedef struct block_pass {
    uint32_t (*tallies)[SYMBOLS];
    const huffman_code *code;
    bit_writer to;
} block_pass;

SPECIALISED void take_literals(block_pass *pass, const uint8_t *bytes, int count, bool writes)
{
    uint64_t bits = 0;
    unsigned length = 0;
    UNROLL(i, count)
    {
        if (writes) {
            bits |= (uint64_t)pass->code->bits[bytes[i]] << length;
            length += pass->code->lengths[bytes[i]];
        } else {
            pass->tallies[i][bytes[i]]++;
        }
    }
    if (writes)
        put_bits(&pass->to, bits, length);
}

/* The distance's code is one zero bit. */
SPECIALISED void take_match(block_pass *pass, unsigned length, bool writes)
{
    const unsigned over = length - 3, extra = over < 8 || length == LONGEST_MATCH ? 0 : 29 - __builtin_clz(over);
    const unsigned symbol = length == LONGEST_MATCH ? SYMBOLS - 1 : END_OF_BLOCK + 1 + 4 * extra + (over >> extra);
    if (writes) {
        const unsigned size = pass->code->lengths[symbol];
        put_bits(&pass->to, pass->code->bits[symbol] | (over & ((1U << extra) - 1)) << size, size + extra + 1);
    } else {
        pass->tallies[0][symbol]++;
    }
}

SPECIALISED uint64_t group_at(const uint8_t *bytes)
{
    uint64_t group;
    memcpy(&group, bytes, sizeof group);
    return le64toh(group);
}

/* Takes the zeros from `bytes` on, which are a group or more. Returns their end. */
SPECIALISED const uint8_t *take_zeros(block_pass *pass, const uint8_t *bytes, const uint8_t *end, bool writes)
{
    const uint8_t *after = bytes + GROUP;
    while (end - after >= GROUP && group_at(after) == 0)
        after += GROUP;
    if (end - after >= GROUP)
        after += __builtin_ctzll(group_at(after)) / 8;
    take_literals(pass, bytes++, 1, writes);
    for (; after - bytes >= LONGEST_MATCH; bytes += LONGEST_MATCH)
        take_match(pass, LONGEST_MATCH, writes);
    if (after - bytes < 3)
        return bytes;
    take_match(pass, after - bytes, writes);
    return after;
}

SPECIALISED void take_block(block_pass *pass, const uint8_t *bytes, const uint8_t *end, bool writes)
{
    while (end - bytes >= GROUP) {
        if (group_at(bytes) == 0) {
            bytes = take_zeros(pass, bytes, end, writes);
        } else {
            take_literals(pass, bytes, TALLIES, writes);
            take_literals(pass, bytes + TALLIES, TALLIES, writes);
            bytes += GROUP;
        }
    }
    for (; bytes < end; bytes++)
        take_literals(pass, bytes, 1, writes);
}

/* There are two distance codes of one bit, since not every reader takes a lone one. */
static void put_header(bit_writer *to, const huffman_code *code, bool last)
{
    static const uint8_t order[LENGTH_SYMBOLS] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    enum { OWN_CODES = 2, DISTANCES = 2 };
    uint8_t lengths[SYMBOLS + DISTANCES] = {[SYMBOLS] = 1, 1};
    memcpy(lengths, code->lengths, SYMBOLS);
    uint32_t counts[LENGTH_SYMBOLS] = {0};
    for (size_t i = 0; i < sizeof lengths; i++)
        counts[lengths[i]]++;
    huffman_code of_lengths;
    make_code(counts, LENGTH_SYMBOLS, LONGEST_LENGTH_CODE, &of_lengths);

    put_bits(to, last, 1);
    put_bits(to, OWN_CODES, 2);
    put_bits(to, SYMBOLS - 257, 5);
    put_bits(to, DISTANCES - 1, 5);
    put_bits(to, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(to, of_lengths.lengths[order[i]], 3);
    for (size_t i = 0; i < sizeof lengths; i++)
        put_bits(to, of_lengths.bits[lengths[i]], of_lengths.lengths[lengths[i]]);
}

/* Returns a bound on the block's size in bytes. */
static size_t plan_block(const uint8_t *bytes, size_t size, huffman_code *code)
{
    enum { MOST_MATCH_BITS = 6 }; /* after its code */
    uint32_t tallies[TALLIES][SYMBOLS] = {{[END_OF_BLOCK] = 1}}, *counts = tallies[0];
    take_block(&(block_pass){tallies}, bytes, bytes + size, false);
    for (int i = 1; i < TALLIES; i++)
        for (int symbol = 0; symbol < END_OF_BLOCK; symbol++)
            counts[symbol] += tallies[i][symbol];
    make_code(counts, SYMBOLS, LONGEST_CODE, code);
    size_t bits = 0;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        bits += (size_t)counts[symbol] * (code->lengths[symbol] + (symbol > END_OF_BLOCK ? MOST_MATCH_BITS : 0));
    return HEADER_BYTES + bits / 8;
}

void deflate_block(deflate_stream *stream, const uint8_t *bytes, size_t size, bool last)
{
    huffman_code code;
    const size_t before = stream->out->size;
    uint8_t *start = buffer_extend(stream->out, plan_block(bytes, size, &code) + sizeof(uint64_t));
    if (!start)
        return;
    bit_writer header = {start, stream->bits, stream->count};
    put_header(&header, &code, last);
    block_pass pass = {NULL, &code, header};
    take_block(&pass, bytes, bytes + size, true);
    put_bits(&pass.to, code.bits[END_OF_BLOCK], code.lengths[END_OF_BLOCK]);
    stream->bits = pass.to.bits;
    stream->count = pass.to.count;
    buffer_truncate(stream->out, before + (pass.to.next - start) + (last && stream->count > 0));
}
