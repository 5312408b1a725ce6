/* YOLO: a class number and a shape, in shares of the image's width and height. Oriented boxes are written; level boxes
 * (centre, width, height) and polygons are read too. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/memory.h"
#include "labels/folders/class_names.h"
#include "labels/format.h"

#define BOX_NUMBERS 4
#define SHARE_DECIMALS 7

/* How many shares follow the line's class number; 0 if it is no such line. Predictions may overhang the image. */
static size_t count_shares(const char *line)
{
    const char *end = line + strcspn(line, ",\r\n");
    double number;
    if (*end == ',' || scan_numbers(&line, &number, 1) != 1 || number < 0 || number != floor(number))
        return 0;
    size_t count = 0;
    for (; line + strspn(line, " \t") < end; count++)
        if (scan_numbers(&line, &number, 1) != 1 || number < -1 || number > 2)
            return 0;
    return count >= BOX_NUMBERS ? count : 0;
}

static bool recognise(const char *text)
{
    return count_shares(skip_space(text)) > 0;
}

static ocrprep_status read_shape(const char **line, size_t pairs, ocrprep_region *region, ocrprep_error *error)
{
    double n[BOX_NUMBERS];
    if (2 * pairs == BOX_NUMBERS) {
        scan_numbers(line, n, BOX_NUMBERS);
        return label_set_box(&region->outline, n[0] - n[2] / 2, n[1] - n[3] / 2, n[0] + n[2] / 2, n[1] + n[3] / 2,
                             error);
    }
    for (size_t i = 0; i < pairs; i++) {
        scan_numbers(line, n, 2);
        TRY(polygon_add(&region->outline, (ocrprep_point){n[0], n[1]}, error));
    }
    return OCRPREP_OK;
}

static ocrprep_status read_row(label_file *file, label_item *item, const char *line, const text_list *types,
                               ocrprep_error *error)
{
    size_t count = count_shares(line);
    if (count == 0)
        return FAIL(error, OCRPREP_BAD_DATA, "the line is not a class number and four or more numbers from 0 to 1");
    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    double class_number, score;
    scan_numbers(&line, &class_number, 1);
    TRY(read_shape(&line, count / 2, region, error));
    if (scan_numbers(&line, &score, 1) == 1) /* of a prediction */
        region->score = score;
    if (region->score < 0 || region->score > 1)
        return FAIL(error, OCRPREP_BAD_DATA,
                    "the last number is not a score from 0 to 1; a turned box needs its four corners");
    size_t type = class_number;
    char number[24];
    snprintf(number, sizeof number, "%zu", type);
    return label_set_type(region, type < types->count ? types->items[type] : type ? number : NULL, error);
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    label_item *item;
    TRY(label_file_add_page(file, NULL, &item, error));
    item->span_width = item->span_height = 1;
    text_list types = {0};
    ocrprep_status status = class_names_read(file->path, file->settings->labels.encoding, &types, error);
    for (char *cursor = file->text, *line; status == OCRPREP_OK && (line = label_next_line(file, &cursor));)
        status = read_row(file, item, line, &types, error);
    text_list_free(&types);
    return status;
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    (void)image;
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        buffer_printf(&draft->out, "%zu", draft_type_number(draft, region->type));
        for (int k = 0; k < 8; k++) {
            ocrprep_point point = region->points[k / 2];
            double share = k % 2 ? (double)point.y / page->height : (double)point.x / page->width;
            buffer_add_char(&draft->out, ' ');
            buffer_add_number(&draft->out, CLAMP(share, 0, 1), SHARE_DECIMALS);
        }
        buffer_add_char(&draft->out, '\n');
    }
}

const label_format yolo_format = {
    .name = "yolo-obb",
    .summary = "YOLO oriented boxes; level boxes and polygons are read too",
    .extensions = ".txt ",
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS(TILT) | HOLDS(FRACTION) | HOLDS(TYPE) | HOLDS(EMPTY_PAGE) | HOLDS(NAME),
    .write = write_page,
    .types_file = CLASS_LIST,
};
