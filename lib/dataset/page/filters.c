#include "dataset/page/filters.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "core/memory.h"
#include "core/utf8.h"
#include "crop/crop.h"
#include "dataset/layouts/samples.h"
#include "dataset/page/sharpness.h"

typedef struct candidate {
    const ocrprep_settings *settings;
    const character_set *dictionary;
    const ocrprep_region *region;
    crop_size size; /* on the page, but turned as its crop is */
    size_t length;  /* 0 if it has no text */
} candidate;

static bool is_over(double value, int limit)
{
    return limit > 0 && value > limit;
}

static bool is_flagged(const candidate *box)
{
    const text_list *names = &box->settings->dataset.skip_flags;
    for (size_t i = 0; i < names->count; i++)
        if (box->region->flags & flag_named(names->items[i]))
            return true;
    return false;
}

/* A detector applies this limit itself. Labels meet it only when the user gives it. */
static bool has_low_score(const candidate *box)
{
    return box->settings->run.labels && box->region->score < (float)box->settings->shape.min_score &&
           settings_rank(box->settings, "min-score") == RANK_CALLER;
}

static bool is_too_small(const candidate *box)
{
    const dataset_settings *limits = &box->settings->dataset;
    return box->size.width < limits->min_width || box->size.height < limits->min_height;
}

static bool is_too_large(const candidate *box)
{
    const dataset_settings *limits = &box->settings->dataset;
    return is_over(box->size.width, limits->max_width) || is_over(box->size.height, limits->max_height);
}

static bool has_short_text(const candidate *box)
{
    return box->length < (size_t)box->settings->dataset.min_length;
}

static bool has_long_text(const candidate *box)
{
    return is_over((double)box->length, box->settings->dataset.max_length);
}

static bool has_unknown_character(const candidate *box)
{
    return box->dictionary && box->length > 0 && !characters_cover(box->dictionary, box->region->text);
}

static bool is_blurred(const candidate *box)
{
    double least = box->settings->dataset.min_sharpness;
    return least > 0 && image_sharpness(ocrprep_image_view(box->region->pixels)) < least;
}

/* The first that a region fails is its reason. */
static const struct {
    const char *reason;
    bool (*fails)(const candidate *box);
} filters[] = {
    {"flagged", is_flagged},
    {"low score", has_low_score},
    {"too small", is_too_small},
    {"too large", is_too_large},
    {"text too short", has_short_text},
    {"text too long", has_long_text},
    {"not in the dictionary", has_unknown_character},
    {"blurred", is_blurred},
};

bool filter_gave(const char *reason)
{
    for (size_t i = 0; reason && i < COUNT_OF(filters); i++)
        if (strcmp(reason, filters[i].reason) == 0)
            return true;
    return reason && (strcmp(reason, "low text score") == 0 || strcmp(reason, "no text read") == 0);
}

static ocrprep_status check_range(const char *name, int least, int most, ocrprep_error *error)
{
    if (!is_over(least, most))
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT, "--min-%s %d is more than --max-%s %d", name, least, name, most);
}

ocrprep_status filters_check(const dataset_settings *settings, ocrprep_error *error)
{
    if (settings->degrade != DEGRADE_NONE && settings->copies == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT,
                    "--degrade changes only copies, so it needs --copies, as in --copies 2");
    if (settings->long_lines == LONG_LINES_CUT && settings->max_length == 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "--long-lines cut needs --max-length");
    TRY(check_range("width", settings->min_width, settings->max_width, error));
    TRY(check_range("height", settings->min_height, settings->max_height, error));
    return check_range("length", settings->min_length, settings->max_length, error);
}

static ocrprep_status normalize(char **text, normal_form form, json_int_t *changed, ocrprep_error *error)
{
    static const utf8proc_option_t options[] = {
        [FORM_NFC] = UTF8PROC_COMPOSE,
        [FORM_NFD] = UTF8PROC_DECOMPOSE,
        [FORM_NFKC] = UTF8PROC_COMPOSE | UTF8PROC_COMPAT,
        [FORM_NFKD] = UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT,
    };
    utf8proc_uint8_t *normal;
    utf8proc_ssize_t size =
        utf8proc_map((const utf8proc_uint8_t *)*text, 0, &normal, options[form] | UTF8PROC_NULLTERM | UTF8PROC_STABLE);
    if (size == UTF8PROC_ERROR_NOMEM)
        return FAIL_MEMORY(error);
    if (size < 0)
        return FAIL(error, OCRPREP_BAD_DATA, "cannot normalise a text: %s", utf8proc_errmsg(size));
    *changed += strcmp(*text, (char *)normal) != 0;
    free(*text);
    *text = (char *)normal;
    return OCRPREP_OK;
}

static ocrprep_status judge(const ocrprep_settings *settings, const character_set *dictionary, ocrprep_region *region,
                            ocrprep_error *error)
{
    candidate box = {settings, dictionary, region, crop_cut_size(&settings->crop, region),
                     region_has_text(region) ? utf8_length(region->text) : 0};
    if (crop_is_turned(&settings->crop, region))
        box.size = (crop_size){box.size.height, box.size.width};
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        if (filters[i].fails(&box))
            return text_replace(&region->skipped, filters[i].reason, error);
    return OCRPREP_OK;
}

ocrprep_status filters_apply(page_output *output, const character_set *dictionary, ocrprep_error *error)
{
    normal_form form = output->settings->dataset.normalize;
    json_int_t changed = 0;
    for (size_t i = 0; i < output->page->regions.count; i++) {
        ocrprep_region *region = &output->page->regions.items[i];
        if (region->skipped)
            continue;
        if (region->text && form != FORM_NONE)
            TRY(normalize(&region->text, form, &changed, error));
        for (size_t k = 0; k < region->words.count && form != FORM_NONE; k++)
            TRY(normalize(&region->words.items[k].text, form, &(json_int_t){0}, error));
        TRY(judge(output->settings, dictionary, region, error));
    }
    return changed > 0 ? page_output_note(output, NORMALIZED_NOTE, json_integer(changed), error) : OCRPREP_OK;
}
