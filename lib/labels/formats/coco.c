/* COCO, with the text under MMOCR's key. Reading also takes the COCO-Text and TextOCR dialects. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "geometry/measure.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

typedef struct coco_index {
    json_t *pages;      /* an image's id, to its place in the file's pages */
    json_t *categories; /* a category's id, to its name */
} coco_index;

typedef ocrprep_status entry_reader(label_file *file, coco_index *index, const json_t *entry, ocrprep_error *error);

static bool recognise(const char *text)
{
    return mentions_key(text, "image_id") || (mentions_key(text, "images") && mentions_key(text, "annotations"));
}

/* Ids are numbers or strings. */
static const char *id_at(const json_t *entry, const char *key, char spelled[32])
{
    const json_t *id = json_object_get(entry, key);
    snprintf(spelled, 32, "%.0f", json_number_value(id));
    return json_is_string(id) ? json_string_value(id) : json_is_number(id) ? spelled : "(none)";
}

static ocrprep_status read_category(label_file *file, coco_index *index, const json_t *category, ocrprep_error *error)
{
    (void)file;
    char spelled[32];
    json_t *name = json_object_get(category, "name");
    return name && json_object_set(index->categories, id_at(category, "id", spelled), name) ? FAIL_MEMORY(error)
                                                                                            : OCRPREP_OK;
}

static ocrprep_status read_image(label_file *file, coco_index *index, const json_t *image, ocrprep_error *error)
{
    char spelled[32];
    const char *id = id_at(image, "id", spelled), *name = json_text_at(image, "file_name");
    if (!name)
        return FAIL(error, OCRPREP_BAD_DATA, "it has no \"file_name\"");
    if (json_object_get(index->pages, id))
        return FAIL(error, OCRPREP_BAD_DATA, "an earlier image has the same id, %s", id);
    if (json_object_set_new(index->pages, id, json_integer(file->pages.count)))
        return FAIL_MEMORY(error);
    label_item *item;
    TRY(label_file_add_page(file, name, &item, error));
    label_set_size(item, json_number_value(json_object_get(image, "width")),
                   json_number_value(json_object_get(image, "height")));
    return json_get_count(image, "page", &item->page->number, error);
}

static ocrprep_status read_shape(const json_t *annotation, ocrprep_region *region, ocrprep_error *error)
{
    const json_t *parts = json_object_get(annotation, "segmentation");
    const json_t *outline = json_array_size(parts) == 1 ? json_array_get(parts, 0) : NULL;
    if (!parts)
        outline = json_object_get(annotation, json_object_get(annotation, "mask") ? "mask" : "points");
    if (json_array_size(outline) >= 6)
        return json_to_points(outline, &region->outline, error);

    /* A mask, or a shape in several parts, is known by its box. */
    polygon *box = &region->outline;
    const json_t *numbers = json_object_get(annotation, "bbox");
    if (json_array_size(numbers) != 4 || json_to_points(numbers, box, error) != OCRPREP_OK || box->count != 2)
        return FAIL(error, OCRPREP_BAD_DATA, "it has no outline, and no \"bbox\" of four numbers");
    ocrprep_point corner = box->items[0], size = box->items[1];
    return label_set_box(region, corner.x, corner.y, corner.x + size.x, corner.y + size.y, error);
}

static ocrprep_status read_annotation(label_file *file, coco_index *index, const json_t *annotation,
                                      ocrprep_error *error)
{
    char spelled[32];
    const char *id = id_at(annotation, "image_id", spelled);
    const json_t *place = json_object_get(index->pages, id);
    if (!place)
        return FAIL(error, OCRPREP_BAD_DATA, "no image has its \"image_id\", %s", id);
    ocrprep_region *region;
    TRY(label_add_region(file, file->pages.items[json_integer_value(place)], STARTS_ANYWHERE, &region, error));
    TRY(read_shape(annotation, region, error));
    TRY(json_get_real(annotation, "score", &region->score, error));
    TRY(json_get_switch(annotation, "iscrowd", &region->ignore, error));
    TRY(label_set_type(region, json_text_at(index->categories, id_at(annotation, "category_id", spelled)), error));

    const char *text = json_text_at(json_object_get(annotation, "attributes"), "text"); /* as CVAT exports it */
    TRY(json_peek_text(annotation, "utf8_string", &text, error));
    TRY(json_peek_text(annotation, "text", &text, error));
    return label_set_marked_text(region, text, error);
}

/* COCO keeps its entries in lists, and the dialects in objects under another key. */
static ocrprep_status read_entries(label_file *file, coco_index *index, const json_t *root, const char *list_key,
                                   const char *object_key, entry_reader *read, ocrprep_error *error)
{
    const json_t *list = NULL, *entry;
    const char *key;
    size_t count = 0;
    TRY(json_get_array(root, list_key, &list, error));
    for (; count < json_array_size(list); count++)
        TRY(label_place(read(file, index, json_array_get(list, count), error), list_key, count, error));
    json_object_foreach(json_object_get(root, object_key), key, entry)
        TRY(label_place(read(file, index, entry, error), object_key, count++, error));
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    if (!json_object_get(root, "images") && !json_object_get(root, "imgs"))
        return FAIL(error, OCRPREP_BAD_DATA, "there is no list of \"images\"; a COCO results file names none");
    coco_index index = {json_object(), json_object()};
    ocrprep_status status = index.pages && index.categories ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = read_entries(file, &index, root, "categories", "cats", read_category, error);
    if (status == OCRPREP_OK)
        status = read_entries(file, &index, root, "images", "imgs", read_image, error);
    if (status == OCRPREP_OK)
        status = read_entries(file, &index, root, "annotations", "anns", read_annotation, error);
    json_decref(index.pages);
    json_decref(index.categories);
    return status;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}

static void begin(label_draft *draft)
{
    buffer_add_text(&draft->out, "{\"info\": {}, \"licenses\": [], \"annotations\": [");
}

static void add_annotation(label_draft *draft, const ocrprep_region *region, size_t id)
{
    buffer *out = &draft->out;
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    bounds box = polygon_bounds(points, count);
    buffer_printf(out, "%s\n{\"id\": %zu, \"image_id\": %zu, \"category_id\": %zu, \"iscrowd\": %d", id > 1 ? "," : "",
                  id, draft->pages + 1, draft_type_number(draft, region->type) + 1, region->ignore);
    json_add_number_field(out, "area", polygon_area(points, count), POINT_DECIMALS);
    buffer_add_text(out, ", \"bbox\": [");
    json_add_coordinates(out,
                         (const ocrprep_point[]){{box.left, box.top}, {box.right - box.left, box.bottom - box.top}}, 2);
    buffer_add_text(out, "], \"segmentation\": [[");
    json_add_coordinates(out, points, count);
    buffer_add_text(out, "]], \"text\": ");
    json_add_escaped(out, draft_marked_text(draft, region, ""), ESCAPE_TO_ASCII);
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    buffer_add_char(out, '}');
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *images = &draft->held;
    buffer_printf(images, "%s\n{\"id\": %zu, \"file_name\": ", draft->pages ? "," : "", draft->pages + 1);
    json_add_escaped(images, image, ESCAPE_TO_ASCII);
    buffer_printf(images, ", \"width\": %d, \"height\": %d", page->width, page->height);
    json_add_number_field(images, "page", page->number > 1 ? page->number : NAN, 0);
    buffer_add_char(images, '}');
    for (size_t i = 0; i < page->regions.count; i++)
        add_annotation(draft, &page->regions.items[i], draft->regions + i + 1);
}

static void end(label_draft *draft)
{
    buffer_printf(&draft->out, "\n], \"images\": [%s\n], \"categories\": [", buffer_text(&draft->held));
    draft_type_number(draft, NULL);
    for (size_t i = 0; i < draft->types.count; i++) {
        buffer_printf(&draft->out, "%s{\"id\": %zu, \"name\": ", i ? ", " : "", i + 1);
        json_add_escaped(&draft->out, draft->types.items[i], ESCAPE_TO_ASCII);
        buffer_add_char(&draft->out, '}');
    }
    buffer_add_text(&draft->out, "]}\n");
}

const label_format coco_format = {
    .name = "coco",
    .summary = "COCO JSON",
    .extensions = ".json ",
    .recognise = recognise,
    .read = read_file,
    .file_name = "coco.json",
    .needs_size = true,
    .holds = HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TYPE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) |
             HOLDS(PAGE_NUMBER),
    .begin = begin,
    .write = write_page,
    .end = end,
};
