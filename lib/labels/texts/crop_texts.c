#include "labels/texts/crop_texts.h"

#include <limits.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/document.h"
#include "core/file.h"
#include "core/memory.h"
#include "geometry/measure.h"
#include "labels/own_folder.h"
#include "labels/texts/pairing.h"

#define KEY_SIZE (2 * NAME_MAX + 2)
/* The third column's word for a crop that is to be left out. */
#define VERDICT_IGNORE "ignore"
#define DOUBT_UNLISTED "not in the list of texts"
#define DOUBT_OTHER_BOX "listed for another box"
#define DOUBT_EMPTY "nothing was read"
/* A crop is the one that was listed if the intersection over union of their boxes is above this. */
#define SAME_BOX 0.7

typedef struct listed_text {
    char *text;                  /* as it stands in the list */
    float score;                 /* NAN if absent */
    const char *origin;          /* as the list states it, or NULL */
    const char *recorded_origin; /* that the crop's own manifest has for this very text, or NULL */
    bool is_ignored;
    ocrprep_point box[4]; /* as shares of the page's size */
    bool has_box;         /* the crop's own manifest was found */
    atomic_bool is_used;
} listed_text;

struct crop_texts {
    listed_text *items;
    size_t count, capacity;
    json_t *places;    /* a crop's key, to its place in `items` */
    json_t *folders;   /* those that the listed crops lie in or below, as keys; true for output folders */
    bool has_verdicts; /* so it is a review of some crops, and not meant to list them all */
    char separator;
    size_t cells;    /* in each row of a CSV file, or 0 before the first */
    bool is_escaped; /* as the texts of our own TSV are */
};

void crop_texts_free(crop_texts *texts)
{
    if (!texts)
        return;
    for (size_t i = 0; i < texts->count; i++)
        free(texts->items[i].text);
    free(texts->items);
    json_decref(texts->places);
    json_decref(texts->folders);
    free(texts);
}

/* The part of a crop's path that tells it from all others, wherever its folder now is. A name such as p1-0001 recurs in
 * every document, so its folder is joined to it, as flat layouts do. False if it needs a folder and has none. */
static bool make_key(const char *path, char key[KEY_SIZE])
{
    const char *name = path_name(path), *end = path_has_image_extension(name) ? path_extension(name) : strchr(name, 0);
    bool recurs = name[0] == 'p' && name + 1 + strspn(name + 1, "0123456789-") == end && memchr(name, '-', end - name);
    const char *start = recurs && name > path ? name - 1 : name;
    while (start > path && start[-1] != '/')
        start--;
    snprintf(key, KEY_SIZE, "%.*s", (int)(end - start), start);
    char *slash = strchr(key, '/');
    if (slash)
        *slash = '-';
    return !recurs || slash;
}

static listed_text *find_text(const crop_texts *texts, const char *crop)
{
    char key[KEY_SIZE];
    make_key(crop ? crop : "", key);
    const json_t *place = json_object_get(texts->places, key);
    return place ? &texts->items[json_integer_value(place)] : NULL;
}

static ocrprep_status note_folders(crop_texts *texts, char *path, ocrprep_error *error)
{
    for (char *slash; (slash = strrchr(path, '/')) && slash > path;) {
        *slash = '\0';
        if (json_object_get(texts->folders, path))
            break;
        bool is_output = folder_holds(path, MANIFEST_FILE, NULL);
        if (json_object_set_new_nocheck(texts->folders, path, json_boolean(is_output)))
            return FAIL_MEMORY(error);
        if (is_output)
            break;
    }
    return OCRPREP_OK;
}

static ocrprep_status read_verdict(const char *field, listed_text *entry, ocrprep_error *error)
{
    double score = NAN;
    for (const char *const *origin = origin_names; *origin; origin++)
        entry->origin = strcmp(field, *origin) == 0 ? *origin : entry->origin;
    entry->is_ignored = strcmp(field, VERDICT_IGNORE) == 0;
    if (*field && !entry->origin && !entry->is_ignored && (!text_to_real(field, &score) || score < 0 || score > 1))
        return FAIL(error, OCRPREP_BAD_DATA,
                    "the third column is not a score from 0 to 1, an origin or \"" VERDICT_IGNORE "\"");
    entry->score = score;
    return OCRPREP_OK;
}

/* A list with no tab is CSV, with the comma or semicolon that follows its first name. */
static char find_separator(const char *text)
{
    if (strchr(text, '\t'))
        return '\t';
    const char *name_end = *text == '"' ? strchrnul(text + 1, '"') : text;
    const char *found = name_end + strcspn(name_end, ",;\n");
    return *found == ',' || *found == ';' ? *found : '\t';
}

static ocrprep_status split_line(char *line, crop_texts *texts, char *fields[3], ocrprep_error *error)
{
    if (texts->separator == '\t')
        return split_row(line, fields, 3) < 2
                   ? FAIL(error, OCRPREP_BAD_DATA, "there is no tab between the crop's name and its text")
                   : OCRPREP_OK;
    size_t quotes = 0;
    for (const char *at = line; (at = strchr(at, '"')); at++)
        quotes++;
    size_t cells = split_cells(line, texts->separator, fields, 3);
    texts->cells = texts->cells ? texts->cells : cells;
    if (cells == texts->cells && cells > 1 && quotes % 2 == 0)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_DATA,
                "each line of a CSV list needs the same columns, and quotes around a text with '%c' or a quote in it",
                texts->separator);
}

static ocrprep_status read_line(char *line, crop_texts *texts, ocrprep_error *error)
{
    char *fields[3] = {"", "", (char[]){""}}, key[KEY_SIZE];
    if (strncmp(line, "sep=", 4) == 0 || !line[strspn(line, ",;")])
        return OCRPREP_OK;
    TRY(split_line(line, texts, fields, error));
    /* The first line may name the columns. Every crop's name has a number in it. */
    if (!texts->count && !strpbrk(fields[0], "0123456789") && !path_has_image_extension(fields[0]) &&
        !strchr(fields[1], '/'))
        return OCRPREP_OK;
    if (*fields[0] && strchr(fields[0], '\0')[-1] == '"')
        return FAIL(error, OCRPREP_BAD_DATA, "a quoted text from an earlier line ends here; keep each to one line");
    use_forward_slashes(fields[0]);
    char *name = trim(fields[0]), *text = trim(fields[1]);
    if (!make_key(name, key))
        return FAIL(error, OCRPREP_BAD_DATA, "%s could be a crop of any document: give its folder too", name);
    const listed_text *earlier = find_text(texts, name);
    if (earlier)
        return strcmp(earlier->text, text) == 0
                   ? OCRPREP_OK
                   : FAIL(error, OCRPREP_BAD_DATA, "an earlier line gives %s another text", name);

    listed_text *entry = LIST_ADD(texts);
    if (!entry || json_object_set_new_nocheck(texts->places, key, json_integer(texts->count - 1)))
        return FAIL_MEMORY(error);
    TRY(text_replace(&entry->text, text, error));
    TRY(read_verdict(trim(fields[2]), entry, error));
    texts->has_verdicts |= entry->origin || entry->is_ignored;
    return note_folders(texts, name, error);
}

/* Our TSV doubles a backslash, and other programs do not. So a list is taken to be ours only if it has a doubled one,
 * and none that our TSV could not have. */
static bool looks_escaped(const crop_texts *texts)
{
    bool has_doubled = false;
    for (size_t i = 0; i < texts->count; i++) {
        for (const char *at = texts->items[i].text; (at = strchr(at, '\\')); at += 2) {
            if (!at[1] || !strchr(TSV_ESCAPES, at[1]))
                return false;
            has_doubled |= at[1] == '\\';
        }
    }
    return has_doubled;
}

static void box_as_shares(const ocrprep_region *region, const ocrprep_page *page, ocrprep_point box[4])
{
    for (int i = 0; i < 4; i++)
        box[i] = (ocrprep_point){region->points[i].x / MAX(page->width, 1), region->points[i].y / MAX(page->height, 1)};
}

/* A guess with no score came from a bare list, most likely this one in an earlier run, so it says nothing new. */
static ocrprep_status note_origin(listed_text *entry, const ocrprep_region *region, ocrprep_error *error)
{
    if (!region->text || (strcmp(region_origin(region), ORIGIN_MODEL) == 0 && isnan(region->text_score)))
        return OCRPREP_OK;
    char *text = strdup(entry->text);
    if (!text)
        return FAIL_MEMORY(error);
    bool is_same = strcmp(text, region->text) == 0 || strcmp(tsv_unescape(text), region->text) == 0;
    free(text);
    for (const char *const *origin = origin_names; is_same && *origin; origin++)
        if (strcmp(*origin, region_origin(region)) == 0)
            entry->recorded_origin = *origin;
    return OCRPREP_OK;
}

/* Another run gives the same names to other boxes, so the folder that the crops are in is asked where they were cut. */
static ocrprep_status note_boxes(void *texts, const ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count && page->width; i++) {
        listed_text *entry = find_text(texts, page->regions.items[i].crop);
        if (entry && page->regions.items[i].crop) {
            box_as_shares(&page->regions.items[i], page, entry->box);
            entry->has_box = true;
            TRY(note_origin(entry, &page->regions.items[i], error));
        }
    }
    return OCRPREP_OK;
}

/* Where no manifest tells, the texts themselves may show that the crops were lines. */
static ocrprep_status check_level(const crop_texts *texts, const ocrprep_settings *settings, ocrprep_error *error)
{
    size_t phrases = 0;
    for (size_t i = 0; i < texts->count; i++)
        phrases += !texts->items[i].has_box && strchr(texts->items[i].text, ' ');
    if (settings->run.labels || settings->search.level != LEVEL_WORD || 4 * phrases <= texts->count)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_DATA,
                "the list has the texts of lines, and --level word gives their names to words");
}

ocrprep_status crop_texts_read(label_file *file, crop_texts **texts, ocrprep_error *error)
{
    crop_texts *made = *texts = alloc_zeroed(1, sizeof **texts);
    if (!made || !(made->places = json_object()) || !(made->folders = json_object()))
        return FAIL_MEMORY(error);
    made->separator = find_separator(skip_space(file->text));
    for (char *cursor = file->text, *line; (line = label_next_line(file, &cursor));)
        TRY(read_line(line, made, error));
    file->line = 0;
    made->is_escaped = looks_escaped(made);
    const char *folder;
    const json_t *is_output;
    json_object_foreach(made->folders, folder, is_output)
    {
        if (json_is_true(is_output))
            TRY(manifest_visit(folder, note_boxes, made, error));
    }
    return check_level(made, file->settings, error);
}

static bool is_same_box(const listed_text *entry, const ocrprep_region *region, const ocrprep_page *page)
{
    ocrprep_point box[4];
    box_as_shares(region, page, box);
    double common = polygon_overlap(box, 4, entry->box, 4);
    return !entry->has_box || common > SAME_BOX * (polygon_area(box, 4) + polygon_area(entry->box, 4) - common);
}

/* Another program's reading takes away only the doubts that say that there was none. */
static bool keeps_doubt(const listed_text *entry, const char *doubt)
{
    static const char *const of_absence[] = {DOUBT_UNLISTED, DOUBT_OTHER_BOX, DOUBT_EMPTY, DOUBT_BLANK, DOUBT_TOO_LONG};
    for (size_t i = 0; doubt && i < COUNT_OF(of_absence); i++)
        if (strcmp(doubt, of_absence[i]) == 0)
            return false;
    return doubt && (entry->origin ? origin_is_guess(entry->origin) : !isnan(entry->score));
}

/* `text` is a copy of the entry's, to work on. */
static ocrprep_status give_text(const crop_texts *texts, const listed_text *entry, char *text, ocrprep_region *region,
                                ocrprep_error *error)
{
    /* A text that only comes back as we printed it keeps its origin. */
    tsv_unescape(text);
    bool is_own = region->text && (strcmp(region->text, text) == 0 || strcmp(region->text, entry->text) == 0);
    if (is_own && !entry->origin && isnan(entry->score))
        return OCRPREP_OK;
    if (!texts->is_escaped && !(region->text && strcmp(region->text, text) == 0))
        memcpy(text, entry->text, strlen(entry->text) + 1);
    show_soft_hyphens(text);
    if (!*text)
        return region_give_doubt(region, DOUBT_EMPTY, error);
    if (!region->text || strcmp(region->text, text) != 0)
        region_clear_words(region);
    /* Nothing says who made a bare text. It is recorded as a guess, but the user has named its list to get labels. */
    const char *origin = entry->origin || !isnan(entry->score) ? entry->origin : entry->recorded_origin;
    region->text_is_requested = !origin && isnan(entry->score);
    region->text_score = entry->score;
    if (!keeps_doubt(entry, region->doubt))
        TRY(text_replace(&region->doubt, NULL, error));
    TRY(text_replace(&region->text, text, error));
    return text_replace(&region->text_origin, origin ? origin : ORIGIN_MODEL, error);
}

static ocrprep_status apply_entry(const crop_texts *texts, listed_text *entry, ocrprep_region *region,
                                  ocrprep_error *error)
{
    entry->is_used = true;
    if (entry->is_ignored) {
        region->ignore = true;
        return text_replace(&region->skipped, SKIPPED_IGNORE, error);
    }
    char *text = strdup(entry->text);
    ocrprep_status status = text ? give_text(texts, entry, text, region, error) : FAIL_MEMORY(error);
    free(text);
    return status;
}

ocrprep_status crop_texts_apply(crop_texts *texts, ocrprep_page *page, ocrprep_error *error)
{
    size_t unlisted = 0;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (region->skipped)
            continue;
        listed_text *entry = find_text(texts, region->crop);
        if (entry && is_same_box(entry, region, page)) {
            TRY(apply_entry(texts, entry, region, error));
            continue;
        }
        unlisted += region->text && !texts->has_verdicts;
        TRY(region_give_doubt(region, entry ? DOUBT_OTHER_BOX : DOUBT_UNLISTED, error));
    }
    return unlisted
               ? page_warn(page, error, "crops that are not in the list of texts, and keep their own: %zu", unlisted)
               : OCRPREP_OK;
}

void crop_texts_count(const crop_texts *texts, size_t *listed, size_t *used)
{
    *listed = texts->count;
    *used = 0;
    for (size_t i = 0; i < texts->count; i++)
        *used += texts->items[i].is_used;
}
