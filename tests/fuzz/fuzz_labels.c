/* Reads the input as labels, readies each page for cropping, pairs it with itself as words, and writes every format. */
#include <stdlib.h>
#include <string.h>

#include "labels/format.h"
#include "labels/record.h"
#include "labels/texts/word_boxes.h"
#include "labels/writer.h"
#include "ocrprep/labels.h"
#include "support/folders.h"

enum { WIDTH = 400, HEIGHT = 200, MOST_PAGES = 4 };

static ocrprep_status discard(void *context, const void *bytes, size_t size, ocrprep_error *error)
{
    (void)context, (void)bytes, (void)size, (void)error;
    return OCRPREP_OK;
}

static void check_record(const ocrprep_page *page)
{
    buffer first = {0}, second = {0};
    ocrprep_page *again;
    record_write(&first, page);
    if (record_read(first.data, first.size, &again, NULL) != OCRPREP_OK)
        abort();
    record_write(&second, again);
    if (strcmp(first.data, second.data) != 0)
        abort();
    ocrprep_page_free(again);
    buffer_free(&first);
    buffer_free(&second);
}

static void write_every_format(ocrprep_page *page, const ocrprep_settings *settings)
{
    text_replace(&page->source, "page.png", NULL); /* docTR's writer reads the file that this names */
    for (size_t i = 0; label_formats[i]; i++) {
        label_writer *writer;
        if (label_writer_new(label_formats[i]->name, settings, (label_output){discard}, &writer, NULL) == OCRPREP_OK &&
            label_writer_add(writer, page, NULL, NULL) == OCRPREP_OK)
            label_writer_finish(writer, NULL, NULL);
        label_writer_free(writer);
    }
}

static void pair_with_itself(const ocrprep_page *words)
{
    static uint8_t pixels[WIDTH * HEIGHT];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = i % 7 ? 255 : 0;
    ocrprep_page *page;
    if (!words->regions.count || words->regions.items[0].skipped ||
        ocrprep_page_new(NULL, 1, &page, NULL) != OCRPREP_OK)
        return;
    if (ocrprep_page_add(page, words->regions.items[0].points, NULL) == OCRPREP_OK)
        word_boxes_apply((ocrprep_view){pixels, WIDTH, HEIGHT, 1, WIDTH}, words, (ocrprep_point){1, 1}, page, NULL);
    ocrprep_page_free(page);
}

static void read_pages(const char *path, const ocrprep_settings *settings, int orientation)
{
    label_reader *reader;
    if (label_reader_new(path, settings, &reader, NULL) != OCRPREP_OK)
        return;
    bool sideways = orientation > 4;
    page_facts facts = {WIDTH, HEIGHT, sideways ? HEIGHT : WIDTH, sideways ? WIDTH : HEIGHT, orientation};
    label_item *item;
    for (int i = 0; i < MOST_PAGES && label_reader_next(reader, &item, NULL) == OCRPREP_OK; i++) {
        if (label_settle(item, settings, &facts, NULL) == OCRPREP_OK &&
            label_make_bands(item->page, settings, NULL) == OCRPREP_OK) {
            check_record(item->page);
            pair_with_itself(item->page);
            write_every_format(item->page, settings);
        }
        label_item_free(item);
    }
    label_reader_free(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ocrprep_settings *settings;
    /* One input in seven is read as a format that it may not look like. */
    const char *from = size % 7 ? NULL : ocrprep_label_format_at(size / 7 % 16, NULL);
    if (ocrprep_settings_new(&settings, NULL) || (from && ocrprep_settings_set(settings, "from", from, NULL)))
        abort();
    settings->search.level = size % 2 ? LEVEL_WORD : LEVEL_LINE;
    settings->labels.corners = size % 3;
    settings->labels.frame = size % 5 ? FRAME_DISPLAYED : FRAME_STORED;
    settings->labels.size_mismatch = MISMATCH_SCALE;
    read_pages(path_of_bytes(data, size), settings, 1 + size % 8);
    ocrprep_settings_free(settings);
    return 0;
}
