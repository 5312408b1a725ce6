#include "read/ctc.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"

/* The probability of a class that a frame does not list. */
#define UNLISTED 1e-7
/* Alignments this much less likely than the best are dropped, so the time grows with the line's length alone. */
#define NEGLIGIBLE 1e-20

ocrprep_status ctc_decode(const frame *frames, size_t count, const text_list *classes, int blank, line_reading *reading,
                          ocrprep_error *error)
{
    for (size_t first = 0, last; first < count; first = last + 1) {
        int class = frames[first].class;
        for (last = first; last + 1 < count && frames[last + 1].class == class;)
            last++;
        if (class == blank)
            continue;
        read_character *added = LIST_ADD(reading);
        if (!added)
            return FAIL_MEMORY(error);
        *added = (read_character){classes->items[class],
                                  class,
                                  frames[first].probability,
                                  first,
                                  last,
                                  (frames[first].place + frames[last].place) / 2};
    }
    return OCRPREP_OK;
}

static double chance_of(const reader_frame *at, int class)
{
    for (int i = 0; i < READER_CHOICES; i++)
        if (at->classes[i] == class || (class == ANY_CLASS && at->classes[i] != READER_BLANK))
            return fmax(at->probabilities[i], UNLISTED);
    return UNLISTED;
}

/* State 2i + 1 is character i, and the even states are the blanks around those. */
static double state_chance(const reader_frame *at, const read_character *text, size_t length, size_t state, int space)
{
    if (state % 2)
        return chance_of(at, text[state / 2].class);
    bool is_end = state == 0 || state == 2 * length;
    return chance_of(at, READER_BLANK) + (is_end && space >= 0 ? chance_of(at, space) : 0);
}

ocrprep_status ctc_probability(const reader_frame *frames, size_t frame_count, const read_character *text,
                               size_t length, int space, double *probability, ocrprep_error *error)
{
    size_t last = 2 * length, low = 0, high = 0; /* all but the states from `low` to `high` are 0 */
    double *sums = alloc_zeroed(last + 1, sizeof *sums), scale = 1;
    if (!sums)
        return FAIL_MEMORY(error);
    sums[0] = 1;
    for (const reader_frame *at = frames; at < frames + frame_count; at++) {
        double best = 0;
        high = MIN(high + 2, last);
        for (size_t state = high + 1; state-- > low;) {
            bool skips_blank = state % 2 && state > 1 && text[state / 2].class != text[state / 2 - 1].class;
            sums[state] += (state > 0 ? sums[state - 1] : 0) + (skips_blank ? sums[state - 2] : 0);
            sums[state] *= state_chance(at, text, length, state, space);
            best = fmax(best, sums[state]);
        }
        for (size_t state = low; state <= high; state++)
            sums[state] /= best;
        scale *= best;
        while (sums[low] < NEGLIGIBLE)
            sums[low++] = 0;
        while (sums[high] < NEGLIGIBLE)
            sums[high--] = 0;
    }
    *probability = fmin(scale * (sums[last] + (last > 0 ? sums[last - 1] : 0)), 1);
    free(sums);
    return OCRPREP_OK;
}
