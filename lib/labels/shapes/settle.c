/* Labels as they were written, to regions of the displayed page. */
#include <math.h>
#include <string.h>

#include "codecs/document.h"
#include "core/memory.h"
#include "geometry/measure.h"
#include "labels/label_file.h"
#include "labels/shapes/shape.h"

#define FIRST_SIDEWAYS_ORIENTATION 5

typedef struct frame_change {
    double scale_x, scale_y;
    page_facts facts; /* what is then turned, unless the orientation is 1 */
} frame_change;

static ocrprep_status fail_mismatch(const label_item *item, const frame_change *change, int orientation,
                                    ocrprep_error *error)
{
    const ocrprep_page *page = item->page;
    int width = change->facts.stored_width, height = change->facts.stored_height;
    const char *way_out = "--size-mismatch can scale them or keep them";
    if (orientation >= FIRST_SIDEWAYS_ORIENTATION && page->width == height && page->height == width)
        way_out = change->facts.orientation == 1 ? "it has an EXIF orientation, so try --label-frame stored"
                                                 : "try --label-frame displayed";
    return FAIL(error, OCRPREP_BAD_DATA, "%s is for a page of %d x %d, but the image is %d x %d; %s", item->file,
                page->width, page->height, width, height, way_out);
}

static ocrprep_status plan_change(label_item *item, const labels_settings *settings, int width, int height,
                                  int orientation, frame_change *change, ocrprep_error *error)
{
    ocrprep_page *page = item->page;
    int turn = settings->frame == FRAME_STORED && width ? orientation : 1;
    bool sideways = turn >= FIRST_SIDEWAYS_ORIENTATION;
    int across = sideways ? height : width, down = sideways ? width : height;
    *change = (frame_change){1, 1, {width, height, across, down, turn}};
    if (item->span_width) {
        if (!width)
            return FAIL(error, OCRPREP_BAD_DATA, "the labels are not in pixels, and %s",
                        item->missing ? item->missing : "the image's size is not known");
        change->scale_x = across / (double)item->span_width;
        change->scale_y = down / (double)item->span_height;
    }
    if (!width || page->width <= 0 || page->height <= 0 || (page->width == across && page->height == down))
        return OCRPREP_OK;
    if (settings->size_mismatch == MISMATCH_FAIL)
        return fail_mismatch(item, change, orientation, error);
    if (settings->size_mismatch == MISMATCH_SCALE) {
        change->scale_x = across / (double)page->width;
        change->scale_y = down / (double)page->height;
    }
    return page_warn(page, error, "the labels are for %d x %d and the image is %d x %d; they were %s", page->width,
                     page->height, across, down, settings->size_mismatch == MISMATCH_SCALE ? "scaled" : "not scaled");
}

static void move_points(const frame_change *change, ocrprep_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        points[i] = (ocrprep_point){points[i].x * change->scale_x, points[i].y * change->scale_y};
        if (change->facts.orientation != 1)
            points[i] = stored_to_displayed(&change->facts, points[i]);
    }
}

static void move_region(const frame_change *change, ocrprep_region *region)
{
    move_points(change, region->points, 4);
    move_points(change, region->outline.items, region->outline.count);
    move_points(change, region->baseline.items, region->baseline.count);
    move_points(change, region->mask.items, region->mask.count);
    if (change->facts.orientation != 1)
        region->angle = NAN;
    region_round(region);
}

static top_left_rule choose_rule(corner_rule chosen, const label_note *note, const frame_change *change)
{
    if (chosen != CORNERS_AUTO)
        return chosen == CORNERS_FIRST ? TOP_LEFT_FIRST : TOP_LEFT_UPRIGHT;
    if (note->any_corner)
        return TOP_LEFT_HINTED;
    /* A level box around text that was stored sideways starts at the stored top left, which is not the text's. */
    return change->facts.orientation >= FIRST_SIDEWAYS_ORIENTATION ? TOP_LEFT_SIDEWAYS : TOP_LEFT_FIRST;
}

static bool is_off_page(const ocrprep_region *region, const ocrprep_page *page)
{
    const ocrprep_point sheet[4] = {{0, 0}, {page->width, 0}, {page->width, page->height}, {0, page->height}};
    return page->width > 0 && page->height > 0 && polygon_overlap(region->points, 4, sheet, 4) < 1e-3;
}

static bool has_wanted_type(const ocrprep_region *region, const text_list *types)
{
    for (size_t i = 0; i < types->count; i++)
        if (strcasecmp(types->items[i], region->type ? region->type : DEFAULT_TYPE) == 0)
            return true;
    return !types->count;
}

static ocrprep_status report_fault(label_item *item, size_t index, const char *fault, ocrprep_error *error)
{
    size_t line = item->notes.items[index].line;
    item->faults++;
    TRY(line ? page_warn(item->page, error, "%s:%zu: region %zu skipped: %s", item->file, line, index + 1, fault)
             : page_warn(item->page, error, "%s: region %zu skipped: %s", item->file, index + 1, fault));
    return text_replace(&item->page->regions.items[index].skipped, fault, error);
}

static ocrprep_status settle_region(label_item *item, size_t index, const labels_settings *settings,
                                    const frame_change *change, ocrprep_error *error)
{
    ocrprep_region *region = &item->page->regions.items[index];
    const label_note *note = &item->notes.items[index];
    top_left_rule rule = choose_rule(settings->corners, note, change);
    const char *fault = NULL;
    move_region(change, region);
    /* A region that has been cut once keeps its corners, even if a peer's rules made them. */
    bool is_final = region->skipped || (region->crop && rule == TOP_LEFT_FIRST);
    if (!note->has_quad)
        TRY(shape_find_corners(region, rule, &fault, error));
    else if (!is_final)
        TRY(shape_check_corners(region, rule, &fault, error));
    region_round(region);

    if (region->skipped)
        return OCRPREP_OK;
    fault = note->fault ? note->fault : fault;
    if (!fault && is_off_page(region, item->page))
        fault = "off the page";
    if (!has_wanted_type(region, &settings->region_types))
        return text_replace(&region->skipped, SKIPPED_TYPE, error);
    if (region->ignore)
        return text_replace(&region->skipped, fault ? fault : SKIPPED_IGNORE, error);
    return fault ? report_fault(item, index, fault, error) : OCRPREP_OK;
}

ocrprep_status label_settle(label_item *item, const ocrprep_settings *settings, int width, int height, int orientation,
                            ocrprep_error *error)
{
    frame_change change;
    TRY(plan_change(item, &settings->labels, width, height, CLAMP(orientation, 1, 8), &change, error));
    if (width) {
        item->page->width = width;
        item->page->height = height;
    }
    for (size_t i = 0; i < item->page->regions.count; i++)
        TRY(settle_region(item, i, &settings->labels, &change, error));
    return OCRPREP_OK;
}
