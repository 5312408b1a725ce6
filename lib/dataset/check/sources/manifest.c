/* Our own manifest, which alone knows the document that each sample came from. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "dataset/check/source.h"
#include "labels/images/manifest_sources.h"
#include "labels/label_file.h"
#include "labels/record.h"
#include "labels/syntax/json.h"

#define CROP_FOLDER "crops/" /* other names are keys in an array or a database */

typedef struct manifest_state {
    bool as_samples;
    json_t *splits; /* a document, to the splits that it is in, as bits */
    manifest_sources recorded;
} manifest_state;

/* `key` stands for the document. *is_found stops a second finding for the same page. */
static ocrprep_status judge_document(const source_file *file, json_t *splits, const ocrprep_page *page, const char *key,
                                     size_t length, const char *others, bool *is_found, ocrprep_error *error)
{
    split_part split = split_of_path(page->split);
    int before = json_integer_value(json_object_getn(splits, key, length)), bit = 1 << split;
    if (json_object_setn_new_nocheck(splits, key, length, json_integer(before | bit)))
        return FAIL_MEMORY(error);
    if (!before || (before & bit) || *is_found)
        return OCRPREP_OK;
    *is_found = true;
    char detail[96];
    snprintf(detail, sizeof detail, "page %d is in %s, and %s in %s", page->number, split_names[split], others,
             split_names[__builtin_ctz(before)]);
    TRY(check_flush(file->check, error));
    checked_sample document = {page->document ? page->document : page->source, .split = split};
    return check_find(file->check, FINDING_LEAKED_DOCUMENT, &document, 0, detail, error);
}

static ocrprep_status judge_page(const source_file *file, const manifest_state *state, const ocrprep_page *page,
                                 ocrprep_error *error)
{
    bool is_used = false, is_found = false;
    for (size_t i = 0; i < page->regions.count; i++)
        is_used |= !page->regions.items[i].skipped;
    if (!is_used || !page->split || !page->source || file->check->split_by == SPLIT_BY_PAGE)
        return OCRPREP_OK;
    const char *path = page->document ? page->document : page->source;
    if (strcmp(path, "-") != 0) /* each pipe is a document of its own */
        TRY(judge_document(file, state->splits, page, path, strlen(path), "others are", &is_found, error));
    if (file->check->split_by == SPLIT_BY_FOLDER && !page->document && strcmp(path, "-") != 0)
        TRY(judge_document(file, state->splits, page, path, path_name(path) - path, "others of its folder are",
                           &is_found, error));
    uint64_t content = manifest_source_content(&state->recorded, page->source);
    if (!content)
        return OCRPREP_OK;
    return judge_document(file, state->splits, page, (const char *)&content, sizeof content, "a copy of its file is",
                          &is_found, error);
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
    return judge_page(file, state, page, error);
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

ocrprep_status manifest_check(const source_file *file, bool as_samples, ocrprep_error *error)
{
    manifest_state state = {as_samples, json_object()};
    ocrprep_status status =
        state.splits ? manifest_sources_enter(&state.recorded, file->path, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = source_read_lines(file, read_line, &state, error);
    manifest_sources_free(&state.recorded);
    json_decref(state.splits);
    return status;
}
