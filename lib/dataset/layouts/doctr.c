/* docTR's recognition data: for each split, images/ and one JSON object from their names to their texts. */
#include "core/file.h"
#include "dataset/layouts/layout.h"
#include "dataset/splits/splits.h"
#include "labels/syntax/json.h"

#define LABELS_FILE "%s/labels.json"

static char *name_crop(const page_output *output, size_t index)
{
    return flat_crop_name(output, index, "", "/images/");
}

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    bool *begun = state;
    buffer_add_text(&pass->pending, begun[item->split] ? ",\n" : "{\n");
    begun[item->split] = true;
    json_add_string(&pass->pending, path_name(*item->crop));
    buffer_add_text(&pass->pending, ": ");
    json_add_escaped(&pass->pending, item->text, ESCAPE_TO_ASCII);
    return index_flush(pass, error, LABELS_FILE, split_names[item->split]);
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    const bool *begun = state;
    for (split_part part = 0; part < SPLIT_COUNT; part++) {
        if (!begun[part])
            continue;
        buffer_add_text(&pass->pending, "\n}\n");
        TRY(index_flush(pass, error, LABELS_FILE, split_names[part]));
    }
    return OCRPREP_OK;
}

const layout doctr_layout = {
    .name = "doctr",
    .text = TEXT_NEEDED,
    .name_crop = name_crop,
    .write_page = crop_files_add,
    .index = {sizeof(bool[SPLIT_COUNT]), .add_sample = add_sample, .finish = finish},
};
