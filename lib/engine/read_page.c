#include "engine/read_page.h"

#include <math.h>
#include <stdlib.h>

#include "core/memory.h"
#include "crop/crop.h"
#include "detect/upright.h"
#include "engine/line_text.h"
#include "engine/models.h"
#include "geometry/region_box.h"
#include "image/orient.h"
#include "net/builtin.h"
#include "ocrprep/read.h"
#include "onnx/models/classifier.h"
#include "read/builtin_recognizer.h"
#include "read/layout.h"

typedef struct page_reading {
    const ocrprep_engine *engine;
    ocrprep_view image;
    const recognizer *recognizers; /* by language id */
    size_t languages;
    text_line *lines, **chosen;
    frame *verdicts;
    planned_line *votes;
    size_t count;
} page_reading;

/* A column of upright characters is laid down first, as recognisers are trained on it. */
static ocrprep_status view_line(const page_reading *work, text_line *line, ocrprep_error *error)
{
    ocrprep_region *region = line->region;
    if (!region->pixels && crop_is_turned(&work->engine->settings->crop, region))
        region->flags |= REGION_TURNED;
    line->quarters = region_quarters(region);
    ocrprep_image_free(line->turned);
    line->turned = NULL;
    if (!models_take_crops(work->engine))
        return OCRPREP_OK;
    if ((region->flags & (REGION_VERTICAL | REGION_TURNED)) == REGION_VERTICAL)
        TRY(image_turn(ocrprep_image_view(region->pixels), -1, &line->turned, error));
    line->pixels = ocrprep_image_view(line->turned ? line->turned : region->pixels);
    return OCRPREP_OK;
}

/* Our corners start at the text's own top left, so they turn too. A peer's stay as they are, and a flag tells. */
static ocrprep_status turn_line(const page_reading *work, text_line *line, ocrprep_error *error)
{
    const crop_settings *settings = &work->engine->settings->crop;
    ocrprep_region *region = line->region;
    ocrprep_image *turned;
    if (settings->cut == CUT_EXACT) {
        region_turn_round(region);
        region->angle += region->angle > 0 ? -180 : 180;
        TRY(crop_region(settings, work->image, region, &turned, error));
    } else {
        region->flags ^= REGION_UPSIDE_DOWN;
        TRY(image_turn(ocrprep_image_view(region->pixels), 2, &turned, error));
    }
    region->flags &= ~REGION_UNDECIDED;
    ocrprep_image_free(region->pixels);
    region->pixels = turned;
    return view_line(work, line, error);
}

static ocrprep_status classify(page_reading *work, ocrprep_error *error)
{
    const ocrprep_engine *engine = work->engine;
    const models_settings *settings = &engine->settings->models;
    TRY(classifier_judge(engine->classifier, engine->pool, work->lines, work->count, work->verdicts, error));
    for (size_t i = 0; i < work->count; i++) {
        frame verdict = work->verdicts[i];
        work->votes[i] = (planned_line){i, verdict.class, verdict.probability};
        if (!engine->classifier->tells_language && verdict.class == CLASS_UPSIDE_DOWN &&
            verdict.probability > settings->angle_threshold)
            TRY(turn_line(work, &work->lines[i], error));
    }
    if (!engine->classifier->tells_language)
        return OCRPREP_OK;
    lines_settle_languages(work->votes, work->count, (float)settings->language_threshold);
    for (size_t i = 0; i < work->count; i++)
        work->lines[work->votes[i].index].region->language = work->votes[i].language;
    return OCRPREP_OK;
}

static ocrprep_status recognize(page_reading *work, size_t language, ocrprep_error *error)
{
    const ocrprep_settings *settings = work->engine->settings;
    const recognizer *chosen = &work->recognizers[language];
    size_t count = 0;
    for (text_line *line = work->lines; line < work->lines + work->count; line++) {
        bool is_wanted = settings->models.reread || !line->region->text || !line->region->text[0];
        if (is_wanted && (work->languages == 1 || (size_t)line->region->language == language))
            work->chosen[count++] = line;
    }
    TRY(chosen->read(chosen->state, work->engine->pool, work->image, work->chosen, count, error));
    for (size_t i = 0; i < count; i++)
        TRY(line_give_text(work->chosen[i], chosen->own_cut ? chosen->own_cut : &settings->crop, error));
    return OCRPREP_OK;
}

static ocrprep_status read_regions(page_reading *work, ocrprep_page *page, ocrprep_error *error)
{
    if (!work->lines || !work->chosen || !work->verdicts || !work->votes)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (region->skipped || region->ignore)
            continue;
        work->lines[work->count].region = region;
        TRY(view_line(work, &work->lines[work->count++], error));
    }
    if (work->engine->classifier)
        TRY(classify(work, error));
    for (size_t language = 0; language < work->languages; language++)
        TRY(recognize(work, language, error));
    return OCRPREP_OK;
}

static ocrprep_status run_models(page_reading work, ocrprep_page *page, ocrprep_error *error)
{
    size_t most = page->regions.count;
    work.lines = alloc_zeroed(most, sizeof(text_line));
    work.chosen = alloc_array(most, sizeof(text_line *));
    work.verdicts = alloc_array(most, sizeof(frame));
    work.votes = alloc_array(most, sizeof(planned_line));
    ocrprep_status status = read_regions(&work, page, error);
    for (size_t i = 0; i < work.count; i++) {
        ocrprep_image_free(work.lines[i].turned);
        free(work.lines[i].reading.items);
    }
    free(work.lines);
    free(work.chosen);
    free(work.verdicts);
    free(work.votes);
    return status;
}

static bool has_blocks(const ocrprep_page *page)
{
    for (size_t i = 0; i < page->regions.count; i++)
        if (page->regions.items[i].block > 0)
            return true;
    return false;
}

static ocrprep_status read_with(page_reading work, ocrprep_page *page, bool sort, ocrprep_error *error)
{
    if (work.languages > 0 || work.engine->classifier)
        TRY(run_models(work, page, error));
    if (sort || (work.languages > 0 && !has_blocks(page))) /* labels may bring their own */
        TRY(layout_page(page, sort, error));
    float least = (float)work.engine->settings->recognize.min_text_score;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (!region->skipped && region->text_score < least)
            TRY(text_replace(&region->skipped, region->text ? "low text score" : "no text read", error));
    }
    return OCRPREP_OK;
}

ocrprep_status read_page(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, bool sort,
                         ocrprep_error *error)
{
    return read_with((page_reading){engine, image, engine->recognizers, engine->settings->models.recognizers.count},
                     page, sort, error);
}

ocrprep_status ocrprep_recognition_prehandle(const ocrprep_engine *engine, const ocrprep_view *lines, size_t count,
                                             ocrprep_tensor **batch, int *widths, ocrprep_error *error)
{
    *batch = NULL;
    for (size_t i = 0; i < count; i++)
        TRY(view_check(lines[i], error));
    const recognize_settings *settings = &engine->settings->recognize;
    line_slot slot;
    TRY(lines_slot(settings, lines, count, &slot, error));
    for (size_t i = 0; widths && i < count; i++)
        widths[i] = line_width(lines[i], slot);
    normalize_rule rule = lines_unit_rule(settings->channels);
    return lines_to_floats(lines, count, slot, &rule, batch, error);
}

ocrprep_status ocrprep_recognize(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                 ocrprep_error *error)
{
    if (!settings_name_readers(engine->settings))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the settings name no recogniser and no classifier");
    TRY(ocrprep_crop(engine, image, page, error));
    return read_page(engine, image, page, false, error);
}

ocrprep_status ocrprep_read(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, ocrprep_error *error)
{
    TRY(view_check(image, error));
    if (page->regions.count == 0)
        TRY(ocrprep_detect(engine, image, page, error));
    if (models_take_crops(engine))
        TRY(ocrprep_crop(engine, image, page, error));
    if (engine->settings->models.recognizers.count > 0)
        return read_page(engine, image, page, true, error);
    reader_net *net;
    TRY(builtin_reader(engine->builtin, &net, error));
    recognizer reader = builtin_recognizer(net);
    return read_with((page_reading){engine, image, &reader, 1}, page, true, error);
}

ocrprep_status ocrprep_page_text(const ocrprep_page *page, char **text, ocrprep_error *error)
{
    buffer lines = {0};
    layout_add_text(page, &lines);
    *text = NULL;
    ocrprep_status status = lines.failed ? FAIL_MEMORY(error) : text_replace(text, buffer_text(&lines), error);
    buffer_free(&lines);
    return status;
}
