/* PaddleOCR's recognition data: the crops, and for each split a list of path, tab, text. */
#include <string.h>

#include "dataset/layouts/layout.h"

#define FORBIDDEN "\t\r\n"

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    (void)state;
    buffer_printf(&pass->pending, "%s\t", *item->crop);
    text_add_plain(&pass->pending, item->text, FORBIDDEN);
    buffer_add_char(&pass->pending, '\n');
    return index_flush(pass, error, "%s", pass->layout->lists[item->split]);
}

static ocrprep_status read_texts(char *list, json_t **texts, ocrprep_error *error)
{
    for (char *line; (line = strsep(&list, "\n"));) {
        const char *crop = strsep(&line, "\t");
        if (line)
            TRY(texts_set(texts, crop, line, error));
    }
    return OCRPREP_OK;
}

const layout paddle_rec_layout = {
    .name = "paddle-rec",
    .text = TEXT_NEEDED,
    .in_drawing_order = true,
    .forbidden = FORBIDDEN,
    .stock_limit = 25,
    .lists = LISTS_NAMED(".txt"),
    .read_texts = read_texts,
    .name_crop = crops_name_crop,
    .write_page = crop_files_add,
    .index = {.add_sample = add_sample},
};
