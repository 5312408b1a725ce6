/* Our own manifest, which alone knows the document that each sample came from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "dataset/check/source.h"
#include "dataset/folder/run_file.h"
#include "labels/label_file.h"
#include "labels/record.h"
#include "labels/syntax/json.h"

#define CROP_FOLDER "crops/" /* other names are keys in an array or a database */

typedef struct manifest_state {
    bool as_samples;
    json_t *splits; /* a document, to the splits that it is in, as bits */
} manifest_state;

static ocrprep_status judge_document(const source_file *file, json_t *splits, const ocrprep_page *page,
                                     split_part split, ocrprep_error *error)
{
    char *document = page->document ? page->document : page->source;
    int before = json_integer_value(json_object_get(splits, document)), bit = 1 << split;
    if (json_object_set_new_nocheck(splits, document, json_integer(before | bit)))
        return FAIL_MEMORY(error);
    if (!before || (before & bit))
        return OCRPREP_OK;
    char detail[64];
    snprintf(detail, sizeof detail, "page %d is in %s, and others are in %s", page->number, split_names[split],
             split_names[__builtin_ctz(before)]);
    TRY(check_flush(file->check, error));
    return check_find(file->check, FINDING_LEAKED_DOCUMENT, &(checked_sample){document, .split = split}, 0, detail,
                      error);
}

static ocrprep_status read_page(const source_file *file, const manifest_state *state, const ocrprep_page *page,
                                ocrprep_error *error)
{
    split_part split = split_of_path(page->split ? page->split : "");
    for (size_t i = 0; state->as_samples && i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        sample_entry entry = {.split = split, .label = region->text};
        if (!region->crop || region->skipped || strncmp(region->crop, CROP_FOLDER, strlen(CROP_FOLDER)) != 0)
            continue;
        TRY(source_add_file(file, region->crop, entry, error));
        for (size_t k = 0; k < region->copies.count; k++)
            if (region->copies.items[k].crop)
                TRY(source_add_file(file, region->copies.items[k].crop, entry, error));
    }
    return page->split && !file->check->is_split_by_page ? judge_document(file, state->splits, page, split, error)
                                                         : OCRPREP_OK;
}

static ocrprep_status read_line(const source_file *file, void *context, const text_file *lines, ocrprep_error *error)
{
    ocrprep_page *page;
    ocrprep_error fault;
    const char *line = trim(lines->text.data);
    if (!*line)
        return OCRPREP_OK;
    if (record_read(line, strlen(line), &page, &fault) != OCRPREP_OK)
        return source_add_bad_line(file, lines->line, fault.message, error);
    ocrprep_status status = read_page(file, context, page, error);
    ocrprep_page_free(page);
    return status;
}

/* Without a run.json that can be read, the stricter check is made. */
static ocrprep_status was_split_by_page(const char *folder, bool *by_page, ocrprep_error *error)
{
    ocrprep_settings *settings;
    if (run_file_load(folder, &settings, NULL) == OCRPREP_NO_MEMORY)
        return FAIL_MEMORY(error);
    *by_page = settings && settings->dataset.split_by == SPLIT_BY_PAGE;
    ocrprep_settings_free(settings);
    return OCRPREP_OK;
}

ocrprep_status manifest_check(const source_file *file, bool as_samples, ocrprep_error *error)
{
    TRY(was_split_by_page(file->folder, &file->check->is_split_by_page, error));
    manifest_state state = {as_samples, json_object()};
    ocrprep_status status = state.splits ? source_read_lines(file, read_line, &state, error) : FAIL_MEMORY(error);
    json_decref(state.splits);
    return status;
}
