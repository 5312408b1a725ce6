#include "read/builtin_recognizer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "crop/crop.h"
#include "image/orient.h"
#include "image/resize.h"
#include "read/beam.h"
#include "read/ctc.h"
#include "read/words.h"

#define OTHER_SCRIPT "\uFFFD" /* the class for a run of letters that the reader does not know */
#define MOST_STRAYS 3         /* a line is in another script if one of this many words has that class */
#define LEAST_WIDTH 8         /* pixels, of a line as the network sees it */
#define MOST_WIDTH 1048576

/* Scores. */
#define SURE 0.9F
#define UNLIKELY 0.5F

#define LEAST_CHANCE 0.4F /* of a character, as a geometric mean over its line */

/* In frames from one character to the next. */
#define CROWDED 2.2
#define ROOMY 2.9

/* The user's options shape the crops that are written, and never what the reader sees. */
static const crop_settings builtin_cut = {.cut = CUT_EXACT, .curves = CURVES_STRAIGHTEN, .grey = true};

/* Small text is enlarged as it is cut, so that it is sampled once. Large text is cut at its own size, and averaged. */
static ocrprep_status cut_line(ocrprep_view page, const text_line *line, double stretch, ocrprep_image **picture,
                               ocrprep_error *error)
{
    crop_size own = crop_cut_size(&builtin_cut, line->region);
    bool stands = line->quarters % 2 != 0;
    double length =
        fmax(LEAST_WIDTH, round(stretch * READER_HEIGHT * (stands ? own.height / own.width : own.width / own.height)));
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

/* The language model may choose between letters. It must not make letters of another script, or of no text. */
static bool suits_language(const reader_facts *facts, const reader_frame *frames, int count)
{
    int other_script = class_of(&facts->classes, OTHER_SCRIPT, -1);
    bool has_text = false;
    for (int i = 0; i < count; i++) {
        if (frames[i].classes[0] == other_script)
            return false;
        has_text |= frames[i].classes[0] != READER_BLANK;
    }
    return has_text && facts->language.buckets > 0;
}

static ocrprep_status choose_characters(const reader_facts *facts, const reader_frame *frames, int count, int width,
                                        line_reading *reading, ocrprep_error *error)
{
    frame *chosen = alloc_array(count, sizeof *chosen);
    uint8_t *choices = alloc_zeroed(count, sizeof *choices);
    ocrprep_status status = chosen && choices ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK && suits_language(facts, frames, count))
        status = beam_search(&facts->language, class_of(&facts->classes, " ", -1), frames, count, choices, error);
    for (int i = 0; i < count && status == OCRPREP_OK; i++) {
        float place = fminf(((float)i + 0.5F) * (float)facts->frame_width / (float)width, 1);
        chosen[i] = (frame){frames[i].classes[choices[i]], frames[i].probabilities[choices[i]], place};
    }
    if (status == OCRPREP_OK)
        status = ctc_decode(chosen, count, &facts->classes, READER_BLANK, reading, error);
    free(choices);
    free(chosen);
    return status;
}

ocrprep_status builtin_decode(const reader_facts *facts, const reader_frame *frames, int count, int width,
                              line_reading *reading, ocrprep_error *error)
{
    TRY(choose_characters(facts, frames, count, width, reading, error));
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
    TRY(score_span(facts, frames, count, reading, (word_span){0, reading->count}, &reading->score, error));
    reading->is_unlikely = reading->score < UNLIKELY;
    reading->is_noise =
        !reading->doubt && reading->score < powf(LEAST_CHANCE, (float)reading->count * facts->score_power);
    return OCRPREP_OK;
}

typedef struct page_lines {
    reader_net *net;
    ocrprep_view page;
    text_line *const *lines;
} page_lines;

/* One run of the network over a line. `frames` is NULL if the line cannot be cut. */
typedef struct attempt {
    reader_frame *frames;
    int count;
    line_reading reading;
} attempt;

/* A line that cannot be cut gets a doubt: that is no fault of the page's other lines. */
static ocrprep_status try_line(reader_net *net, ocrprep_view page, const text_line *line, double stretch, attempt *made,
                               ocrprep_error *error)
{
    ocrprep_image *picture = NULL;
    *made = (attempt){0};
    ocrprep_status status = cut_line(page, line, stretch, &picture, error);
    if (status == OCRPREP_TOO_LARGE || status == OCRPREP_BAD_DATA) {
        made->reading.doubt = status == OCRPREP_TOO_LARGE ? DOUBT_TOO_LONG : DOUBT_BLANK;
        return OCRPREP_OK;
    }
    if (status == OCRPREP_OK)
        status = reader_net_run(net, ocrprep_image_view(picture), &made->frames, &made->count, error);
    if (status == OCRPREP_OK)
        status = builtin_decode(reader_facts_of(net), made->frames, made->count, picture->width, &made->reading, error);
    if (status == OCRPREP_OK)
        status = reading_place_words(&made->reading, ocrprep_image_view(picture), error);
    ocrprep_image_free(picture);
    return status;
}

static double frames_a_character(const line_reading *reading)
{
    if (reading->count < 2)
        return INFINITY;
    size_t last = reading->count - 1;
    return (double)(reading->items[last].first_frame - reading->items[0].first_frame) / (double)last;
}

/* CTC needs a frame for each character, and a blank one between two that are the same. So narrow print that was not
 * read surely is read again, stretched, and the surer reading stays. The caller frees the frames and the reading. */
static ocrprep_status run_line(reader_net *net, ocrprep_view page, const text_line *line, attempt *best,
                               ocrprep_error *error)
{
    TRY(try_line(net, page, line, 1, best, error));
    double pitch = frames_a_character(&best->reading);
    if (pitch >= CROWDED || best->reading.score >= SURE)
        return OCRPREP_OK;
    attempt other;
    ocrprep_status status = try_line(net, page, line, ROOMY / pitch, &other, error);
    if (other.reading.score > best->reading.score) {
        attempt first = *best;
        *best = other;
        other = first;
    }
    free(other.frames);
    free(other.reading.items);
    return status;
}

static ocrprep_status read_line(void *context, size_t index, ocrprep_error *error)
{
    const page_lines *work = context;
    attempt best;
    ocrprep_status status = run_line(work->net, work->page, work->lines[index], &best, error);
    if (best.reading.is_noise)
        best.reading.count = 0;
    work->lines[index]->reading = best.reading;
    free(best.frames);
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
    line_reading spelt = {0};
    attempt best;
    *odds = (label_odds){0};
    ocrprep_status status = run_line(net, crop, &(text_line){&whole}, &best, error);
    *reading = best.reading;
    if (status == OCRPREP_OK && best.frames)
        status = spell(classes, label, &spelt, error);
    if (status == OCRPREP_OK && best.frames)
        status = weigh(classes, best.frames, best.count, reading, &odds->of_reading, error);
    if (status == OCRPREP_OK && best.frames)
        status = weigh(classes, best.frames, best.count, &spelt, &odds->of_label, error);
    free(spelt.items);
    free(best.frames);
    return status;
}
