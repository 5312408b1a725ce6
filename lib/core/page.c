#include "core/page.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

const char *const region_flag_names[] = {"curved",      "vertical",          "undecided", "turned",
                                         "upside-down", "raised-or-lowered", NULL};

const char *const origin_names[] = {ORIGIN_LABELS, ORIGIN_PDF, ORIGIN_OCR_LAYER, ORIGIN_MODEL, NULL};

bool origin_is_guess(const char *origin)
{
    return strcmp(origin, ORIGIN_OCR_LAYER) == 0 || strcmp(origin, ORIGIN_MODEL) == 0;
}

ocrprep_status ocrprep_page_new(const char *source, int number, ocrprep_page **page, ocrprep_error *error)
{
    *page = NULL;
    ocrprep_page made = {.number = number, .scale = NAN};
    TRY(text_replace(&made.source, source, error));
    *page = malloc(sizeof made);
    if (!*page) {
        free(made.source);
        return FAIL_MEMORY(error);
    }
    **page = made;
    return OCRPREP_OK;
}

void region_clear_words(ocrprep_region *region)
{
    for (size_t i = 0; i < region->words.count; i++)
        free(region->words.items[i].text);
    region->words.count = 0;
}

void region_clear(ocrprep_region *region)
{
    polygon_free(&region->outline);
    polygon_free(&region->baseline);
    polygon_free(&region->mask);
    free(region->doubt);
    free(region->text);
    free(region->text_origin);
    free(region->type);
    free(region->crop);
    free(region->skipped);
    free(region->dropped_by);
    for (size_t i = 0; i < region->copies.count; i++) {
        free(region->copies.items[i].crop);
        ocrprep_image_free(region->copies.items[i].pixels);
    }
    free(region->copies.items);
    region_clear_words(region);
    free(region->words.items);
    ocrprep_image_free(region->pixels);
    *region = (ocrprep_region){.score = NAN, .angle = NAN, .text_score = NAN, .language = -1};
}

void ocrprep_page_free(ocrprep_page *page)
{
    if (!page)
        return;
    for (size_t i = 0; i < page->regions.count; i++)
        region_clear(&page->regions.items[i]);
    free(page->regions.items);
    text_list_free(&page->warnings);
    free(page->source);
    free(page->document);
    free(page->split);
    free(page->error);
    free(page);
}

ocrprep_region *page_add_region(ocrprep_page *page)
{
    ocrprep_region *region = LIST_ADD(&page->regions);
    if (region)
        region_clear(region);
    return region;
}

ocrprep_status ocrprep_page_add(ocrprep_page *page, const ocrprep_point corners[4], ocrprep_error *error)
{
    ocrprep_region *region = page_add_region(page);
    if (!region)
        return FAIL_MEMORY(error);
    memcpy(region->points, corners, sizeof region->points);
    region_round(region);
    return OCRPREP_OK;
}

static bool is_reading_doubt(const char *doubt)
{
    static const char *const doubts[] = {DOUBT_BLANK, DOUBT_TOO_LONG, DOUBT_OTHER_SCRIPT, DOUBT_UNKNOWN_LETTER};
    for (size_t i = 0; i < COUNT_OF(doubts); i++)
        if (strcmp(doubt, doubts[i]) == 0)
            return true;
    return false;
}

ocrprep_status region_set_reading(ocrprep_region *region, const char *text, float score, const char *doubt,
                                  ocrprep_error *error)
{
    region_clear_words(region);
    region->text_score = text ? score : 0;
    region->text_is_requested = true;
    TRY(text_replace(&region->text, text, error));
    TRY(text_replace(&region->text_origin, text ? ORIGIN_MODEL : NULL, error));
    if (region->doubt && !is_reading_doubt(region->doubt))
        return OCRPREP_OK;
    return text_replace(&region->doubt, doubt || text ? doubt : DOUBT_BLANK, error);
}

const char *region_origin(const ocrprep_region *region)
{
    if (!region->text_origin)
        return isnan(region->text_score) ? ORIGIN_LABELS : ORIGIN_MODEL;
    for (const char *const *name = origin_names; *name; name++)
        if (strcmp(region->text_origin, *name) == 0)
            return *name;
    return ORIGIN_MODEL; /* nothing says that it can be trusted */
}

static float round_coordinate(float value)
{
    double steps = pow(10, POINT_DECIMALS);
    return (float)(fabsf(value) > LARGEST_NUMBER ? copysign(LARGEST_NUMBER, value) : rint(value * steps) / steps);
}

static void round_points(ocrprep_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        points[i] = (ocrprep_point){round_coordinate(points[i].x), round_coordinate(points[i].y)};
}

void region_round(ocrprep_region *region)
{
    round_points(region->points, 4);
    round_points(region->outline.items, region->outline.count);
    round_points(region->baseline.items, region->baseline.count);
    round_points(region->mask.items, region->mask.count);
    for (size_t i = 0; i < region->copies.count; i++)
        round_points(region->copies.items[i].points, 4);
    for (size_t i = 0; i < region->words.count; i++)
        round_points(region->words.items[i].points, 4);
}

ocrprep_status page_warn(ocrprep_page *page, ocrprep_error *error, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return text_list_add(&page->warnings, message, error);
}
