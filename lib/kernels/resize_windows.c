/* Arranges a row filter for the vector kernels. */
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "kernels/resize.h"

enum { SHUFFLE_ZERO = 0x80, SUM_LANES = 4 };

/* An output sample, as a pixel and a channel. */
typedef struct cursor {
    int x, channel;
} cursor;

static void advance(cursor *at, int channels)
{
    if (++at->channel == channels)
        *at = (cursor){at->x + 1, 0};
}

/* Where the first tap of each output sample lies in the row. The last is repeated to fill `count`. */
static void list_taps(const row_filter *filter, int32_t *taps, size_t count)
{
    size_t i = 0;
    for (int x = 0; x < filter->width; x++)
        for (int c = 0; c < filter->channels; c++)
            taps[i++] = filter->first[x] * filter->channels + c;
    for (int32_t last = taps[i - 1]; i < count; i++)
        taps[i] = last;
}

static int32_t lowest(const int32_t *taps, int lanes)
{
    int32_t low = taps[0];
    for (int lane = 1; lane < lanes; lane++)
        low = MIN(low, taps[lane]);
    return low;
}

static bool lanes_fit(const int32_t *taps, int samples, int lanes, int reach)
{
    for (int i = 0; i < samples; i += lanes) {
        int32_t low = lowest(taps + i, lanes);
        for (int lane = 0; lane < lanes; lane++)
            if (taps[i + lane] - low > reach)
                return false;
    }
    return true;
}

static void fill_shuffles(row_filter *filter, const int32_t *taps, int last_offset)
{
    const filter_windows windows = filter->windows;
    const int channels = filter->channels;
    const bool pairs = filter->weights != NULL;
    memset(windows.shuffles, SHUFFLE_ZERO, (size_t)windows.count * WINDOW_BYTES);
    for (size_t w = 0; w < (size_t)windows.count; w++, taps += windows.lanes) {
        int32_t low = lowest(taps, windows.lanes), offset = MIN(low, last_offset);
        uint8_t *shuffle = windows.shuffles + w * WINDOW_BYTES;
        windows.offsets[w] = offset;
        for (int lane = 0; lane < windows.lanes; lane++) {
            if (pairs) {
                shuffle[4 * lane] = taps[lane] - offset;
                shuffle[4 * lane + 2] = taps[lane] - offset + channels;
            } else {
                shuffle[lane] = taps[lane] - offset;
            }
        }
    }
}

static void fill_weights(row_filter *filter)
{
    const filter_windows windows = filter->windows;
    const size_t pairs = filter->taps / 2, per_window = 2 * SUM_LANES, per_pair = WINDOW_GROUP * per_window;
    const int width = filter->width, channels = filter->channels;
    cursor at = {0, 0};
    for (size_t w = 0; at.x < width; w++) {
        int16_t *window = windows.weights + w / WINDOW_GROUP * pairs * per_pair + w % WINDOW_GROUP * per_window;
        for (int lane = 0; lane < windows.lanes && at.x < width; lane++, advance(&at, channels))
            for (size_t pair = 0; pair < pairs; pair++)
                memcpy(window + pair * per_pair + 2 * lane, filter->weights + 2 * (at.x * pairs + pair),
                       2 * sizeof(int16_t));
    }
}

bool row_filter_add_windows(row_filter *filter)
{
    const bool pairs = filter->weights != NULL;
    const int channels = filter->channels, samples = filter->width * channels;
    const int last_offset = (filter->source_width - (pairs ? filter->taps - 2 : 0)) * channels - WINDOW_BYTES;
    if (last_offset < 0 || (pairs && filter->taps % 2))
        return true;

    const size_t padded = (size_t)samples + WINDOW_GROUP * WINDOW_BYTES;
    int32_t *taps = alloc_array(padded, sizeof *taps);
    if (!taps)
        return false;
    list_taps(filter, taps, padded);

    filter_windows *windows = &filter->windows;
    windows->lanes = pairs ? SUM_LANES : WINDOW_BYTES;
    while (!lanes_fit(taps, samples, windows->lanes, WINDOW_BYTES - 1 - (pairs ? channels : 0)))
        windows->lanes--;
    const int per_group = WINDOW_GROUP * windows->lanes;
    windows->count = (samples + per_group - 1) / per_group * WINDOW_GROUP;
    windows->offsets = alloc_array(windows->count, sizeof *windows->offsets);
    windows->shuffles = alloc_array(windows->count, WINDOW_BYTES);
    if (pairs)
        windows->weights = alloc_zeroed(windows->count, (size_t)filter->taps * SUM_LANES * sizeof *windows->weights);

    const bool allocated = windows->offsets && windows->shuffles && (windows->weights || !pairs);
    if (allocated)
        fill_shuffles(filter, taps, last_offset);
    if (allocated && pairs)
        fill_weights(filter);
    free(taps);
    return allocated;
}

void row_filter_free(row_filter *filter)
{
    free(filter->first);
    free(filter->weights);
    free(filter->windows.offsets);
    free(filter->windows.shuffles);
    free(filter->windows.weights);
}
