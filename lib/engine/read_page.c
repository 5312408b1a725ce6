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
#include "onnx/models/classifier.h"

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

static ocrprep_status run_models(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                 ocrprep_error *error)
{
    size_t most = page->regions.count;
    page_reading work = {
        .engine = engine,
        .image = image,
        .recognizers = engine->recognizers,
        .languages = engine->settings->models.recognizers.count,
        .lines = alloc_zeroed(most, sizeof(text_line)),
        .chosen = alloc_array(most, sizeof(text_line *)),
        .verdicts = alloc_array(most, sizeof(frame)),
        .votes = alloc_array(most, sizeof(planned_line)),
    };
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

ocrprep_status read_page(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page, ocrprep_error *error)
{
    if (settings_name_readers(engine->settings))
        TRY(run_models(engine, image, page, error));
    float least = (float)engine->settings->recognize.min_text_score;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (!region->skipped && region->text_score < least)
            TRY(text_replace(&region->skipped, region->text ? "low text score" : "no text read", error));
    }
    return OCRPREP_OK;
}

ocrprep_status ocrprep_recognize(const ocrprep_engine *engine, ocrprep_view image, ocrprep_page *page,
                                 ocrprep_error *error)
{
    if (!settings_name_readers(engine->settings))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "the settings name no recogniser and no classifier");
    TRY(ocrprep_crop(engine, image, page, error));
    return read_page(engine, image, page, error);
}
