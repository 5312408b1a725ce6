/* The layouts for detectors and editors: each page's image, and its regions in a label format. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/utf8.h"
#include "dataset/layouts/layout.h"
#include "dataset/page/filters.h"
#include "dataset/sources/origins.h"
#include "dataset/splits/splits.h"
#include "image/color.h"
#include "labels/syntax/json.h"
#include "labels/writer.h"

/* The indexes of the regions whose texts are not labels, in order. */
#define NO_LABEL_NOTE "no_label"
/* What the list of origins says of the page's document, beyond its record. */
#define CONTENT_NOTE "content"
#define FOLDER_NOTE "folder"

typedef struct page_style {
    const char *format;
    const char *images[SPLIT_COUNT];
    bool one_list;   /* for all splits */
    bool bare_names; /* the labels name an image without its folder */
} page_style;

static const page_style paddle_det = {"paddle", {"images", "images", "images"}};

static const page_style doctr_det = {"doctr", {"train/images", "val/images", "test/images"}, .bare_names = true};

static const page_style ppocrlabel = {"ppocrlabel", {"pages", "pages", "pages"}, .one_list = true};

static const page_style *style_of(const ocrprep_settings *settings)
{
    const char *name = settings->dataset.layout;
    return strcmp(name, "paddle-det") == 0 ? &paddle_det : strcmp(name, "doctr-det") == 0 ? &doctr_det : &ppocrlabel;
}

static ocrprep_status check(const ocrprep_settings *settings, ocrprep_error *error)
{
    const char *option = settings->dataset.copies   ? "copies"
                         : settings->dataset.dedupe ? "dedupe"
                         : settings->output.tensors ? "tensors"
                         : settings_rank(settings, "crop-height") == RANK_CALLER && settings->crop.height
                             ? "crop-height"
                             : NULL;
    if (!option)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "--%s is for crops, and the layout %s holds whole pages", option,
                settings->dataset.layout);
}

static ocrprep_status encode_page(const page_output *output, buffer *bytes, ocrprep_error *error)
{
    ocrprep_image *grey = NULL;
    if (output->settings->crop.grey)
        TRY(image_with_channels(output->image, 1, &grey, error));
    ocrprep_status status =
        crop_encode(&output->settings->output, grey ? ocrprep_image_view(grey) : output->image, bytes, error);
    ocrprep_image_free(grey);
    return status;
}

/* A review's image already has its page's number in its name. */
static char *name_image(const page_output *output)
{
    const char *folder = style_of(output->settings)->images[split_of(output->page)];
    const char *extension = crop_extension(output->settings);
    const char *last_part = strrchr(output->name, '-');
    if (last_part && last_part[1] == 'p')
        return text_format("%s/%s.%s", folder, output->name, extension);
    return text_format("%s/%s-p%d.%s", folder, output->name, output->page->number, extension);
}

static ocrprep_status skip_proposals(ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count; i++)
        if (!page->regions.items[i].skipped)
            TRY(text_replace(&page->regions.items[i].skipped, "not confirmed", error));
    return page_warn(page, error, "left out, since nobody has confirmed its boxes (--accept-origin model takes them)");
}

static ocrprep_status note_other_texts(page_output *output, ocrprep_error *error)
{
    for (size_t i = 0; i < output->page->regions.count; i++) {
        const ocrprep_region *region = &output->page->regions.items[i];
        if (!region->text || region_has_label(&output->settings->dataset, region))
            continue;
        if (!json_object_get(output->notes, NO_LABEL_NOTE))
            TRY(page_output_note(output, NO_LABEL_NOTE, json_array(), error));
        if (json_array_append_new(json_object_get(output->notes, NO_LABEL_NOTE), json_integer((json_int_t)i)))
            return FAIL_MEMORY(error);
    }
    return OCRPREP_OK;
}

/* Always as it is displayed and with no orientation tag, since trainers differ in whether they heed one. */
static ocrprep_status write_page(page_output *output, ocrprep_error *error)
{
    if (style_of(output->settings) != &ppocrlabel) {
        if (output->is_proposal && !origin_is_accepted(&output->settings->dataset, ORIGIN_MODEL, false))
            return skip_proposals(output->page, error);
        TRY(note_other_texts(output, error));
    }
    TRY(page_output_note(output, CONTENT_NOTE, json_integer((json_int_t)output->document->content), error));
    if (*output->document->folder && !utf8_fault(output->document->folder))
        TRY(page_output_note(output, FOLDER_NOTE, json_string(output->document->folder), error));
    buffer *bytes;
    char *path = name_image(output);
    ocrprep_status status =
        path ? page_output_note(output, PAGE_IMAGE_NOTE, json_string(path), error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = page_output_add(output, path, &bytes, error);
    free(path);
    return status == OCRPREP_OK ? encode_page(output, bytes, error) : status;
}

typedef struct label_list {
    index_files *pass;
    const char *name;
    label_writer *writer;
} label_list;

static ocrprep_status write_labels(void *context, const void *bytes, size_t size, ocrprep_error *error)
{
    const label_list *list = context;
    return index_write(list->pass, list->name, bytes, size, error);
}

/* Text that a filter left out is marked to be ignored: with no box at all, a detector would learn it as background. */
static void borrow_regions(const ocrprep_page *page, const json_t *notes, ocrprep_region *borrowed)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        borrowed[i] = page->regions.items[i];
        if (filter_gave(borrowed[i].skipped)) {
            borrowed[i].skipped = NULL;
            borrowed[i].ignore = true;
        }
    }
    const json_t *others = json_object_get(notes, NO_LABEL_NOTE);
    for (size_t i = 0; i < json_array_size(others); i++) {
        size_t index = (size_t)json_integer_value(json_array_get(others, i));
        if (index < page->regions.count) {
            borrowed[index].text = NULL;
            borrowed[index].text_score = NAN;
        }
    }
}

static ocrprep_status add_labels(const label_list *list, const ocrprep_page *page, const json_t *notes,
                                 const char *image, ocrprep_error *error)
{
    ocrprep_page written = {.number = 1, .width = page->width, .height = page->height};
    written.source = path_join(list->pass->folder, image);
    written.regions.count = page->regions.count;
    written.regions.items = alloc_array(page->regions.count, sizeof(ocrprep_region));
    ocrprep_status status = written.source && written.regions.items ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK) {
        borrow_regions(page, notes, written.regions.items);
        const char *name = style_of(list->pass->settings)->bare_names ? path_name(image) : image;
        status = label_writer_add(list->writer, &written, name, error);
    }
    free(written.regions.items);
    free(written.source);
    return status;
}

static ocrprep_status add(void *state, index_files *pass, ocrprep_page *page, const json_t *notes, ocrprep_error *error)
{
    const char *image = json_text_at(notes, PAGE_IMAGE_NOTE);
    if (!image || !name_is_inside(image))
        return OCRPREP_OK;
    const page_style *style = style_of(pass->settings);
    split_part split = style->one_list ? SPLIT_TRAIN : split_of(page);
    label_list *list = (label_list *)state + split;
    if (!list->writer) {
        *list = (label_list){pass, pass->layout->lists[split]};
        TRY(label_writer_new(style->format, pass->settings, (label_output){write_labels, list}, &list->writer, error));
    }
    TRY(add_labels(list, page, notes, image, error));
    /* So that labels which are read back from here are still split by their documents. */
    page_origin shown = origin_of_record(page);
    const char *name = path_name(image), *folder = json_text_at(notes, FOLDER_NOTE);
    snprintf(shown.name.text, sizeof shown.name.text, "%.*s", (int)(path_extension(name) - name), name);
    snprintf(shown.folder, sizeof shown.folder, "%s", folder ? folder : "");
    shown.content = (uint64_t)json_integer_value(json_object_get(notes, CONTENT_NOTE));
    origin_write(&pass->pending, &shown);
    return index_flush(pass, error, "%s/" ORIGINS_FILE, style->images[split_of(page)]);
}

static ocrprep_status finish_list(const label_list *list, ocrprep_error *error)
{
    text_list losses = {0};
    ocrprep_status status = label_writer_finish(list->writer, &losses, error);
    for (size_t i = 0; i < losses.count && status == OCRPREP_OK; i++)
        status = text_list_printf(list->pass->messages, error, "%s: %s", list->name, losses.items[i]);
    text_list_free(&losses);
    return status;
}

static ocrprep_status finish(void *state, index_files *pass, ocrprep_error *error)
{
    (void)pass;
    for (const label_list *list = state; list < (label_list *)state + SPLIT_COUNT; list++)
        if (list->writer)
            TRY(finish_list(list, error));
    return OCRPREP_OK;
}

static void release(void *state)
{
    for (label_list *list = state; list < (label_list *)state + SPLIT_COUNT; list++)
        label_writer_free(list->writer);
}

#define OF_PAGES                              \
    .check = check, .write_page = write_page, \
    .index = {sizeof(label_list[SPLIT_COUNT]), .add = add, .finish = finish, .release = release}

const layout paddle_det_layout = {"paddle-det", .lists = LISTS_NAMED(".txt"), OF_PAGES};
const layout doctr_det_layout = {"doctr-det", .lists = LISTS_NAMED("/labels.json"), OF_PAGES};
/* Never Label.txt: that is where the editor saves people's corrections. */
const layout ppocrlabel_layout = {"ppocrlabel", .lists = {"pages/Cache.cach"}, OF_PAGES};
