/* Labels as they were written, to regions of the displayed page. */
#include <math.h>
#include <string.h>

#include "codecs/document.h"
#include "core/memory.h"
#include "geometry/measure.h"
#include "labels/label_file.h"
#include "labels/shapes/shape.h"

#define FIRST_SIDEWAYS_ORIENTATION 5

/* How far the proportions of a page in lengths may be from its image's. Both sizes are rounded, and often trimmed. */
#define PROPORTION_TOLERANCE 0.03
/* The same between two renderings of a PDF's page. */
#define PDF_PROPORTION_TOLERANCE 0.01

/* From the labels' coordinates to the displayed page's: first scaled, then moved as the stored pixels were. */
typedef struct frame_change {
    double scale_x, scale_y;
    page_facts frame; /* its stored size is the one that the labels were drawn on */
} frame_change;

static page_facts displayed_frame(const page_facts *facts)
{
    return (page_facts){facts->width, facts->height, facts->width, facts->height, 1};
}

/* The image as a viewer shows it that heeds the orientation, but does not make a fax's pixels square. */
static page_facts unstretched_frame(const page_facts *facts)
{
    bool sideways = facts->orientation >= FIRST_SIDEWAYS_ORIENTATION;
    return (page_facts){facts->width, facts->height, sideways ? facts->stored_height : facts->stored_width,
                        sideways ? facts->stored_width : facts->stored_height, 1};
}

static bool reaches_past(const ocrprep_page *page, const page_facts *frame)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        bounds box = polygon_bounds(page->regions.items[i].outline.items, page->regions.items[i].outline.count);
        if (box.left >= frame->stored_width || box.top >= frame->stored_height)
            return true;
    }
    return false;
}

/* Editors show a fax's pixels as they are stored, while our own labels for it are on the stretched page. */
static ocrprep_status choose_frame(const label_item *item, const ocrprep_settings *settings, const page_facts *facts,
                                   page_facts *frame, ocrprep_error *error)
{
    const ocrprep_page *page = item->page;
    page_facts plain = unstretched_frame(facts);
    *frame = settings->labels.frame == FRAME_STORED && facts->width ? *facts : displayed_frame(facts);
    if ((plain.stored_width == facts->width && plain.stored_height == facts->height) || item->span_width ||
        settings->labels.frame == FRAME_STORED || settings_rank(settings, "label-frame") == RANK_CALLER)
        return OCRPREP_OK;
    if (page->width == plain.stored_width && page->height == plain.stored_height)
        *frame = plain;
    else if (!page->width && !item->is_displayed && page->regions.count && !reaches_past(page, &plain))
        return FAIL(error, OCRPREP_BAD_DATA,
                    "its pixels are not square, and %s could be for its %d x %d stored pixels, as in an editor, or for "
                    "the %d x %d that ocrprep shows: say --label-frame stored or displayed",
                    item->file, facts->stored_width, facts->stored_height, facts->width, facts->height);
    return OCRPREP_OK;
}

static ocrprep_status fail_mismatch(const label_item *item, const page_facts *frame, const page_facts *facts,
                                    ocrprep_error *error)
{
    const ocrprep_page *page = item->page;
    const char *way_out = "--size-mismatch can scale them or keep them";
    if (page->width == facts->stored_width && page->height == facts->stored_height)
        way_out = "those are its stored pixels, so try --label-frame stored";
    if (page->width == facts->width && page->height == facts->height)
        way_out = "try --label-frame displayed";
    return FAIL(error, OCRPREP_BAD_DATA, "%s is for a page of %d x %d, but the image is %d x %d; %s", item->file,
                page->width, page->height, frame->stored_width, frame->stored_height, way_out);
}

static ocrprep_status scale_from_units(label_item *item, const labels_settings *settings, frame_change *change,
                                       ocrprep_error *error)
{
    const page_facts *frame = &change->frame;
    if (!frame->width)
        return FAIL(error, OCRPREP_BAD_DATA, "the labels are not in pixels, and %s",
                    item->missing ? item->missing : "the image's size is not known");
    change->scale_x = frame->stored_width / (double)item->span_width;
    change->scale_y = frame->stored_height / (double)item->span_height;
    double stretch = (double)frame->width * item->span_height / ((double)frame->height * item->span_width);
    if (frame->orientation >= FIRST_SIDEWAYS_ORIENTATION)
        stretch = (double)frame->height * item->span_height / ((double)frame->width * item->span_width);
    if (!item->span_is_length || fabs(stretch - 1) <= PROPORTION_TOLERANCE)
        return OCRPREP_OK;
    if (settings->size_mismatch != MISMATCH_FAIL)
        return page_warn(item->page, error, "the labels are for a page of other proportions; they were scaled");
    return FAIL(error, OCRPREP_BAD_DATA,
                "%s is for a page of %.0f x %.0f units, but the image is %d x %d, in other proportions; "
                "--size-mismatch scale stretches the labels to fit",
                item->file, item->span_width, item->span_height, frame->width, frame->height);
}

static ocrprep_status plan_change(label_item *item, const ocrprep_settings *settings, const page_facts *facts,
                                  frame_change *change, ocrprep_error *error)
{
    ocrprep_page *page = item->page;
    mismatch_rule rule = settings->labels.size_mismatch;
    change->scale_x = change->scale_y = 1;
    TRY(choose_frame(item, settings, facts, &change->frame, error));
    if (item->span_width)
        return scale_from_units(item, &settings->labels, change, error);
    int width = change->frame.stored_width, height = change->frame.stored_height;
    if (!width || page->width <= 0 || page->height <= 0 || (page->width == width && page->height == height))
        return OCRPREP_OK;
    /* A PDF has no size in pixels of its own. */
    if (rule == MISMATCH_FAIL && facts->pixels_per_point > 0 &&
        settings_rank(settings, "size-mismatch") != RANK_CALLER &&
        fabs((double)width * page->height / ((double)height * page->width) - 1) <= PDF_PROPORTION_TOLERANCE)
        rule = MISMATCH_SCALE;
    if (rule == MISMATCH_FAIL)
        return fail_mismatch(item, &change->frame, facts, error);
    if (rule == MISMATCH_SCALE) {
        change->scale_x = width / (double)page->width;
        change->scale_y = height / (double)page->height;
    }
    return page_warn(page, error, "the labels are for %d x %d and the image is %d x %d; they were %s", page->width,
                     page->height, width, height, rule == MISMATCH_SCALE ? "scaled" : "not scaled");
}

static void move_points(const frame_change *change, ocrprep_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        points[i] = (ocrprep_point){points[i].x * change->scale_x, points[i].y * change->scale_y};
        if (change->frame.width)
            points[i] = stored_to_displayed(&change->frame, points[i]);
    }
}

/* A stated turn is one in the labels' frame. No turn at all only means that the editor had no word for it. */
static float move_angle(const page_facts *frame, float angle)
{
    if (frame->orientation == 1 || angle == 0)
        return frame->orientation == 1 ? angle : NAN;
    ocrprep_point way = {cosf(angle * (float)M_PI / 180), sinf(angle * (float)M_PI / 180)};
    way = direction_between(stored_to_displayed(frame, (ocrprep_point){0, 0}), stored_to_displayed(frame, way));
    return isnan(angle) ? NAN : atan2f(way.y, way.x) * 180 / (float)M_PI;
}

static void move_region(const frame_change *change, ocrprep_region *region)
{
    move_points(change, region->points, 4);
    move_points(change, region->outline.items, region->outline.count);
    move_points(change, region->baseline.items, region->baseline.count);
    move_points(change, region->mask.items, region->mask.count);
    for (size_t i = 0; i < region->words.count; i++)
        move_points(change, region->words.items[i].points, 4);
    region->angle = move_angle(&change->frame, region->angle);
    region_round(region);
}

static top_left_rule choose_rule(corner_rule chosen, const label_note *note, const frame_change *change)
{
    if (chosen != CORNERS_AUTO)
        return chosen == CORNERS_FIRST ? TOP_LEFT_FIRST : TOP_LEFT_UPRIGHT;
    if (note->any_corner)
        return TOP_LEFT_HINTED;
    /* A level box around text that was stored sideways starts at the stored top left, which is not the text's. */
    return change->frame.orientation >= FIRST_SIDEWAYS_ORIENTATION ? TOP_LEFT_SIDEWAYS : TOP_LEFT_FIRST;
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
    if (!note->has_quad || !is_final)
        shape_align_words(region);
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

ocrprep_status label_settle(label_item *item, const ocrprep_settings *settings, const page_facts *facts,
                            ocrprep_error *error)
{
    frame_change change;
    TRY(plan_change(item, settings, facts, &change, error));
    if (facts->width) {
        item->page->width = facts->width;
        item->page->height = facts->height;
    }
    for (size_t i = 0; i < item->page->regions.count; i++)
        TRY(settle_region(item, i, &settings->labels, &change, error));
    return OCRPREP_OK;
}
