/* A page's part depends on nothing but its own document's name and the settings. So the rule can never change: that
 * would move pages that a model was tested on into its training. */
#include "dataset/splits/splits.h"

#include <math.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "dataset/sources/origins.h"

#define GOLDEN_SHARE 0.6180339887498949

const char *const split_names[SPLIT_COUNT] = {"train", "val", "test"};

split_part split_of(const ocrprep_page *page)
{
    for (split_part part = 0; page->split && part < SPLIT_COUNT; part++)
        if (strcmp(page->split, split_names[part]) == 0)
            return part;
    return SPLIT_TRAIN;
}

static uint64_t hash_folder_name(const char *path, uint64_t seed)
{
    const char *end = path_name(path);
    while (end > path && end[-1] == '/')
        end--;
    const char *start = end;
    while (start > path && start[-1] != '/')
        start--;
    return hash_bytes(start, end - start == 1 && *start == '.' ? 0 : (size_t)(end - start), seed);
}

/* Only a name counts, not the path to it nor its extension, so that a collection can be moved or converted. */
static uint64_t hash_document(const page_output *output)
{
    const dataset_settings *settings = &output->settings->dataset;
    const char *path = origin_of(output->page).source;
    if (strcmp(path, "-") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0) /* a pipe has only its content */
        path = output->name;
    if (settings->split_by == SPLIT_BY_FOLDER)
        return hash_folder_name(path, (uint64_t)settings->seed);
    return hash_bytes(path_name(path), (size_t)(path_extension(path) - path_name(path)), (uint64_t)settings->seed);
}

/* From 0 up to 1. Steps of the golden ratio spread a document's pages evenly, so even a few get their shares. */
static double position_of(const page_output *output)
{
    double position = hash_share(hash_document(output));
    if (output->settings->dataset.split_by == SPLIT_BY_PAGE)
        position += GOLDEN_SHARE * (origin_of(output->page).number - 1.0);
    return fmod(position, 1);
}

static ocrprep_status keep_known_split(const page_output *output, ocrprep_error *error)
{
    const ocrprep_page *page = output->page;
    bool is_unused = strcmp(output->settings->dataset.layout, "crops") == 0;
    if (is_unused || !page->split || strcmp(page->split, split_names[split_of(page)]) == 0)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_DATA, "its split, '%s', is not train, val or test (make new ones with --split)",
                page->split);
}

ocrprep_status split_assign(const page_output *output, ocrprep_error *error)
{
    double shares[SPLIT_COUNT];
    if (!output->settings->dataset.split || !split_shares(output->settings->dataset.split, shares))
        return keep_known_split(output, error);
    double position = position_of(output);
    split_part chosen = SPLIT_TRAIN;
    for (split_part part = 0; part < SPLIT_COUNT && position >= 0; part++) {
        chosen = shares[part] > 0 ? part : chosen;
        position -= shares[part];
    }
    return text_replace(&output->page->split, split_names[chosen], error);
}
