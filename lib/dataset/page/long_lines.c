#include "dataset/page/long_lines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "engine/line_text.h"
#include "geometry/region_box.h"
#include "net/builtin.h"
#include "read/builtin_recognizer.h"

#define MARGIN 0.2F /* the most that a piece keeps of the space beside it, in heights of its line */
/* The shape of these is not the box between their corners, or their crops do not lie as their boxes do. */
#define UNCUT_FLAGS (REGION_CURVED | REGION_VERTICAL | REGION_TURNED | REGION_UPSIDE_DOWN)

typedef struct line_word {
    const char *start, *end; /* in the line's text */
    size_t first, last;      /* likewise, in characters; `last` is past the word */
    float left, right;       /* along the line, from its centre */
} line_word;

typedef struct long_line {
    const ocrprep_region *region;
    oriented_box box;
    line_word *items;
    size_t count, capacity;
} long_line;

static ocrprep_status split_text(long_line *line, ocrprep_error *error)
{
    line_word *word = NULL;
    size_t place = 0;
    for (const char *at = line->region->text; *at; place++) {
        const char *start = at;
        bool is_space = utf8_next(&at) == ' ';
        if (!is_space && !word) {
            if (!(word = LIST_ADD(line)))
                return FAIL_MEMORY(error);
            *word = (line_word){start, .first = place};
        }
        word = is_space ? NULL : word;
        if (word)
            *word = (line_word){word->start, at, word->first, place + 1};
    }
    return OCRPREP_OK;
}

/* Takes the places of `source`'s words, if they are the line's. A reader may get a few of them wrong, but if two in a
 * row differ, it may have put the space between them elsewhere. */
static bool take_places(long_line *line, const ocrprep_region *source)
{
    if (source->words.count != line->count)
        return false;
    bool last_differed = false;
    for (size_t i = 0; i < line->count; i++) {
        line_word *word = &line->items[i];
        const region_word *placed = &source->words.items[i];
        size_t size = (size_t)(word->end - word->start);
        bool differs = strlen(placed->text) != size || memcmp(placed->text, word->start, size) != 0;
        if (differs && last_differed)
            return false;
        last_differed = differs;
        oriented_box box = box_of_corners(placed->points);
        bounds extent = box_extent_of(&line->box, &box);
        word->left = extent.left;
        word->right = extent.right;
    }
    return true;
}

static ocrprep_status read_places(const ocrprep_engine *engine, ocrprep_view image, long_line *line, bool *found,
                                  ocrprep_error *error)
{
    reader_net *net;
    TRY(builtin_reader(engine->builtin, &net, error));
    recognizer reader = builtin_recognizer(net);
    ocrprep_region scratch = {0};
    memcpy(scratch.points, line->region->points, sizeof scratch.points);
    text_line job = {&scratch}, *jobs[] = {&job};
    ocrprep_status status = reader.read(reader.state, NULL, image, jobs, 1, error);
    if (status == OCRPREP_OK)
        status = line_give_text(&job, reader.own_cut, error);
    *found = status == OCRPREP_OK && take_places(line, &scratch);
    free(job.reading.items);
    region_clear(&scratch);
    return status;
}

/* Where the words from `first` up to `end` lie, and the nearest other words on either side of them. */
typedef struct piece_place {
    float left, right, left_neighbour, right_neighbour;
    bool is_apart; /* no other word stands among them, as one can in a line that mixes directions */
} piece_place;

static piece_place place_piece(const long_line *line, size_t first, size_t end)
{
    piece_place place = {INFINITY, -INFINITY, -INFINITY, INFINITY, true};
    for (size_t i = first; i < end; i++) {
        place.left = fminf(place.left, line->items[i].left);
        place.right = fmaxf(place.right, line->items[i].right);
    }
    for (const line_word *other = line->items; other < line->items + line->count; other++) {
        float middle = (other->left + other->right) / 2;
        if (other >= line->items + first && other < line->items + end)
            continue;
        if (middle < place.left)
            place.left_neighbour = fmaxf(place.left_neighbour, other->right);
        else if (middle > place.right)
            place.right_neighbour = fminf(place.right_neighbour, other->left);
        else
            place.is_apart = false;
    }
    return place;
}

/* The end of the longest piece from `first` that fits the limit. If none does, that of the shortest. */
static size_t end_of_piece(const long_line *line, size_t first, size_t limit)
{
    size_t best = 0;
    for (size_t end = first + 1; end <= line->count; end++) {
        if (best && line->items[end - 1].last - line->items[first].first > limit)
            break;
        best = end == line->count ||
                       (place_piece(line, first, end).is_apart && place_piece(line, end, line->count).is_apart)
                   ? end
                   : best;
    }
    return best;
}

static size_t count_pieces(const long_line *line, size_t limit)
{
    size_t count = 0;
    for (size_t first = 0; first < line->count; count++)
        first = end_of_piece(line, first, limit);
    return count;
}

/* The least limit that needs no more pieces, so that the last piece is not one stray word. */
static size_t even_limit(const long_line *line, size_t limit)
{
    size_t count = count_pieces(line, limit), low = 1;
    while (low < limit) {
        size_t middle = (low + limit) / 2;
        if (count_pieces(line, middle) <= count)
            limit = middle;
        else
            low = middle + 1;
    }
    return limit;
}

static ocrprep_status add_piece(const long_line *line, size_t first, size_t end, ocrprep_page *pieces,
                                ocrprep_error *error)
{
    const ocrprep_region *whole = line->region;
    ocrprep_region *piece = page_add_region(pieces);
    if (!piece)
        return FAIL_MEMORY(error);
    *piece = (ocrprep_region){.score = whole->score,
                              .angle = whole->angle,
                              .text_score = whole->text_score,
                              .language = whole->language,
                              .block = whole->block,
                              .row = whole->row,
                              .flags = whole->flags,
                              .text_is_requested = whole->text_is_requested};
    piece_place place = place_piece(line, first, end);
    float margin = MARGIN * line->box.height;
    float left = fmaxf(place.left - margin, (place.left + place.left_neighbour) / 2) / line->box.length + 0.5F;
    float right = fminf(place.right + margin, (place.right + place.right_neighbour) / 2) / line->box.length + 0.5F;
    crop_locate(&(crop_settings){.cut = CUT_EXACT}, whole, 0, isinf(place.left_neighbour) ? 0 : left,
                isinf(place.right_neighbour) ? 1 : right, piece->points);
    region_round(piece);
    const polygon *mask = whole->mask.count ? &whole->mask : &whole->outline;
    TRY(polygon_set(&piece->mask, mask->items, mask->count, error));
    TRY(text_replace(&piece->text_origin, whole->text_origin, error));
    TRY(text_replace(&piece->type, whole->type, error));
    piece->text = strndup(line->items[first].start, (size_t)(line->items[end - 1].end - line->items[first].start));
    return piece->text ? OCRPREP_OK : FAIL_MEMORY(error);
}

/* Adds nothing if the line must stay whole. */
static ocrprep_status add_pieces(const ocrprep_engine *engine, ocrprep_view image, long_line *line,
                                 ocrprep_page *pieces, ocrprep_error *error)
{
    enum { MOST_WORDS = 200 }; /* far more than a line holds; the search takes the cube of this */
    TRY(split_text(line, error));
    if (line->count < 2 || line->count > MOST_WORDS)
        return OCRPREP_OK;
    bool is_placed = take_places(line, line->region);
    if (!is_placed)
        TRY(read_places(engine, image, line, &is_placed, error));
    size_t limit = is_placed ? even_limit(line, (size_t)engine->settings->dataset.max_length) : 0;
    for (size_t first = 0, end; is_placed && first < line->count; first = end) {
        end = end_of_piece(line, first, limit);
        TRY(add_piece(line, first, end, pieces, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status pass_on(const ocrprep_engine *engine, ocrprep_view image, ocrprep_region *region,
                              ocrprep_page *pieces, ocrprep_error *error)
{
    size_t before = pieces->regions.count;
    bool is_label = region->text && !region->doubt && !region->skipped && !region->ignore;
    if (is_label && !(region->flags & UNCUT_FLAGS) &&
        utf8_length(region->text) > (size_t)engine->settings->dataset.max_length) {
        long_line line = {region, box_of_corners(region->points)};
        ocrprep_status status = add_pieces(engine, image, &line, pieces, error);
        free(line.items);
        TRY(status);
    }
    if (pieces->regions.count > before)
        return OCRPREP_OK;
    ocrprep_region *moved = page_add_region(pieces);
    if (!moved)
        return FAIL_MEMORY(error);
    *moved = *region;
    *region = (ocrprep_region){0};
    return OCRPREP_OK;
}

ocrprep_status cut_long_lines(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                              ocrprep_error *error)
{
    ocrprep_page whole = {.regions = page->regions};
    memset(&page->regions, 0, sizeof page->regions);
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < whole.regions.count; i++) {
        if (status == OCRPREP_OK)
            status = pass_on(engine, image, &whole.regions.items[i], page, error);
        region_clear(&whole.regions.items[i]);
    }
    free(whole.regions.items);
    return status;
}
