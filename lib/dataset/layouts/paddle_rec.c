/* PaddleOCR's recognition data: the crops, and for each split a list of path, tab, text. */
#include "dataset/layouts/layout.h"
#include "dataset/splits/splits.h"

#define FORBIDDEN "\t\r\n"

static ocrprep_status add_sample(void *state, index_files *pass, const sample *item, ocrprep_error *error)
{
    (void)state;
    buffer_printf(&pass->pending, "%s\t", *item->crop);
    text_add_plain(&pass->pending, item->text, FORBIDDEN);
    buffer_add_char(&pass->pending, '\n');
    return index_flush(pass, error, "%s.txt", split_names[item->split]);
}

const layout paddle_rec_layout = {
    .name = "paddle-rec",
    .text = TEXT_NEEDED,
    .forbidden = FORBIDDEN,
    .stock_limit = 25,
    .name_crop = crops_name_crop,
    .write_page = crop_files_add,
    .index = {.add_sample = add_sample},
};
