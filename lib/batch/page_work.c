#include "batch/page_work.h"

#include "dataset/page/copies.h"
#include "dataset/page/crop_files.h"
#include "dataset/page/filters.h"
#include "dataset/page/long_lines.h"
#include "dataset/page/tensors.h"
#include "dataset/splits/duplicates.h"
#include "dataset/splits/splits.h"
#include "engine/models.h"
#include "engine/read_page.h"
#include "labels/shapes/baselines.h"
#include "labels/texts/transcript/transcript.h"
#include "labels/writer.h"

static ocrprep_status find_regions(page_work *work, ocrprep_error *error)
{
    ocrprep_page *page = work->output.page;
    ocrprep_view image = work->output.image;
    label_item *labels = work->source->labels;
    if (work->facts.warning[0])
        TRY(page_warn(page, error, "%s", work->facts.warning));
    if (!labels)
        return ocrprep_detect(work->engine, image, page, error);
    work->output.is_proposal = labels->is_proposal;
    TRY(label_settle(labels, work->engine->settings, &work->facts, error));
    return label_make_bands(page, work->engine->settings, error);
}

/* Texts may be listed under the crops' names: those that the labels brought, or else those of the default layout. */
static ocrprep_status find_texts(page_work *work, ocrprep_error *error)
{
    if (!work->texts)
        return OCRPREP_OK;
    ocrprep_page *page = work->output.page;
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (!region->crop && !region->skipped && !(region->crop = crops_name_crop(&work->output, i)))
            return FAIL_MEMORY(error);
    }
    return text_source_fill(work->texts, work->engine->builtin, work->source->document, &work->facts,
                            work->output.image, page, error);
}

static bool writes_crops(const page_work *work)
{
    return work->layout && work->layout->name_crop;
}

static bool needs_pixels(const page_work *work)
{
    const ocrprep_settings *settings = work->engine->settings;
    if (settings->dataset.min_sharpness > 0 || models_take_crops(work->engine))
        return true;
    return writes_crops(work) && settings->output.tensors;
}

static ocrprep_status cut_crops(page_work *work, stopwatch *watch, ocrprep_error *error)
{
    if (needs_pixels(work))
        return ocrprep_crop(work->engine, work->output.image, work->output.page, error);
    return writes_crops(work) ? crop_files_cut(work->engine, &work->output, watch, error) : OCRPREP_OK;
}

static ocrprep_status name_crops(page_work *work, ocrprep_error *error)
{
    ocrprep_page *page = work->output.page;
    page_work_forget_crops(page); /* labels that were a manifest bring those of another folder */
    for (size_t i = 0; i < page->regions.count && writes_crops(work); i++) {
        ocrprep_region *region = &page->regions.items[i];
        if (!region->skipped && !(region->crop = layout_name_crop(work->layout, &work->output, i)))
            return FAIL_MEMORY(error);
    }
    return OCRPREP_OK;
}

static ocrprep_status make_files(page_work *work, ocrprep_error *error)
{
    TRY(name_crops(work, error));
    if (!work->layout)
        return OCRPREP_OK;
    TRY(copies_add(work->engine, &work->output, error));
    TRY(duplicates_note(&work->output, error));
    TRY(work->layout->write_page(&work->output, error));
    return work->engine->settings->output.tensors ? tensors_add(work->engine, &work->output, error) : OCRPREP_OK;
}

void page_work_forget_crops(ocrprep_page *page)
{
    for (size_t i = 0; i < page->regions.count; i++)
        region_forget_crops(&page->regions.items[i]);
}

ocrprep_status page_work_run(page_work *work, ocrprep_error *error)
{
    TRY(split_assign(&work->output, error));
    TRY(find_regions(work, error));
    TRY(find_texts(work, error));
    stopwatch watch = stopwatch_start(work->engine->profile);
    /* Long lines are cut once they have their texts, and their crops wait for that. */
    bool cuts_lines = work->engine->settings->dataset.long_lines == LONG_LINES_CUT;
    if (!cuts_lines || needs_pixels(work))
        TRY(lap(&watch, STAGE_CUT, cut_crops(work, &watch, error)));
    TRY(lap(&watch, STAGE_READ,
            read_page(work->engine, work->output.image, work->output.page, work->sorts_for_reading, error)));
    if (work->engine->settings->labels.transcript)
        TRY(transcript_apply(&work->engine->settings->labels, work->output.page, error));
    if (cuts_lines) {
        TRY(cut_long_lines(work->engine, work->output.image, work->output.page, error));
        TRY(lap(&watch, STAGE_CUT, cut_crops(work, &watch, error)));
    }
    TRY(filters_apply(&work->output, work->dictionary, error));
    if (work->wants_baselines || label_format_wants_baselines(work->engine->settings->output.format))
        TRY(baselines_measure(work->output.image, work->output.page, error));
    return lap(&watch, STAGE_ENCODE, make_files(work, error));
}
