#include "dataset/page/tensors.h"

#include <stdlib.h>

#include "codecs/npy.h"
#include "core/memory.h"
#include "dataset/layouts/samples.h"
#include "labels/syntax/json.h"
#include "ocrprep/lines.h"

/* The note is a list of batches, each [file, [[region's index, width], ...]]. */
#define NOTE "tensors"

/* A page's crops, and room for them in the order of the batches. */
typedef struct page_lines {
    size_t count;
    size_t *regions, *order;
    ocrprep_view *views, *sorted;
    int *widths;
} page_lines;

static ocrprep_status note_batch(json_t *note, const char *path, const page_lines *lines, size_t first, size_t count,
                                 ocrprep_error *error)
{
    json_t *rows = json_array();
    bool failed = false;
    for (size_t i = first; i < first + count; i++)
        failed |= json_array_append_new(
                      rows, json_pack("[Ii]", (json_int_t)lines->regions[lines->order[i]], lines->widths[i])) != 0;
    failed |= json_array_append_new(note, json_pack("[so]", path, rows)) != 0;
    return failed ? FAIL_MEMORY(error) : OCRPREP_OK;
}

static ocrprep_status add_batch(const ocrprep_engine *engine, page_output *output, const page_lines *lines,
                                size_t first, ocrprep_error *error)
{
    size_t batch_size = (size_t)output->settings->recognize.batch_size;
    size_t count = MIN(batch_size, lines->count - first);
    ocrprep_tensor *batch;
    TRY(ocrprep_recognition_prehandle(engine, lines->sorted + first, count, &batch, lines->widths + first, error));
    char *path = text_format("tensors/%s-p%d-%04zu.npy", output->name, output->page->number, first / batch_size + 1);
    buffer *bytes;
    ocrprep_status status = path ? page_output_add(output, path, &bytes, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = npy_encode(batch, bytes, error);
    if (status == OCRPREP_OK)
        status = note_batch(json_object_get(output->notes, NOTE), path, lines, first, count, error);
    free(path);
    ocrprep_tensor_free(batch);
    return status;
}

static ocrprep_status add_batches(const ocrprep_engine *engine, page_output *output, page_lines *lines,
                                  ocrprep_error *error)
{
    for (size_t i = 0; i < output->page->regions.count; i++) {
        const ocrprep_region *region = &output->page->regions.items[i];
        if (region->pixels && !region->skipped) {
            lines->regions[lines->count] = i;
            lines->views[lines->count++] = ocrprep_image_view(region->pixels);
        }
    }
    ocrprep_order_lines(lines->views, lines->count, lines->order);
    for (size_t i = 0; i < lines->count; i++)
        lines->sorted[i] = lines->views[lines->order[i]];
    TRY(page_output_note(output, NOTE, json_array(), error));
    for (size_t first = 0; first < lines->count; first += (size_t)output->settings->recognize.batch_size)
        TRY(add_batch(engine, output, lines, first, error));
    return OCRPREP_OK;
}

ocrprep_status tensors_add(const ocrprep_engine *engine, page_output *output, ocrprep_error *error)
{
    size_t most = output->page->regions.count;
    page_lines lines = {
        .regions = alloc_array(most, sizeof(size_t)),
        .order = alloc_array(most, sizeof(size_t)),
        .views = alloc_array(most, sizeof(ocrprep_view)),
        .sorted = alloc_array(most, sizeof(ocrprep_view)),
        .widths = alloc_array(most, sizeof(int)),
    };
    bool has_room = lines.regions && lines.order && lines.views && lines.sorted && lines.widths;
    ocrprep_status status = has_room ? add_batches(engine, output, &lines, error) : FAIL_MEMORY(error);
    free(lines.regions);
    free(lines.order);
    free(lines.views);
    free(lines.sorted);
    free(lines.widths);
    return status;
}

static ocrprep_status begin_index(void *state, index_files *pass, ocrprep_error *error)
{
    (void)state;
    return pass->settings->output.tensors ? index_write(pass, TENSOR_INDEX_FILE, NULL, 0, error) : OCRPREP_OK;
}

static void index_batch(buffer *out, const ocrprep_page *page, const json_t *batch)
{
    const json_t *rows = json_array_get(batch, 1);
    for (size_t row = 0; row < json_array_size(rows); row++) {
        const json_t *entry = json_array_get(rows, row);
        const ocrprep_region *region = ocrprep_page_region(page, (size_t)json_integer_value(json_array_get(entry, 0)));
        if (!region || region->skipped)
            continue;
        buffer_printf(out, "{\"row\": %zu", row);
        json_add_text_field(out, "file", json_string_value(json_array_get(batch, 0)));
        json_add_text_field(out, "crop", region->crop);
        json_add_number_field(out, "width", json_number_value(json_array_get(entry, 1)), 0);
        json_add_text_field(out, "text", region_is_set_apart(region) ? NULL : region->text);
        buffer_add_text(out, "}\n");
    }
}

static ocrprep_status add_to_index(void *state, index_files *pass, ocrprep_page *page, const json_t *notes,
                                   ocrprep_error *error)
{
    (void)state;
    const json_t *batches = json_object_get(notes, NOTE);
    buffer lines = {0};
    for (size_t i = 0; i < json_array_size(batches); i++)
        index_batch(&lines, page, json_array_get(batches, i));
    ocrprep_status status = buffer_status(&lines, error);
    if (status == OCRPREP_OK && lines.size > 0)
        status = index_write(pass, TENSOR_INDEX_FILE, lines.data, lines.size, error);
    buffer_free(&lines);
    return status;
}

const indexer tensor_index = {.begin = begin_index, .add = add_to_index};
