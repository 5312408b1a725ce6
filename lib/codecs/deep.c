#include "codecs/deep.h"

/* With only its top bit unused, a page is merely dim. */
#define LEAST_UNUSED_BITS 2
/* An 8-bit level is this many times as large in 16 bits. */
#define WIDENED_STEP 257

static int bits_in(uint32_t value)
{
    return 32 - __builtin_clz(value | 1);
}

uint32_t deep_full_scale(const deep_samples *samples, stored_page *page)
{
    const uint16_t *first = samples->values;
    const uint16_t *end = first + (size_t)page->facts.stored_width * page->facts.stored_height * samples->step;
    const uint32_t dim = samples->most >> LEAST_UNUSED_BITS;
    uint32_t used = 0;
    bool was_widened = true; /* a dark picture of 8 bits that was saved in 16 is as dark as it was meant to be */
    for (const uint16_t *pixel = first; pixel < end; pixel += samples->step) {
        for (int c = 0; c < samples->colours; c++) {
            used |= pixel[c];
            was_widened &= pixel[c] % WIDENED_STEP == 0;
        }
        /* Where the alpha holds the content, dark colours are that content's ink. */
        if (used > dim || (samples->has_alpha && pixel[samples->colours] != first[samples->colours]))
            return samples->most;
    }
    int bits = MAX(bits_in(used), 8), depth = bits_in(samples->most);
    if (was_widened || bits + LEAST_UNUSED_BITS > depth)
        return samples->most;
    page_add_warning(page, "its %d-bit samples use only %d bits, and were stretched to the full range", depth, bits);
    return (1U << bits) - 1;
}

ocrprep_status page_from_deep(stored_page *page, const uint16_t *values, int channels, uint32_t most,
                              ocrprep_error *error)
{
    bool has_alpha = channels % 2 == 0;
    uint32_t full = deep_full_scale(&(deep_samples){values, channels, channels - has_alpha, has_alpha, most}, page);
    TRY(page_allocate(page, channels, error));
    uint8_t levels[UINT16_MAX + 1];
    fill_levels(levels, most, full);
    for (size_t i = 0; i < page->image->stride * page->image->height; i++)
        page->image->pixels[i] = levels[MIN(values[i], most)];
    return OCRPREP_OK;
}
