#include "dataset/page/copies.h"

#include <math.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "crop/crop.h"
#include "dataset/layouts/samples.h"
#include "dataset/page/degrade.h"
#include "dataset/splits/splits.h"
#include "engine/crop_page.h"
#include "geometry/measure.h"

enum { CHOICE_OF_WEAR = 4 }; /* 0 to 3 are the margins */

typedef struct page_copier {
    const page_output *output;
    prepared_page source; /* what the originals were cut from */
} page_copier;

/* In pixels. Sides only move out, since a copy that lost a stroke would no longer fit its label. */
typedef struct margins {
    double left, top, right, bottom;
} margins;

/* The seed of one of a copy's random choices. It follows from the copy's place alone, and so not from --jobs. */
static uint64_t choice_seed(const page_output *output, size_t index, int copy, int choice)
{
    uint64_t source = hash_bytes(output->name, strlen(output->name), (uint64_t)output->settings->dataset.seed);
    int64_t place[] = {output->page->number, (int64_t)index, copy, choice};
    return hash_bytes(place, sizeof place, source);
}

static margins draw_margins(const page_output *output, size_t index, int copy)
{
    const ocrprep_settings *settings = output->settings;
    crop_size size = crop_cut_size(&settings->crop, &output->page->regions.items[index]);
    double sides[4];
    for (int side = 0; side < 4; side++) {
        double share = settings->dataset.jitter * hash_share(choice_seed(output, index, copy, side));
        sides[side] = share * fmin(size.width, size.height);
    }
    return (margins){sides[0], sides[1], sides[2], sides[3]};
}

static void move_away(ocrprep_point *point, ocrprep_point from, double distance)
{
    double length = point_distance(*point, from);
    if (length > 0)
        *point = (ocrprep_point){(float)(point->x + (point->x - from.x) * distance / length),
                                 (float)(point->y + (point->y - from.y) * distance / length)};
}

/* Half of the points run along the top, and the others back along the bottom, as a quad's do. */
static void grow_band(ocrprep_point *points, size_t count, margins by)
{
    size_t half = count / 2;
    for (size_t i = 0; i < half; i++) {
        move_away(&points[i], points[count - 1 - i], by.top);
        move_away(&points[count - 1 - i], points[i], by.bottom);
    }
    move_away(&points[0], points[1], by.left);
    move_away(&points[count - 1], points[count - 2], by.left);
    move_away(&points[half - 1], points[half - 2], by.right);
    move_away(&points[half], points[half + 1], by.right);
}

static ocrprep_status cut_copy(const page_copier *job, const ocrprep_region *region, margins by, region_copy *copy,
                               ocrprep_error *error)
{
    /* The copy is turned if its original was, whatever its own shape. */
    crop_settings settings = job->output->settings->crop;
    settings.turn = region->flags & REGION_TURNED ? TURN_VERTICAL : TURN_NONE;
    ocrprep_region grown = {.flags = region->flags | REGION_VERTICAL};
    TRY(polygon_set(&grown.outline, region->outline.items, region->outline.count, error));
    memcpy(grown.points, region->points, sizeof grown.points);
    grow_band(grown.points, 4, by);
    if ((region->flags & REGION_CURVED) && grown.outline.count >= 4)
        grow_band(grown.outline.items, grown.outline.count, by);
    region_round(&grown);
    grown.mask = region->mask;
    memcpy(copy->points, grown.points, sizeof grown.points);
    bool turned;
    ocrprep_status status = prepared_crop(&settings, &job->source, &grown, &copy->pixels, &turned, error);
    polygon_free(&grown.outline);
    return status;
}

static ocrprep_status add_copy(const page_copier *job, size_t index, int number, ocrprep_error *error)
{
    ocrprep_region *region = &job->output->page->regions.items[index];
    region_copy *copy = LIST_ADD(&region->copies);
    if (!copy)
        return FAIL_MEMORY(error);
    ocrprep_status status = cut_copy(job, region, draw_margins(job->output, index, number), copy, error);
    if (status != OCRPREP_OK) {
        region->copies.count--;
        return status;
    }
    degrade_kind kind = job->output->settings->dataset.degrade;
    if (kind != DEGRADE_NONE)
        TRY(degrade_crop(copy->pixels, kind, choice_seed(job->output, index, number, CHOICE_OF_WEAR), error));
    const char *extension = path_extension(region->crop);
    copy->crop = text_format("%.*s-%d%s", (int)(extension - region->crop), region->crop, number, extension);
    return copy->crop ? OCRPREP_OK : FAIL_MEMORY(error);
}

static ocrprep_status copy_region(void *context, size_t index, ocrprep_error *error)
{
    const page_copier *job = context;
    const page_output *output = job->output;
    if (!region_is_sample(&output->page->regions.items[index]))
        return OCRPREP_OK;
    for (int number = 1; number <= output->settings->dataset.copies; number++) {
        /* A region that could only just be cut may have fewer copies, as its record then shows. */
        ocrprep_status status = add_copy(job, index, number, error);
        if (status != OCRPREP_BAD_DATA && status != OCRPREP_TOO_LARGE)
            TRY(status);
    }
    return OCRPREP_OK;
}

ocrprep_status copies_add(const ocrprep_engine *engine, page_output *output, ocrprep_error *error)
{
    if (output->settings->dataset.copies == 0 || split_of(output->page) != SPLIT_TRAIN)
        return OCRPREP_OK;
    page_copier job = {output};
    TRY(prepare_for_crops(engine, output->image, &job.source, error));
    ocrprep_status status = parallel_for(output->pool, output->page->regions.count, copy_region, &job, error);
    ocrprep_image_free(job.source.pixels);
    return status;
}
