#include "pipeline/lines.h"

#include "core/memory.h"
#include "image/color.h"
#include "image/normalize.h"
#include "image/resize.h"

#include <math.h>
#include <stdlib.h>

static double ratio(ocrprep_view line)
{
    return (double)line.width / line.height;
}

static int by_ratio(const void *first, const void *second, void *context)
{
    const ocrprep_view *lines = context;
    size_t a = *(const size_t *)first, b = *(const size_t *)second;
    if (ratio(lines[a]) != ratio(lines[b]))
        return ratio(lines[a]) < ratio(lines[b]) ? -1 : 1;
    return (a > b) - (a < b);
}

void ocrprep_order_lines(const ocrprep_view *lines, size_t count, size_t *order)
{
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    if (count > 1)
        qsort_r(order, count, sizeof *order, by_ratio, (void *)lines);
}

int line_width(ocrprep_view line, line_slot slot)
{
    return slot.stretch ? slot.width : (int)fmin(slot.width, ceil(slot.height * ratio(line)));
}

static ocrprep_status check_width(double width, int height, ocrprep_error *error)
{
    if (width > MOST_LINE_WIDTH)
        return FAIL(error, OCRPREP_TOO_LARGE, "a line would be %.0f pixels long at a height of %d; the limit is %d",
                    width, height, MOST_LINE_WIDTH);
    return OCRPREP_OK;
}

ocrprep_status lines_slot(const recognize_settings *settings, const ocrprep_view *lines, size_t count, line_slot *slot,
                          ocrprep_error *error)
{
    double width = settings->min_width;
    for (size_t i = 0; i < count; i++)
        width = fmax(width, trunc(settings->height * ratio(lines[i])));
    if (settings->max_width > 0)
        width = fmin(width, settings->max_width);
    TRY(check_width(width, settings->height, error));
    *slot = (line_slot){(int)width, settings->height};
    return OCRPREP_OK;
}

normalize_rule lines_unit_rule(tensor_channels channels)
{
    normalize_rule rule = {channels == TENSOR_GREY ? 1 : 3};
    for (int c = 0; c < rule.channels; c++) {
        rule.from[c] = channels == TENSOR_BGR ? 2 - c : c;
        rule.mean[c] = 127.5F;
        rule.alpha[c] = 1 / 127.5F;
    }
    return rule;
}

static ocrprep_status write_line(ocrprep_view line, line_slot slot, normalize_rule rule, float *planes,
                                 ocrprep_error *error)
{
    ocrprep_image *scaled = NULL, *grey = NULL;
    ocrprep_status status = image_resize(line, line_width(line, slot), slot.height, FILTER_LINEAR, &scaled, error);
    if (status == OCRPREP_OK && rule.channels == 1)
        status = image_with_channels(ocrprep_image_view(scaled), 1, &grey, error);
    if (status == OCRPREP_OK) {
        raster pixels = raster_of_image(grey ? grey : scaled);
        for (int c = 0; c < rule.channels && pixels.channels < 3; c++)
            rule.from[c] = 0;
        normalize_planar(pixels, &rule, planes, slot.width, (size_t)slot.width * slot.height);
    }
    ocrprep_image_free(grey);
    ocrprep_image_free(scaled);
    return status;
}

ocrprep_status lines_to_floats(const ocrprep_view *lines, size_t count, line_slot slot, const normalize_rule *rule,
                               ocrprep_tensor **batch, ocrprep_error *error)
{
    const int64_t shape[] = {(int64_t)count, rule->channels, slot.height, slot.width};
    TRY(ocrprep_tensor_new(OCRPREP_FLOAT32, 4, shape, batch, error));
    float *planes = (*batch)->data;
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < count && status == OCRPREP_OK; i++)
        status = write_line(lines[i], slot, *rule, planes + i * ((*batch)->count / count), error);
    if (status != OCRPREP_OK) {
        ocrprep_tensor_free(*batch);
        *batch = NULL;
    }
    return status;
}

ocrprep_status pieces_plan(ocrprep_view line, piece_rule rule, int *scaled_width, int *count, ocrprep_error *error)
{
    int64_t width = ((int64_t)rule.height * line.width + line.height - 1) / line.height;
    TRY(check_width((double)width, rule.height, error));
    int64_t step = rule.width - rule.overlap;
    *scaled_width = (int)width;
    *count = width <= rule.width ? 1 : (int)((width - rule.overlap + step - 1) / step);
    return OCRPREP_OK;
}

ocrprep_view piece_of(ocrprep_view scaled, piece_rule rule, int index)
{
    int left = index * (rule.width - rule.overlap);
    return view_part(scaled, left, 0, MIN(rule.width, scaled.width - left), scaled.height);
}

static int by_language(const void *first, const void *second)
{
    const planned_line *a = first, *b = second;
    if (a->language != b->language)
        return a->language < b->language ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void lines_settle_languages(planned_line *lines, size_t count, float threshold)
{
    qsort(lines, count, sizeof *lines, by_language);
    int32_t winner = -1;
    double best = 0, sum = 0;
    bool any_sure = false;
    for (size_t i = 0; i < count; i++) {
        if (lines[i].score >= threshold) {
            sum += lines[i].score;
            any_sure = true;
        }
        if (i + 1 < count && lines[i + 1].language == lines[i].language)
            continue;
        if (any_sure && (winner < 0 || sum > best)) {
            winner = lines[i].language;
            best = sum;
        }
        sum = 0;
        any_sure = false;
    }
    for (size_t i = 0; i < count && winner >= 0; i++)
        if (!(lines[i].score >= threshold))
            lines[i].language = winner;
    qsort(lines, count, sizeof *lines, by_language);
}
