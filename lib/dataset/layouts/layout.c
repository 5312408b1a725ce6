#include "dataset/layouts/layout.h"

#include <string.h>

#include "core/memory.h"
#include "dataset/splits/splits.h"
#include "labels/syntax/json.h"

extern const layout crops_layout, paddle_rec_layout, paddle_det_layout, ppocrlabel_layout, tesstrain_layout,
    doctr_layout, doctr_det_layout, lmdb_layout, imagefolder_layout, webdataset_layout, npy_layout;

static const layout *const layouts[] = {
    &crops_layout,     &paddle_rec_layout, &paddle_det_layout,  &ppocrlabel_layout, &tesstrain_layout, &doctr_layout,
    &doctr_det_layout, &lmdb_layout,       &imagefolder_layout, &webdataset_layout, &npy_layout,
};

ocrprep_status layout_find(const ocrprep_settings *settings, const layout **found, ocrprep_error *error)
{
    buffer names = {0};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        if (strcmp(layouts[i]->name, settings->dataset.layout) == 0) {
            buffer_free(&names);
            *found = layouts[i];
            return layouts[i]->check ? layouts[i]->check(settings, error) : OCRPREP_OK;
        }
        buffer_printf(&names, "%s%s", i > 0 ? ", " : "", layouts[i]->name);
    }
    ocrprep_status status = FAIL(error, OCRPREP_BAD_ARGUMENT, "unknown layout '%s' (there are: %s)",
                                 settings->dataset.layout, buffer_text(&names));
    buffer_free(&names);
    return status;
}

const char *const *layout_fixed_names(const layout *chosen)
{
    static const char *const crops[] = {"crops", NULL};
    static const char *const names[] = {
        "crops",      "train",     "val",       "test",     "train.txt",        "val.txt", "test.txt",
        "list.train", "list.eval", "list.test", "dict.txt", "pages/Cache.cach", NULL};
    return chosen == &crops_layout ? crops : names;
}

ocrprep_status texts_set(json_t **texts, const char *key, const char *text, ocrprep_error *error)
{
    *texts = *texts ? *texts : json_object();
    return json_object_set_new_nocheck(*texts, key, json_string_nocheck(text)) ? FAIL_MEMORY(error) : OCRPREP_OK;
}

char *flat_crop_name(const page_output *output, size_t index, const char *before, const char *after)
{
    return text_format("%s%s%s%s-p%d-%04zu.%s", before, after ? split_names[split_of(output->page)] : "",
                       after ? after : "", output->name, output->page->number, index + 1,
                       crop_extension(output->settings));
}

char *bare_crop_name(const page_output *output, size_t index)
{
    return flat_crop_name(output, index, "", NULL);
}

static bool is_transcribed(const ocrprep_page *page)
{
    for (size_t i = 0; i < page->regions.count; i++)
        if (page->regions.items[i].text || page->regions.items[i].doubt)
            return true;
    return false;
}

char *layout_name_crop(const layout *chosen, const page_output *output, size_t index)
{
    bool needs_text = chosen->text == TEXT_NEEDED || (chosen->text == TEXT_OPTIONAL && is_transcribed(output->page));
    if (needs_text && !region_has_label(&output->settings->dataset, &output->page->regions.items[index]))
        return flat_crop_name(output, index, UNLABELLED_FOLDER, NULL);
    return chosen->name_crop(output, index);
}
