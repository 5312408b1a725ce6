/* LabelMe: a JSON file for each image. */
#include <string.h>

#include "labels/format.h"
#include "labels/syntax/base64.h"
#include "labels/syntax/json.h"

typedef enum label_use { LABEL_IS_TEXT, LABEL_IS_TYPE } label_use;

static bool recognise(const char *text)
{
    return mentions_key(text, "shapes");
}

/* People type the text into either field. Labels that all say "text" are a class. */
static label_use find_label_use(const json_t *shapes, labelme_text choice)
{
    if (choice != LABELME_AUTO)
        return choice == LABELME_LABEL ? LABEL_IS_TEXT : LABEL_IS_TYPE;
    size_t classes = 0;
    for (size_t i = 0; i < json_array_size(shapes); i++) {
        const json_t *shape = json_array_get(shapes, i);
        const char *label = json_text_at(shape, "label");
        if (json_string_length(json_object_get(shape, "description")))
            return LABEL_IS_TYPE;
        classes += label && strcasecmp(label, DEFAULT_TYPE) == 0;
    }
    return classes == json_array_size(shapes) ? LABEL_IS_TYPE : LABEL_IS_TEXT;
}

static ocrprep_status read_shape(label_file *file, label_item *item, const json_t *shape, label_use use,
                                 ocrprep_error *error)
{
    const char *kind = "polygon", *text = NULL;
    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    TRY(json_to_points(json_object_get(shape, "points"), &region->outline, error));
    TRY(json_peek_text(shape, "shape_type", &kind, error));
    const ocrprep_point *p = region->outline.items;
    if ((strcmp(kind, "rectangle") == 0 || strcmp(kind, "mask") == 0) && region->outline.count == 2)
        TRY(label_set_box(region, p[0].x, p[0].y, p[1].x, p[1].y, error));
    else if (strcmp(kind, "polygon") != 0 && !strstr(kind, "rectangle") && strcmp(kind, "rotation") != 0)
        item->notes.items[item->notes.count - 1].fault = "not a box or polygon";

    TRY(json_get_real(shape, "score", &region->score, error));
    TRY(json_get_switch(json_object_get(shape, "flags"), "ignore", &region->ignore, error));
    if (use == LABEL_IS_TYPE)
        TRY(label_set_type(region, json_text_at(shape, "label"), error));
    TRY(json_peek_text(shape, use == LABEL_IS_TYPE ? "description" : "label", &text, error));
    return label_set_marked_text(region, text, error);
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    const json_t *shapes = json_object_get(root, "shapes");
    if (!json_is_array(shapes))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no list of \"shapes\"");
    label_item *item;
    TRY(label_file_add_page(file, json_text_at(root, "imagePath"), &item, error));
    TRY(json_get_count(root, "page", &item->page->number, error));
    label_set_size(item, json_number_value(json_object_get(root, "imageWidth")),
                   json_number_value(json_object_get(root, "imageHeight")));
    if (json_text_at(root, "imageData") && !base64_decode(json_text_at(root, "imageData"), &item->embedded))
        return FAIL(error, OCRPREP_BAD_DATA, "\"imageData\" is not base64");
    TRY(buffer_status(&item->embedded, error));
    label_use use = find_label_use(shapes, file->settings->labels.labelme_text);
    for (size_t i = 0; i < json_array_size(shapes); i++)
        TRY(label_place(read_shape(file, item, json_array_get(shapes, i), use, error), "shape", i, error));
    return OCRPREP_OK;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}

static unsigned type_field(const ocrprep_settings *settings)
{
    return settings->labels.labelme_text == LABELME_DESCRIPTION ? HOLDS(TYPE) : 0;
}

static void add_shape(label_draft *draft, const ocrprep_region *region)
{
    buffer *out = &draft->out;
    const char *text = draft_marked_text(draft, region, ""), *type = region->type ? region->type : DEFAULT_TYPE;
    bool label_is_type = type_field(draft->settings);
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    buffer_add_text(out, "\n{\"shape_type\": \"polygon\"");
    json_add_text_field(out, "label", label_is_type ? type : text);
    json_add_text_field(out, "description", label_is_type ? text : "");
    buffer_add_text(out, ", \"points\": ");
    json_add_points(out, points, count);
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    buffer_add_text(out, ", \"group_id\": null, \"flags\": {}}");
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    buffer_add_text(out, "{\"version\": \"5.5.0\", \"flags\": {}");
    json_add_text_field(out, "imagePath", image);
    if (page->number > 1)
        buffer_printf(out, ", \"page\": %d", page->number);
    buffer_printf(out, ", \"imageData\": null, \"imageHeight\": %d, \"imageWidth\": %d, \"shapes\": [", page->height,
                  page->width);
    for (size_t i = 0; i < page->regions.count; i++) {
        buffer_add_text(out, i ? "," : "");
        add_shape(draft, &page->regions.items[i]);
    }
    buffer_add_text(out, "\n]}\n");
}

const label_format labelme_format = {
    .name = "labelme",
    .summary = "LabelMe JSON",
    .extensions = ".json ",
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) | HOLDS(PAGE_NUMBER),
    .also_holds = type_field,
    .write = write_page,
};
