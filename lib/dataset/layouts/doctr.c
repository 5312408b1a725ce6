/* docTR's recognition data: for each split, images/ and one JSON object from their names to their texts. */
#include <string.h>

#include "core/file.h"
#include "dataset/layouts/layout.h"
#include "labels/syntax/json.h"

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
    return index_flush(pass, error, "%s", pass->layout->lists[item->split]);
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    const bool *begun = state;
    for (split_part part = 0; part < SPLIT_COUNT; part++) {
        if (!begun[part])
            continue;
        buffer_add_text(&pass->pending, "\n}\n");
        TRY(index_flush(pass, error, "%s", pass->layout->lists[part]));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_texts(char *list, json_t **texts, ocrprep_error *error)
{
    json_t *labels = NULL;
    size_t line = 0;
    ocrprep_status status = json_parse(list, strlen(list), &labels, &line, error);
    if (line > 0)
        error_prefix(error, "line %zu", line);
    for (void *at = json_object_iter(labels); at && status == OCRPREP_OK; at = json_object_iter_next(labels, at))
        if (json_is_string(json_object_iter_value(at)))
            status = texts_set(texts, json_object_iter_key(at), json_string_value(json_object_iter_value(at)), error);
    json_decref(labels);
    return status;
}

const layout doctr_layout = {
    .name = "doctr",
    .text = TEXT_NEEDED,
    .in_drawing_order = true,
    .lists = LISTS_NAMED("/labels.json"),
    .read_texts = read_texts,
    .name_crop = name_crop,
    .write_page = crop_files_add,
    .index = {sizeof(bool[SPLIT_COUNT]), .add_sample = add_sample, .finish = finish},
};
