/* Our own records, a page a line. */

#include "core/memory.h"
#include "labels/format.h"
#include "labels/record.h"
#include "labels/syntax/json.h"

static bool recognise(const char *text)
{
    return *skip_space(text) == '{' && (mentions_key(text, "regions") || mentions_key(text, "error"));
}

static ocrprep_status read_record(label_file *file, const json_t *record, ocrprep_error *error)
{
    ocrprep_page *page;
    label_item *item;
    TRY(record_from_json(record, &page, error));
    ocrprep_status status = label_file_add_page(file, page->source, &item, error);
    if (status != OCRPREP_OK) {
        ocrprep_page_free(page);
        return status;
    }
    ocrprep_page_free(item->page);
    item->page = page;
    item->is_displayed = true;
    item->from_here = json_object_get(record, "source") != NULL;

    const json_t *regions = json_object_get(record, "regions");
    for (size_t i = 0; i < page->regions.count; i++) {
        const json_t *points = json_object_get(json_array_get(regions, i), "points");
        label_note *note = LIST_ADD(&item->notes);
        if (!note)
            return FAIL_MEMORY(error);
        if (page->regions.items[i].text)
            show_soft_hyphens(page->regions.items[i].text);
        size_t entries_of_quad = json_is_number(json_array_get(points, 0)) ? 8 : 4;
        *note = (label_note){.line = file->line, .has_quad = json_array_size(points) == entries_of_quad};
    }
    return OCRPREP_OK;
}

static ocrprep_status read_line(label_file *file, ocrprep_error *error)
{
    json_t *record;
    TRY(json_parse(file->text, file->size, &record, NULL, error));
    ocrprep_status status = read_record(file, record, error);
    json_decref(record);
    return status;
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    ocrprep_page named = *page;
    named.source = (char *)image;
    record_write(&draft->out, &named);
    buffer_add_char(&draft->out, '\n');
}

const label_format jsonl_format = {
    .name = "jsonl",
    .summary = "ocrprep's own records, a page a line",
    .extensions = ".jsonl .json .ndjson ",
    .page_a_line = true,
    .recognise = recognise,
    .read = read_line,
    .file_name = "labels.jsonl",
    .holds = ~0U,
    .naming = NAMED_AS_GIVEN,
    .write = write_page,
};
