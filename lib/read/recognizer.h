/* What every recogniser does, the built-in reader and a user's ONNX model alike: lines in, characters out. */
#ifndef READ_RECOGNIZER_H
#define READ_RECOGNIZER_H

#include "core/page.h"
#include "core/threads.h"

/* Places along a line are shares of its length, from its left end. */
typedef struct read_character {
    const char *text; /* belongs to the recogniser */
    int class;
    float probability;              /* in the first of its frames */
    size_t first_frame, last_frame; /* in which it is the likeliest class */
    float place;                    /* of their middle */
    float from, to;                 /* where its word starts and ends */
    float word_score;
} read_character;

/* Characters from left to right. Start with {0}. */
typedef struct line_reading {
    read_character *items;
    size_t count, capacity;
    float score;
    const char *doubt; /* why this cannot be a label, or NULL */
    bool is_unlikely;  /* more likely wrong than right; only a calibrated score can tell */
    bool is_noise;     /* so is each of its characters, as where a logo or a scribble was read */
} line_reading;

typedef struct text_line {
    ocrprep_region *region;
    int quarters;          /* clockwise turns that lay the region's box along x, the right way up */
    ocrprep_view pixels;   /* the region's crop, lying so; only for a recogniser that takes crops */
    ocrprep_image *turned; /* holds those pixels, where they are not the region's own */
    line_reading reading;
} text_line;

typedef struct recognizer {
    void *state;
    const struct crop_settings *own_cut; /* NULL if it takes the crops; else how it cuts its own from the page */
    uint64_t fingerprint;
    /* Fills in the empty reading of each line, and changes nothing else. Several threads may call it at once. */
    ocrprep_status (*read)(void *state, thread_pool *pool, ocrprep_view page, text_line *const *lines, size_t count,
                           ocrprep_error *error);
    void (*free)(void *state); /* NULL if the state is borrowed */
} recognizer;

#endif
