#include "labels/texts/transcript/transcript.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "labels/texts/transcript/align.h"

#define FILE_LIMIT (64 << 20)
#define MOST_LETTERS 200000 /* that one page is searched for in; the time grows with their number */

ocrprep_status transcript_find(const labels_settings *settings, const char *input, char **path, ocrprep_error *error)
{
    *path = NULL;
    if (!path_is_folder(settings->transcript))
        return text_replace(path, settings->transcript, error);
    for (const char *rest = input; rest; rest = strchr(rest, '/')) {
        rest += strspn(rest, "/");
        char *name = text_format("%.*s.txt", (int)(path_extension(rest) - rest), rest);
        bool is_there = name && !strstr(name, "../") && folder_holds(settings->transcript, name, NULL);
        *path = is_there ? path_join(settings->transcript, name) : NULL;
        bool has_failed = !name || (is_there && !*path);
        free(name);
        if (has_failed || is_there)
            return has_failed ? FAIL_MEMORY(error) : OCRPREP_OK;
    }
    return OCRPREP_OK;
}

/* Cuts the text down to one page, if form feeds part it. */
static const char *page_part(char *text, int number)
{
    if (!strchr(text, '\f'))
        return text;
    char *part = NULL;
    for (int i = 0; i < number; i++)
        part = strsep(&text, "\f");
    return part ? part : "";
}

static bool was_read(const ocrprep_region *region)
{
    return !region->skipped && region->text_is_requested && region->text &&
           strcmp(region_origin(region), ORIGIN_MODEL) == 0;
}

/* As typed, with one space for each gap. A hyphen that breaks a word belongs to the line, typed or not. */
static void add_label(buffer *label, const folded_text *transcript, const aligned_line *line)
{
    const folded_letter *first = transcript->items + line->span.first, *end = transcript->items + line->span.end;
    bool goes_on = line->span.end < transcript->count && !end->starts_word;
    for (const folded_letter *letter = first; letter < end; letter++) {
        buffer_add_text(label, letter > first && letter->from != letter[-1].to ? " " : "");
        buffer_add(label, letter->from, letter->to - letter->from);
    }
    buffer_add_text(label, line->has_hyphen && goes_on && end[-1].code != '-' ? "-" : "");
}

static ocrprep_status give_label(ocrprep_region *region, const folded_text *transcript, const aligned_line *line,
                                 const char *absent, ocrprep_error *error)
{
    buffer label = {0};
    if (line->is_sure)
        add_label(&label, transcript, line);
    region_clear_words(region);
    free(region->text);
    region->text = label.data;
    region->text_score = NAN;
    TRY(buffer_status(&label, error));
    TRY(text_replace(&region->text_origin, line->is_sure ? ORIGIN_LABELS : NULL, error));
    return text_replace(&region->doubt,
                        line->is_sure                       ? NULL
                        : line->span.end > line->span.first ? "unsure place in the transcript"
                                                            : absent,
                        error);
}

typedef struct placed_region {
    ocrprep_region *region;
} placed_region;

static int compare_places(const void *first, const void *second)
{
    const ocrprep_region *a = ((const placed_region *)first)->region, *b = ((const placed_region *)second)->region;
    return a->block != b->block ? ORDER(a->block, b->block) : a->row != b->row ? ORDER(a->row, b->row) : ORDER(a, b);
}

static ocrprep_status label_lines(const folded_text *transcript, const char *absent, ocrprep_page *page,
                                  ocrprep_error *error)
{
    placed_region *order = alloc_array(page->regions.count, sizeof *order);
    aligned_line *lines = alloc_zeroed(page->regions.count, sizeof *lines);
    ocrprep_status status = order && lines ? OCRPREP_OK : FAIL_MEMORY(error);
    size_t count = 0;
    for (size_t i = 0; i < page->regions.count && status == OCRPREP_OK; i++)
        if (was_read(&page->regions.items[i]))
            order[count++].region = &page->regions.items[i];
    if (count > 1)
        qsort(order, count, sizeof *order, compare_places);
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++) {
        lines[i].score = order[i].region->text_score;
        status = fold_text(order[i].region->text, &lines[i].reading, error);
    }
    if (status == OCRPREP_OK)
        status = align_lines(transcript, lines, count, error);
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++)
        status = give_label(order[i].region, transcript, &lines[i], absent, error);
    for (size_t i = 0; i < count; i++)
        free(lines[i].reading.items);
    free(order);
    free(lines);
    return status;
}

ocrprep_status transcript_apply(const labels_settings *settings, ocrprep_page *page, ocrprep_error *error)
{
    char *path;
    TRY(transcript_find(settings, page->source, &path, error));
    buffer text = {0};
    folded_text transcript = {0};
    ocrprep_status status = path ? text_file_read(path, settings->encoding, FILE_LIMIT, &text, error) : OCRPREP_OK;
    if (status == OCRPREP_OK && text.data)
        status = fold_text(page_part(text.data, page->number), &transcript, error);
    if (status == OCRPREP_OK && transcript.count > MOST_LETTERS)
        status = FAIL(error, OCRPREP_TOO_LARGE,
                      "it has %zu letters for one page; the limit is %d (part its pages with form feeds)",
                      transcript.count, MOST_LETTERS);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", path);
    else
        status = label_lines(&transcript, path ? "not in the transcript" : "no transcript for this page", page, error);
    free(transcript.items);
    buffer_free(&text);
    free(path);
    return status;
}
