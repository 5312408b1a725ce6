/* Which words lie in which region of a page, whatever the words came from. */
#ifndef LABELS_TEXTS_PAIRING_H
#define LABELS_TEXTS_PAIRING_H

#include "core/page.h"
#include "geometry/oriented_box.h"

#define DOUBT_OVERLAP "words overlap"
#define DOUBT_ORDER "words out of order"

/* A word that lies in a region. */
typedef struct placed_word {
    size_t index;  /* among the page's words */
    bounds extent; /* in the frame of region_reading_box() */
} placed_word;

/* Gives the region a text or a doubt. There is at least one word, and they are sorted along the region. */
typedef ocrprep_status word_joiner(void *context, const placed_word *words, size_t count, ocrprep_region *region,
                                   ocrprep_error *error);

typedef struct page_words {
    const oriented_box *boxes; /* in the image's pixels */
    size_t count;
    float overhang; /* how far ink may stand outside its word's box, in heights of that box */
    word_joiner *join;
    void *context;
    bool has_hairlines; /* a word may be too faint to count as ink, as a thin dash is where it falls between two rows */
} page_words;

/* Hands `join` each region of `page` whose ink and words account for each other, and gives a doubt to any other that is
 * not skipped. */
ocrprep_status pair_words(ocrprep_view image, const page_words *words, ocrprep_page *page, ocrprep_error *error);

/* A NULL `text` leaves a region that has a text alone, and gives any other the `doubt`. */
ocrprep_status region_give_text(ocrprep_region *region, const char *text, float score, const char *origin,
                                const char *doubt, ocrprep_error *error);
ocrprep_status region_give_doubt(ocrprep_region *region, const char *doubt, ocrprep_error *error);
/* For a page of which the source knows nothing, which also gets a warning. */
ocrprep_status page_give_doubt(ocrprep_page *page, const char *doubt, ocrprep_error *error);

#endif
