#include "engine/trace.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "codecs/encode.h"
#include "core/file.h"
#include "core/page.h"
#include "detect/refine.h"
#include "ocrprep/draw.h"
#include "store/store.h"

#define LONGEST_STEM 200 /* bytes, which leaves room in a file name for the numbers after it */
#define SCORE_PLACES 4

typedef struct page_trace {
    const ocrprep_page *page;
    ocrprep_view image;
    char *folder;
    ocrprep_store *store;
    int step;     /* numbers the files in the order of the chain */
    buffer table; /* steps.tsv */
} page_trace;

/* Named for the page, with a further number if an earlier run, or another file of that name, has taken that. */
static ocrprep_status make_folder(const char *parent, page_trace *trace, ocrprep_error *error)
{
    TRY(folder_make(parent, error));
    const char *name = path_name(trace->page->source ? trace->page->source : "page");
    int stem = (int)MIN(path_extension(name) - name, LONGEST_STEM);
    for (int attempt = 1;; attempt++) {
        free(trace->folder);
        trace->folder = attempt == 1 ? text_format("%s/%.*s-p%d", parent, stem, name, trace->page->number)
                                     : text_format("%s/%.*s-p%d.%d", parent, stem, name, trace->page->number, attempt);
        if (!trace->folder)
            return FAIL_MEMORY(error);
        if (mkdir(trace->folder, 0777) == 0)
            return store_open(trace->folder, STORE_FOR_BATCH | STORE_COPIES | STORE_NO_SYNC, &trace->store, error);
        if (errno != EEXIST)
            return FAIL_ERRNO(error, "cannot make the folder %s", trace->folder);
    }
}

static char *step_file(const page_trace *trace, const char *name, const char *ending)
{
    return text_format("%02d-%s.%s", trace->step, name, ending);
}

/* Frees the bytes and the file's name, which is NULL if memory ran out. */
static ocrprep_status save(const page_trace *trace, char *file, buffer *bytes, ocrprep_error *error)
{
    ocrprep_status status = file ? buffer_status(bytes, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = store_write(trace->store, file, 0, buffer_text(bytes), bytes->size, error);
    free(file);
    buffer_free(bytes);
    return status;
}

/* Frees the picture. */
static ocrprep_status save_picture(const page_trace *trace, const char *name, ocrprep_image *picture,
                                   ocrprep_error *error)
{
    buffer png = {0};
    ocrprep_status status = image_encode(ocrprep_image_view(picture), OCRPREP_PNG, 0, &png, error);
    if (status == OCRPREP_OK)
        status = save(trace, step_file(trace, name, "png"), &png, error);
    buffer_free(&png);
    ocrprep_image_free(picture);
    return status;
}

static ocrprep_status save_plane(const page_trace *trace, const char *name, const score_plane *plane,
                                 ocrprep_error *error)
{
    ocrprep_image *picture;
    TRY(ocrprep_image_new(plane->width, plane->height, 1, &picture, error));
    for (int y = 0; y < plane->height; y++) {
        for (int x = 0; x < plane->width; x++) {
            float probability;
            score_plane_read(plane, x, y, 1, &probability);
            image_row(picture, y)[x] = (uint8_t)lrintf(255 * CLAMP(probability, 0, 1));
        }
    }
    return save_picture(trace, name, picture, error);
}

static ocrprep_status trace_maps(void *self, const ocrprep_look *look, const ocrprep_maps *maps, ocrprep_error *error)
{
    page_trace *trace = self;
    pixel_area part = look->part;
    buffer_printf(&trace->table, "%02d\tmap\t\t\t\t\t\t%d,%d,%d,%d\t", ++trace->step, part.x, part.y, part.width,
                  part.height);
    buffer_add_number(&trace->table, 1 / maps->to_page.x_scale, SCORE_PLACES);
    buffer_add_char(&trace->table, '\n');
    TRY(save_plane(trace, "map", &maps->text, error));
    return maps->other.logits ? save_plane(trace, "map-other-level", &maps->other, error) : OCRPREP_OK;
}

static void add_box_row(buffer *rows, const text_box *text, const ocrprep_point corners[4])
{
    static const char *const states[] = {[BOX_KEPT] = "kept", [BOX_NEAR_MISS] = "near miss", [BOX_REMOVED] = "removed"};
    for (int i = 0; i < 4; i++) {
        buffer_add_number(rows, corners[i].x, POINT_DECIMALS);
        buffer_add_char(rows, ',');
        buffer_add_number(rows, corners[i].y, POINT_DECIMALS);
        buffer_add_char(rows, i < 3 ? ',' : '\t');
    }
    buffer_add_number(rows, text->score, SCORE_PLACES);
    buffer_printf(rows, "\t%s\t%s\n", states[text->state], text->decided_by->name);
}

/* As regions for drawing, and as the rows of a table. Removed boxes would hide those that replace them, so they are
 * drawn only for a pass that drops boxes outright. */
static ocrprep_status describe_boxes(const text_pass *pass, const text_boxes *boxes, ocrprep_page *drawn, buffer *rows,
                                     ocrprep_error *error)
{
    buffer_add_text(rows, "corners\tscore\tstate\tdecided_by\n");
    for (size_t i = 0; i < boxes->count; i++) {
        const text_box *text = &boxes->items[i];
        ocrprep_point corners[4];
        box_corners(&text->box, corners);
        add_box_row(rows, text, corners);
        if (text->state == BOX_REMOVED && !pass->reason)
            continue;
        TRY(ocrprep_page_add(drawn, corners, error));
        ocrprep_region *region = &drawn->regions.items[drawn->regions.count - 1];
        TRY(polygon_set(&region->outline, text->band.items, text->band.count, error));
        TRY(text_replace(&region->skipped, is_kept(text) ? NULL : "not kept", error));
    }
    return OCRPREP_OK;
}

static ocrprep_status save_drawing(const page_trace *trace, const char *name, const ocrprep_page *drawn,
                                   ocrprep_error *error)
{
    ocrprep_image *picture;
    TRY(ocrprep_page_draw(drawn, trace->image, &picture, error));
    return save_picture(trace, name, picture, error);
}

static void add_pass_row(page_trace *trace, const text_pass *pass, double seconds, const text_boxes *boxes)
{
    size_t counts[BOX_REMOVED + 1] = {0}, decided = 0;
    for (size_t i = 0; i < boxes->count; i++) {
        counts[boxes->items[i].state]++;
        decided += boxes->items[i].decided_by == pass;
    }
    buffer_printf(&trace->table, "%02d\t%s\t", trace->step, pass->name);
    buffer_add_number(&trace->table, 1000 * seconds, 2);
    buffer_printf(&trace->table, "\t%zu\t%zu\t%zu\t%zu\t\t\n", counts[BOX_KEPT], counts[BOX_NEAR_MISS],
                  counts[BOX_REMOVED], decided);
}

static ocrprep_status trace_boxes(void *self, const text_pass *pass, double seconds, const text_boxes *boxes,
                                  ocrprep_error *error)
{
    page_trace *trace = self;
    trace->step++;
    add_pass_row(trace, pass, seconds, boxes);
    ocrprep_page *drawn;
    TRY(ocrprep_page_new(NULL, 1, &drawn, error));
    buffer rows = {0};
    ocrprep_status status = describe_boxes(pass, boxes, drawn, &rows, error);
    if (status == OCRPREP_OK)
        status = save(trace, step_file(trace, pass->name, "tsv"), &rows, error);
    if (status == OCRPREP_OK)
        status = save_drawing(trace, pass->name, drawn, error);
    buffer_free(&rows);
    ocrprep_page_free(drawn);
    return status;
}

ocrprep_status trace_open(const char *parent, const ocrprep_page *page, ocrprep_view image, tracer *trace,
                          ocrprep_error *error)
{
    page_trace *made = malloc(sizeof *made);
    if (!made)
        return FAIL_MEMORY(error);
    *made = (page_trace){page, image};
    *trace = (tracer){trace_maps, trace_boxes, made};
    buffer_add_text(&made->table, "step\tname\tms\tkept\tnear_misses\tremoved\tdecided\tpart\tscale\n");
    return make_folder(parent, made, error);
}

ocrprep_status trace_finish(const tracer *trace, ocrprep_error *error)
{
    page_trace *own = trace->self;
    own->step++;
    TRY(save_drawing(own, "regions", own->page, error));
    TRY(save(own, strdup("steps.tsv"), &own->table, error));
    return ocrprep_store_finish(own->store, error);
}

void trace_free(tracer *trace)
{
    page_trace *own = trace->self;
    if (!own)
        return;
    buffer_free(&own->table);
    ocrprep_store_free(own->store);
    free(own->folder);
    free(own);
}
