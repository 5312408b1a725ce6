/* The one model of a page, for detections, labels, journals and layouts. Every pointer in it is owned. */
#ifndef CORE_PAGE_H
#define CORE_PAGE_H

#include "core/polygon.h"
#include "core/text.h"
#include "ocrprep/image.h"
#include "ocrprep/page.h"

/* Records hold coordinates to this many decimals. Crops are cut from the rounded values: see region_round(). */
#define POINT_DECIMALS 1
/* Larger numbers are cut to this, so that they stay finite as floats. No page is nearly so large. */
#define LARGEST_NUMBER 1e9

typedef enum region_flag {
    REGION_CURVED = OCRPREP_REGION_CURVED,
    REGION_VERTICAL = OCRPREP_REGION_VERTICAL,
    REGION_UNDECIDED = OCRPREP_REGION_UNDECIDED,
    REGION_TURNED = OCRPREP_REGION_TURNED,
    REGION_UPSIDE_DOWN = OCRPREP_REGION_UPSIDE_DOWN,
    REGION_RAISED_OR_LOWERED = OCRPREP_REGION_RAISED_OR_LOWERED,
} region_flag;

/* The flags' names in records, by bit number, ending in NULL. */
extern const char *const region_flag_names[];

/* Where a text came from. The last two were read by a machine. */
#define ORIGIN_LABELS "labels"
#define ORIGIN_PDF "pdf"
#define ORIGIN_OCR_LAYER "ocr-layer"
#define ORIGIN_MODEL "model"
/* Those names, ending in NULL. */
extern const char *const origin_names[];
bool origin_is_guess(const char *origin);

/* The doubts that a recogniser gives. */
#define DOUBT_BLANK "no text read"
#define DOUBT_TOO_LONG "too long to read"
#define DOUBT_OTHER_SCRIPT "other script"
#define DOUBT_UNKNOWN_CHARACTER "unknown character"
#define DOUBT_UNKNOWN_LETTER "unknown letter" /* one word of another script, in a line that keeps its text */

typedef struct region_copy {
    ocrprep_point points[4];
    char *crop;
    ocrprep_image *pixels;
} region_copy;

/* A word of a line. Its corners are in the order of its line's. */
typedef struct region_word {
    ocrprep_point points[4];
    char *text;
    float text_score; /* NAN if absent */
} region_word;

struct ocrprep_region {
    ocrprep_point points[4];
    polygon outline;                /* the key "polygon"; empty where the quad is the whole shape */
    polygon baseline;               /* from labels, in reading direction */
    polygon mask;                   /* a label's own outline, where `outline` has become a band */
    float score, angle, text_score; /* NAN if absent */
    int language;                   /* -1 if absent */
    int block, row; /* its paragraph, column or table, and its row there; from 1 in reading order, or 0 if absent */
    unsigned flags;
    bool ignore;
    bool text_is_requested; /* this run was told to take its text from where it came from; never stored */
    char *text, *text_origin;
    char *doubt; /* why it has no text that can be a label, in a few fixed words; its crop is still written */
    char *type;  /* a label's class, such as "heading" */
    char *crop;
    char *skipped;    /* the reason, in a few fixed words, so that reasons can be counted */
    char *dropped_by; /* the pass that rejected it, if the detector did */
    struct {
        region_copy *items;
        size_t count, capacity;
    } copies;
    struct {
        region_word *items;
        size_t count, capacity;
    } words;               /* those of `text`, in its order; empty if their places are unknown */
    ocrprep_image *pixels; /* the crop, while the page is being worked on; never stored */
};

struct ocrprep_page {
    char *source;
    char *document; /* the file that `source` is a page image of, where that was written for review; or NULL */
    int number;
    int width, height;  /* as displayed; 0 if unknown */
    float scale;        /* the largest at which the detector saw all of it; NAN if absent */
    bool right_to_left; /* its lines are read from right to left */
    int low_scores;     /* boxes that were left out for their scores, and are not among the regions */
    char *split;
    char *error;
    text_list warnings;
    struct {
        ocrprep_region *items;
        size_t count, capacity;
    } regions;
};

/* Appends a region in which every fact is absent; NULL if memory ran out. Earlier regions may move. */
ocrprep_region *page_add_region(ocrprep_page *page);
/* Frees what the region owns. */
void region_clear(ocrprep_region *region);
void region_clear_words(ocrprep_region *region);
/* Stores what a recogniser read in this run, which is NULL if that was blank, with its own doubt if it has one. Clears
 * the words. A doubt that something else gave stays. */
ocrprep_status region_set_reading(ocrprep_region *region, const char *text, float score, const char *doubt,
                                  ocrprep_error *error);
/* One of the ORIGIN_ names. A record may give none: a text with a score is then a model's, and any other a person's. */
const char *region_origin(const ocrprep_region *region);
/* Rounds all of the region's coordinates to what a record holds. */
void region_round(ocrprep_region *region);
ocrprep_status page_warn(ocrprep_page *page, ocrprep_error *error, const char *format, ...) PRINTF_LIKE(3);

#endif
