#include "codecs/huffman.h"

#include <stdbool.h>

enum { SYMBOL_BITS = 9 };

/* Each key is a count above its symbol. This is Shell's sort: qsort() would take longer than coding a small crop. */
static void sort_keys(uint64_t *keys, int count)
{
    for (int gap = 40; gap > 0; gap /= 3) {
        for (int i = gap; i < count; i++) {
            const uint64_t key = keys[i];
            int place = i;
            for (; place >= gap && keys[place - gap] > key; place -= gap)
                keys[place] = keys[place - gap];
            keys[place] = key;
        }
    }
}

/* Nodes are the leaves, from the rarest, and then the joined ones in the order in which they are made. Both lists are
 * sorted by weight, so the two lightest nodes are always at their heads. Each leaf weighs at least `least`. */
static void find_depths(const uint64_t *keys, int leaves, uint64_t least, int *depths)
{
    uint64_t weights[2 * HUFFMAN_MOST_SYMBOLS];
    int parents[2 * HUFFMAN_MOST_SYMBOLS], leaf = 0, joined = leaves;
    const int root = 2 * leaves - 2;
    for (int i = 0; i < leaves; i++)
        weights[i] = keys[i] >> SYMBOL_BITS > least ? keys[i] >> SYMBOL_BITS : least;
    for (int made = leaves; made <= root; made++) {
        weights[made] = 0;
        for (int child = 0; child < 2; child++) {
            const bool takes_leaf = leaf < leaves && (joined == made || weights[leaf] <= weights[joined]);
            const int taken = takes_leaf ? leaf++ : joined++;
            weights[made] += weights[taken];
            parents[taken] = made;
        }
    }
    depths[root] = 0;
    for (int node = root - 1; node >= 0; node--)
        depths[node] = depths[parents[node]] + 1;
}

void huffman_make(const uint32_t *counts, int symbols, int longest, huffman_code *codes)
{
    uint64_t keys[HUFFMAN_MOST_SYMBOLS] = {0}, total = 0;
    for (int i = 0; i < symbols; i++) {
        keys[i] = (uint64_t)counts[i] << SYMBOL_BITS | (uint64_t)i;
        total += counts[i];
    }
    sort_keys(keys, symbols);
    /* The first leaf is the deepest. Counting the rarest symbols as less rare makes the tree shallower. */
    int depths[2 * HUFFMAN_MOST_SYMBOLS] = {longest + 1};
    for (uint64_t least = 1 + (total >> longest); depths[0] > longest; least *= 2)
        find_depths(keys, symbols, least, depths);

    unsigned of_length[HUFFMAN_MOST_BITS + 1] = {0}, next[HUFFMAN_MOST_BITS + 1] = {0};
    for (int i = 0; i < symbols; i++) {
        codes[keys[i] & ((1U << SYMBOL_BITS) - 1)].length = (uint16_t)depths[i];
        of_length[depths[i]]++;
    }
    for (int length = 1; length <= longest; length++)
        next[length] = (next[length - 1] + of_length[length - 1]) * 2;
    for (int i = 0; i < symbols; i++)
        codes[i].bits = (uint16_t)huffman_reversed(next[codes[i].length]++, codes[i].length);
}
