/* The rule that takes a name to a split can never change: that would move pages that a model was tested on into its
 * training. */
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
    size_t size;
    const char *name = folder_name_in(path, &size);
    return hash_bytes(name, size == 1 && *name == '.' ? 0 : size, seed);
}

bool settings_split_shares(const dataset_settings *settings, double shares[SPLIT_COUNT])
{
    return settings->split && split_shares(settings->split, shares);
}

/* Only a name counts, not the path to it nor its extension, so that a collection can be moved or converted. */
uint64_t split_hash_by_name(const dataset_settings *settings, const page_origin *document)
{
    const char *path = document->source, *name = path_name(path);
    uint64_t seed = (uint64_t)settings->seed;
    if (!settings->split)
        return 0;
    if (settings->split_by != SPLIT_BY_FOLDER)
        return hash_bytes(name, (size_t)(path_extension(path) - name), seed) | 1;
    return (*document->folder ? hash_bytes(document->folder, strlen(document->folder), seed)
                              : hash_folder_name(path, seed)) |
           1;
}

/* `position` is from 0 up to 1. */
static split_part split_at(const double shares[SPLIT_COUNT], double position)
{
    split_part chosen = SPLIT_TRAIN;
    for (split_part part = 0; part < SPLIT_COUNT && position >= 0; part++) {
        chosen = shares[part] > 0 ? part : chosen;
        position -= shares[part];
    }
    return chosen;
}

split_part split_of_hash(const double shares[SPLIT_COUNT], uint64_t hash)
{
    return split_at(shares, hash_share(hash));
}

uint64_t split_hash_within(const double shares[SPLIT_COUNT], split_part part)
{
    double position = shares[part] / 2;
    for (split_part before = 0; before < part; before++)
        position += shares[before];
    return (uint64_t)(position * 0x1p53) << 11 | 1;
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
    if (!settings_split_shares(&output->settings->dataset, shares))
        return keep_known_split(output, error);
    double position = hash_share(output->split_hash);
    /* Steps of the golden ratio spread a document's pages evenly, so even a few get their shares. */
    if (output->settings->dataset.split_by == SPLIT_BY_PAGE)
        position += GOLDEN_SHARE * (origin_of_record(output->page).page - 1.0);
    return text_replace(&output->page->split, split_names[split_at(shares, fmod(position, 1))], error);
}
