#include "read/builtin_recognizer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "crop/crop.h"
#include "image/orient.h"
#include "image/resize.h"
#include "read/ctc.h"
#include "read/words.h"

#define OTHER_SCRIPT "\uFFFD" /* the class for a run of letters that the reader does not know */
#define MOST_STRAYS 3         /* a line is in another script if one of this many words has that class */
#define LEAST_WIDTH 8         /* pixels, of a line as the network sees it */
#define MOST_WIDTH 1048576

/* The user's options shape the crops that are written, and never what the reader sees. */
static const crop_settings builtin_cut = {.cut = CUT_EXACT, .curves = CURVES_STRAIGHTEN, .grey = true};

/* Small text is enlarged as it is cut, so that it is sampled once. Large text is cut at its own size, and averaged. */
static ocrprep_status cut_line(ocrprep_view page, const text_line *line, ocrprep_image **picture, ocrprep_error *error)
{
    crop_size own = crop_cut_size(&builtin_cut, line->region);
    bool stands = line->quarters % 2 != 0;
    double length =
        fmax(LEAST_WIDTH, round(READER_HEIGHT * (stands ? own.height / own.width : own.width / own.height)));
    if (length > MOST_WIDTH)
        return FAIL(error, OCRPREP_TOO_LARGE, "the line is too long");
    crop_size wanted = stands ? (crop_size){READER_HEIGHT, length} : (crop_size){length, READER_HEIGHT};
    crop_size size = {fmax(own.width, wanted.width), fmax(own.height, wanted.height)};
    TRY(crop_region_at(&builtin_cut, page, line->region, size, picture, error));

    ocrprep_image *made;
    if (size.width > wanted.width || size.height > wanted.height) {
        TRY(image_resize(ocrprep_image_view(*picture), (int)wanted.width, (int)wanted.height, FILTER_AREA, &made,
                         error));
        ocrprep_image_free(*picture);
        *picture = made;
    }
    if (line->quarters != 0) {
        TRY(image_turn(ocrprep_image_view(*picture), line->quarters, &made, error));
        ocrprep_image_free(*picture);
        *picture = made;
    }
    return OCRPREP_OK;
}

/* Leaves one space between words, and none at the ends. */
static void tidy_spaces(line_reading *reading)
{
    size_t kept = 0;
    for (word_span word = {0}; reading->items && reading_next_word(reading, &word);) {
        size_t first = word.first - (kept > 0);
        memmove(reading->items + kept, reading->items + first, (word.end - first) * sizeof *reading->items);
        kept += word.end - first;
    }
    reading->count = kept;
}

static bool has_unknown(const line_reading *reading, word_span span)
{
    for (size_t i = span.first; i < span.end; i++)
        if (strcmp(reading->items[i].text, OTHER_SCRIPT) == 0)
            return true;
    return false;
}

/* The Latin letters that the reader sees in a line of another script are mostly look-alikes, so they go too. */
static void doubt_unknown_letters(line_reading *reading)
{
    size_t words = 0, unknown = 0;
    for (word_span word = {0}; reading_next_word(reading, &word); words++)
        unknown += has_unknown(reading, word);
    if (unknown == 0)
        return;
    bool is_stray = unknown * MOST_STRAYS < words;
    reading->doubt = is_stray ? DOUBT_UNKNOWN_LETTER : DOUBT_OTHER_SCRIPT;
    reading->count = is_stray ? reading->count : 0;
}

/* The class of the character that the text starts with, or `absent`. */
static int class_of(const text_list *classes, const char *text, int absent)
{
    for (size_t i = 1; i < classes->count; i++)
        if (strncmp(classes->items[i], text, strlen(classes->items[i])) == 0)
            return (int)i;
    return absent;
}

/* Of the characters in `span`, from the frames between their neighbours'. A text with an unknown character is wrong. */
static ocrprep_status score_span(const reader_facts *facts, const reader_frame *frames, size_t count,
                                 const line_reading *reading, word_span span, float *score, ocrprep_error *error)
{
    const read_character *items = reading->items;
    size_t first = span.first > 0 ? items[span.first - 1].last_frame + 1 : 0;
    size_t end = span.end < reading->count ? items[span.end].first_frame : count;
    double probability;
    TRY(ctc_probability(frames + first, end - first, items + span.first, span.end - span.first,
                        class_of(&facts->classes, " ", -1), &probability, error));
    *score = has_unknown(reading, span) ? 0 : (float)pow(probability, facts->score_power);
    return OCRPREP_OK;
}

ocrprep_status builtin_decode(const reader_facts *facts, const reader_frame *frames, int count, int width,
                              line_reading *reading, ocrprep_error *error)
{
    frame *likeliest = alloc_array(count, sizeof *likeliest);
    if (!likeliest)
        return FAIL_MEMORY(error);
    for (int i = 0; i < count; i++) {
        float place = fminf(((float)i + 0.5F) * (float)facts->frame_width / (float)width, 1);
        likeliest[i] = (frame){frames[i].classes[0], frames[i].probabilities[0], place};
    }
    ocrprep_status status = ctc_decode(likeliest, count, &facts->classes, READER_BLANK, reading, error);
    free(likeliest);
    TRY(status);
    tidy_spaces(reading);
    doubt_unknown_letters(reading);
    if (reading->count == 0)
        return OCRPREP_OK;
    for (word_span word = {0}; reading_next_word(reading, &word);) {
        float score;
        TRY(score_span(facts, frames, count, reading, word, &score, error));
        for (size_t i = word.first; i < word.end; i++)
            reading->items[i].word_score = score;
    }
    return score_span(facts, frames, count, reading, (word_span){0, reading->count}, &reading->score, error);
}

typedef struct page_lines {
    reader_net *net;
    ocrprep_view page;
    text_line *const *lines;
} page_lines;

/* Leaves *frames NULL if the line cannot be cut, which is no fault of the page's other lines. The caller frees them. */
static ocrprep_status run_line(reader_net *net, ocrprep_view page, text_line *line, reader_frame **frames, int *count,
                               ocrprep_error *error)
{
    ocrprep_image *picture = NULL;
    *frames = NULL;
    ocrprep_status status = cut_line(page, line, &picture, error);
    if (status == OCRPREP_TOO_LARGE || status == OCRPREP_BAD_DATA) {
        line->reading.doubt = status == OCRPREP_TOO_LARGE ? DOUBT_TOO_LONG : DOUBT_BLANK;
        return OCRPREP_OK;
    }
    if (status == OCRPREP_OK)
        status = reader_net_run(net, ocrprep_image_view(picture), frames, count, error);
    if (status == OCRPREP_OK)
        status = builtin_decode(reader_facts_of(net), *frames, *count, picture->width, &line->reading, error);
    if (status == OCRPREP_OK)
        status = reading_place_words(&line->reading, ocrprep_image_view(picture), error);
    ocrprep_image_free(picture);
    return status;
}

static ocrprep_status read_line(void *context, size_t index, ocrprep_error *error)
{
    const page_lines *work = context;
    reader_frame *frames;
    int count;
    ocrprep_status status = run_line(work->net, work->page, work->lines[index], &frames, &count, error);
    free(frames);
    return status;
}

static ocrprep_status read_lines(void *net, thread_pool *pool, ocrprep_view page, text_line *const *lines, size_t count,
                                 ocrprep_error *error)
{
    return parallel_for(pool, count, read_line, &(page_lines){net, page, lines}, error);
}

recognizer builtin_recognizer(reader_net *net)
{
    return (recognizer){net, &builtin_cut, reader_facts_of(net)->fingerprint, read_lines};
}

static ocrprep_status spell(const text_list *classes, const char *label, line_reading *spelt, ocrprep_error *error)
{
    for (const char *byte = label; *byte; byte++) {
        if ((*byte & 0xC0) == 0x80) /* inside a character */
            continue;
        read_character *character = LIST_ADD(spelt);
        if (!character)
            return FAIL_MEMORY(error);
        character->class = class_of(classes, byte, ANY_CLASS);
        character->text = character->class == ANY_CLASS ? "" : classes->items[character->class];
    }
    tidy_spaces(spelt);
    return OCRPREP_OK;
}

static ocrprep_status weigh(const text_list *classes, const reader_frame *frames, int count, const line_reading *text,
                            double *odds, ocrprep_error *error)
{
    double probability;
    TRY(ctc_probability(frames, count, text->items, text->count, class_of(classes, " ", -1), &probability, error));
    *odds = log(fmax(probability, DBL_MIN));
    return OCRPREP_OK;
}

ocrprep_status builtin_weigh_label(reader_net *net, ocrprep_view crop, const char *label, line_reading *reading,
                                   label_odds *odds, ocrprep_error *error)
{
    const text_list *classes = &reader_facts_of(net)->classes;
    ocrprep_region whole = {.points = {{0, 0}, {crop.width, 0}, {crop.width, crop.height}, {0, crop.height}}};
    text_line line = {&whole};
    line_reading spelt = {0};
    reader_frame *frames;
    int count;
    *odds = (label_odds){0};
    ocrprep_status status = run_line(net, crop, &line, &frames, &count, error);
    *reading = line.reading;
    if (status == OCRPREP_OK && frames)
        status = spell(classes, label, &spelt, error);
    if (status == OCRPREP_OK && frames)
        status = weigh(classes, frames, count, reading, &odds->of_reading, error);
    if (status == OCRPREP_OK && frames)
        status = weigh(classes, frames, count, &spelt, &odds->of_label, error);
    free(spelt.items);
    free(frames);
    return status;
}
