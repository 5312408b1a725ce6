/* docTR's labels.json for detection. */
#include <errno.h>
#include <sha2.h>
#include <string.h>

#include "core/file.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

static bool recognise(const char *text)
{
    return mentions_key(text, "polygons");
}

static ocrprep_status read_polygons(label_file *file, label_item *item, const json_t *polygons, const char *type,
                                    ocrprep_error *error)
{
    if (!json_is_array(polygons))
        return FAIL(error, OCRPREP_BAD_DATA, "it has no list of \"polygons\"");
    for (size_t i = 0; i < json_array_size(polygons); i++) {
        ocrprep_region *region;
        TRY(label_add_region(file, item, STARTS_TOP_LEFT, &region, error));
        TRY(label_place(json_to_points(json_array_get(polygons, i), &region->outline, error), "polygon", i, error));
        const ocrprep_point *p = region->outline.items;
        if (region->outline.count == 2)
            TRY(label_set_box(&region->outline, p[0].x, p[0].y, p[1].x, p[1].y, error));
        TRY(label_set_type(region, type, error));
    }
    return OCRPREP_OK;
}

/* `img_dimensions` is not read: docTR ignores it, and files have its two numbers in either order. */
static ocrprep_status read_image(label_file *file, const char *name, const json_t *entry, ocrprep_error *error)
{
    label_item *item;
    TRY(label_file_add_page(file, name, &item, error));
    json_t *polygons = json_object_get(entry, "polygons"), *of_type;
    if (!json_is_object(polygons))
        return read_polygons(file, item, polygons, NULL, error);
    const char *type;
    json_object_foreach(polygons, type, of_type) TRY(read_polygons(file, item, of_type, type, error));
    return OCRPREP_OK;
}

static ocrprep_status read_root(label_file *file, const json_t *root, ocrprep_error *error)
{
    if (!json_is_object(root))
        return FAIL(error, OCRPREP_BAD_DATA, "it is not an object with an entry for each image");
    const char *name;
    const json_t *entry;
    size_t count = 0;
    json_object_foreach((json_t *)root, name, entry)
        TRY(label_place(read_image(file, name, entry, error), "image", count++, error));
    return OCRPREP_OK;
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    return label_file_read_json(file, read_root, error);
}

static void begin(label_draft *draft)
{
    buffer_add_char(&draft->out, '{');
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    char digest[SHA256_DIGEST_STRING_LENGTH];
    buffer_add_text(out, draft->pages ? ",\n" : "\n");
    json_add_escaped(out, image, ESCAPE_TO_ASCII);
    buffer_add_text(out, ": {\"polygons\": [");
    for (size_t i = 0; i < page->regions.count; i++) {
        buffer_add_text(out, i ? ", " : "");
        json_add_points(out, page->regions.items[i].points, 4);
    }
    buffer_add_char(out, ']');
    if (page->width)
        buffer_printf(out, ", \"img_dimensions\": [%d, %d]", page->height, page->width);
    if (page->source && SHA256File(page->source, digest))
        json_add_text_field(out, "img_hash", digest);
    else if (page->source && !errno_is_absence())
        draft->source_errno = errno;
    buffer_add_char(out, '}');
}

static void end(label_draft *draft)
{
    buffer_add_text(&draft->out, "\n}\n");
}

const label_format doctr_format = {
    .name = "doctr",
    .summary = "docTR detection labels",
    .extensions = ".json ",
    .recognise = recognise,
    .read = read_file,
    .file_name = "labels.json",
    .holds = HOLDS(TILT) | HOLDS(FRACTION) | HOLDS(OVERHANG),
    .naming = NAMED_BY_NAME,
    .begin = begin,
    .write = write_page,
    .end = end,
};
