/* Our listing for shells: a region a line, as source, page, corners, score, crop and text. */
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "labels/fields/origin.h"
#include "labels/format.h"
#include "labels/own_folder.h"
#include "labels/syntax/json.h"

enum { SOURCE, PAGE, CORNERS, SCORE, CROP, TEXT, COLUMNS };

/* A name, a page number and at least four corners, whichever of them are in quotes. */
static bool recognise(const char *text)
{
    char start[PATH_MAX + 200], *cells[COLUMNS];
    text = skip_space(text);
    snprintf(start, sizeof start, "%.*s", (int)strcspn(text, "\n"), text);
    double numbers[8];
    if (split_row(start, cells, COLUMNS) <= CORNERS || !text_to_real(cells[PAGE], numbers))
        return false;
    const char *corners = cells[CORNERS] + (*cells[CORNERS] == '"');
    return strchr(corners, ',') && scan_numbers(&corners, numbers, 7) == 7;
}

static ocrprep_status note_tags(void *tags, const ocrprep_page *page, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        origin_tag room;
        const char *tag = origin_tag_of(region, &room);
        if (region->crop && json_object_set_new_nocheck(tags, region->crop, json_string(tag ? tag : "")))
            return FAIL_MEMORY(error);
    }
    return OCRPREP_OK;
}

/* Looks for the crop in the manifest of a folder above it. *tag is "" if it had no text, and NULL if it is not found.
 * `folders` keeps each folder's tags by crop, so that its manifest is read once. */
static ocrprep_status find_tag(json_t *folders, const char *crop, const char **tag, ocrprep_error *error)
{
    *tag = NULL;
    for (const char *slash = strchr(crop, '/'); slash && !*tag; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - crop), crop);
        json_t *tags = json_object_get(folders, folder);
        if (!tags) {
            if (json_object_set_new_nocheck(folders, folder, tags = json_object()))
                return FAIL_MEMORY(error);
            if (*folder && folder_holds(folder, MANIFEST_FILE, NULL))
                TRY(manifest_visit(folder, note_tags, tags, error));
        }
        *tag = json_string_value(json_object_get(tags, slash + 1));
    }
    return OCRPREP_OK;
}

/* No column says who made a text. The crop's manifest knows; failing that, a score shows that a machine made the row.
 */
static ocrprep_status read_origin(json_t *folders, ocrprep_region *region, ocrprep_error *error)
{
    const char *tag = NULL;
    if (region->crop && region->text)
        TRY(find_tag(folders, region->crop, &tag, error));
    return tag || isnan(region->score) ? label_apply_origin_tag(region, tag, error) : label_set_guessed(region, error);
}

static ocrprep_status read_row(label_file *file, json_t *folders, char *line, label_item **item, ocrprep_error *error)
{
    char *fields[COLUMNS + 1] = {"", "", "", "", "", NULL, ""};
    double number, score = NAN;
    if (split_row(line, fields, COLUMNS + 1) > COLUMNS && *skip_space(fields[COLUMNS]))
        return FAIL(error, OCRPREP_BAD_DATA, "there are more than %d columns", COLUMNS);
    if (!text_to_real(fields[PAGE], &number) || number < 1 || number > INT_MAX || number != floor(number))
        return FAIL(error, OCRPREP_BAD_DATA, "the second column, \"%.20s\", is not a page number", fields[PAGE]);
    if (*fields[SCORE] && !text_to_real(fields[SCORE], &score))
        return FAIL(error, OCRPREP_BAD_DATA, "the fourth column, \"%.20s\", is not a score", fields[SCORE]);
    tsv_unescape(fields[SOURCE]);
    if (!*item || strcmp((*item)->name, fields[SOURCE]) != 0 || (*item)->page->number != number)
        TRY(label_file_add_page(file, fields[SOURCE], item, error));
    (*item)->page->number = (int)number;
    (*item)->from_here = (*item)->is_displayed = true;

    ocrprep_region *region;
    TRY(label_add_region(file, *item, STARTS_TOP_LEFT, &region, error));
    region->score = score;
    unquote_cell(fields[CORNERS]); /* Excel quotes any cell that has a comma */
    TRY(scan_points(fields[CORNERS], &region->outline, error));
    if (*fields[CROP])
        TRY(text_replace(&region->crop, tsv_unescape(fields[CROP]), error));
    TRY(label_set_text(region, fields[TEXT] ? tsv_unescape(fields[TEXT]) : NULL, error));
    return read_origin(folders, region, error);
}

static ocrprep_status read_file(label_file *file, ocrprep_error *error)
{
    label_item *item = NULL;
    json_t *folders = json_object();
    ocrprep_status status = folders ? OCRPREP_OK : FAIL_MEMORY(error);
    for (char *cursor = file->text, *line; status == OCRPREP_OK && (line = label_next_line(file, &cursor));)
        status = read_row(file, folders, line, &item, error);
    json_decref(folders);
    return status;
}

static unsigned outline_column(const ocrprep_settings *settings)
{
    return settings->labels.polygons ? HOLDS(OUTLINE) : 0;
}

static void write_page(label_draft *draft, const ocrprep_page *page, const char *image)
{
    buffer *out = &draft->out;
    const char *folder = draft->crop_folder;
    for (size_t i = 0; i < page->regions.count; i++) {
        const ocrprep_region *region = &page->regions.items[i];
        tsv_add_escaped(out, image);
        buffer_printf(out, "\t%d\t", page->number);
        size_t count = 4;
        const ocrprep_point *points = draft->settings->labels.polygons ? region_shape(region, &count) : region->points;
        json_add_coordinates(out, points, count);
        buffer_add_char(out, '\t');
        if (!isnan(region->score))
            buffer_add_number(out, region->score, SCORE_DECIMALS);
        buffer_add_char(out, '\t');
        if (region->crop && folder && *folder) {
            tsv_add_escaped(out, folder);
            buffer_add_text(out, folder[strlen(folder) - 1] == '/' ? "" : "/");
        }
        tsv_add_escaped(out, region->crop);
        buffer_add_char(out, '\t');
        tsv_add_escaped(out, region->text);
        buffer_add_char(out, '\n');
    }
}

const label_format tsv_format = {
    .name = "tsv",
    .summary = "ocrprep's listing, a region a line",
    .extensions = ".tsv ",
    .recognise = recognise,
    .read = read_file,
    .file_name = "labels.tsv",
    .is_listing = true,
    .holds =
        HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TILT) | HOLDS(FRACTION) | HOLDS(OVERHANG) | HOLDS(PAGE_NUMBER) | HOLDS(NAME),
    .also_holds = outline_column,
    .has_origin_file = true,
    .naming = NAMED_AS_GIVEN,
    .write = write_page,
};
