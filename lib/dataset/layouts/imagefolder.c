/* Hugging Face's imagefolder: for each split, the crops and metadata.jsonl. It finds splits by the names of folders at
 * any depth, so there is no folder for each source, which might be called "test". */
#include "core/file.h"
#include "dataset/layouts/layout.h"
#include "labels/syntax/json.h"

static char *name_crop(const page_output *output, size_t index)
{
    return flat_crop_name(output, index, "", "/");
}

/* Every split needs the same columns, so facts that only some regions have are left to the manifest. */
static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    (void)state;
    buffer *out = &pass->pending;
    buffer_add_text(out, "{\"file_name\": ");
    json_add_string(out, path_name(*item->crop));
    json_add_text_field(out, "text", item->text);
    buffer_add_text(out, ", ");
    sample_add_origin(out, item);
    buffer_add_text(out, "}\n");
    return index_flush(pass, error, "%s", pass->layout->lists[item->split]);
}

static ocrprep_status read_row(void *texts, const json_t *row, ocrprep_error *error)
{
    const char *crop = json_text_at(row, "file_name"), *text = json_text_at(row, "text");
    return crop && text ? texts_set(texts, crop, text, error) : OCRPREP_OK;
}

static ocrprep_status read_texts(char *list, json_t **texts, ocrprep_error *error)
{
    return json_lines_visit(list, read_row, (void *)texts, error);
}

const layout imagefolder_layout = {
    .name = "imagefolder",
    .text = TEXT_OPTIONAL,
    .lists = LISTS_NAMED("/metadata.jsonl"),
    .read_texts = read_texts,
    .name_crop = name_crop,
    .write_page = crop_files_add,
    .index = {.add_sample = add_sample},
};
