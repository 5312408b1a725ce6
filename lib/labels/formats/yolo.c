/* YOLO's oriented boxes: a class number and four corners, as shares of the image's width and height. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "labels/format.h"

#define NUMBERS 9
#define SHARE_DECIMALS 7
#define TYPES_FILE "classes.txt"
#define TYPES_FILE_LIMIT 1000000

/* Predictions add a score, and may overhang the image a little. */
static bool scan_row(const char *line, double numbers[NUMBERS + 1])
{
    const char *rest = line, *end = line + strcspn(line, ",\r\n");
    numbers[NUMBERS] = NAN;
    if (scan_numbers(&rest, numbers, NUMBERS) != NUMBERS || rest > end || *end == ',')
        return false;
    if (skip_space(rest) < end && (scan_numbers(&rest, numbers + NUMBERS, 1) != 1 || skip_space(rest) < end))
        return false;
    for (int i = 1; i < NUMBERS; i++)
        if (numbers[i] < -1 || numbers[i] > 2)
            return false;
    return numbers[0] >= 0 && numbers[0] == floor(numbers[0]);
}

static bool recognise(const char *text)
{
    double numbers[NUMBERS + 1];
    return scan_row(skip_space(text), numbers);
}

/* The classes' names, if a list of them lies beside the labels. */
static ocrprep_status read_types(const char *path, text_list *types, ocrprep_error *error)
{
    char *list_path = text_format("%.*s%s", (int)(path_name(path) - path), path, TYPES_FILE);
    buffer list = {0};
    ocrprep_status status = list_path ? OCRPREP_OK : FAIL_MEMORY(error);
    if (list_path && file_read(list_path, TYPES_FILE_LIMIT, &list, NULL) == OCRPREP_OK && list.size) {
        label_file lines = {0};
        for (char *cursor = skip_byte_order_mark(list.data), *line;
             status == OCRPREP_OK && (line = label_next_line(&lines, &cursor));)
            status = text_list_add(types, line, error);
    }
    free(list_path);
    buffer_free(&list);
    return status;
}

static ocrprep_status read_row(label_file *file, label_item *item, const char *line, const text_list *types,
                               ocrprep_error *error)
{
    double n[NUMBERS + 1];
    if (!scan_row(line, n))
        return FAIL(error, OCRPREP_BAD_DATA, "the line is not a class number and eight coordinates from 0 to 1");
    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_ANYWHERE, &region, error));
    region->score = n[NUMBERS];
    for (int i = 1; i < NUMBERS; i += 2)
        TRY(polygon_add(&region->outline, (ocrprep_point){n[i], n[i + 1]}, error));
    size_t type = n[0];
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
    ocrprep_status status = read_types(file->path, &types, error);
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
    .summary = "YOLO oriented boxes",
    .extensions = ".txt ",
    .recognise = recognise,
    .read = read_file,
    .needs_size = true,
    .holds = HOLDS(TILT) | HOLDS(FRACTION) | HOLDS(TYPE) | HOLDS(EMPTY_PAGE) | HOLDS(NAME),
    .write = write_page,
    .types_file = TYPES_FILE,
};
