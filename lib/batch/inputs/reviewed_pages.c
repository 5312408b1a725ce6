#include "batch/inputs/reviewed_pages.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "labels/fields/origin.h"

typedef struct page_version {
    char *image;
    bool is_confirmed;
    struct timespec saved;
} page_version;

static uint64_t page_key(const input *source)
{
    uint64_t key = origin_key(&source->document_page);
    return key != ORIGIN_UNSURE ? key : source_name_key(&source->document_page.name);
}

/* Most formats have no mark for a proposal. There, a page is one while all of its texts are still guesses. */
static bool is_confirmed(const label_item *labels)
{
    bool has_guess = false, has_label = false;
    for (size_t i = 0; i < labels->page->regions.count; i++) {
        const ocrprep_region *region = &labels->page->regions.items[i];
        bool is_guess = region->text_origin && origin_is_guess(region->text_origin);
        has_guess |= is_guess;
        has_label |= region->text && !is_guess;
    }
    return !labels->is_proposal && (has_label || !has_guess);
}

static bool is_worse(const page_version *a, const page_version *b)
{
    if (a->is_confirmed != b->is_confirmed)
        return b->is_confirmed;
    return a->saved.tv_sec != b->saved.tv_sec ? a->saved.tv_sec < b->saved.tv_sec : a->saved.tv_nsec < b->saved.tv_nsec;
}

ocrprep_status reviewed_pages_note(void *context, input *source, ocrprep_error *error)
{
    reviewed_pages *pages = context;
    struct stat facts;
    if (!source->is_page_image || source->failure.status != OCRPREP_OK)
        return OCRPREP_OK;
    if (stat(source->labels->file, &facts) != 0)
        return FAIL_ERRNO(error, "cannot read %s", source->labels->file);
    page_version found = {NULL, is_confirmed(source->labels), facts.st_mtim};
    size_t place = key_map_get(&pages->places, page_key(source));
    if (place > 0 && is_worse(&found, &pages->items[place - 1]))
        return OCRPREP_OK;
    page_version *best = place > 0 ? &pages->items[place - 1] : LIST_ADD(pages);
    if (!best)
        return FAIL_MEMORY(error);
    found.image = best->image;
    *best = found;
    TRY(text_replace(&best->image, source->file.path, error));
    return key_map_put(&pages->places, page_key(source), (size_t)(best - pages->items) + 1, error);
}

ocrprep_status reviewed_pages_choose(const reviewed_pages *pages, input *source, ocrprep_error *error)
{
    size_t place = key_map_get(&pages->places, page_key(source));
    if (place == 0 || source->failure.status != OCRPREP_OK ||
        strcmp(pages->items[place - 1].image, source->file.path) == 0)
        return OCRPREP_OK;
    source->passed_over = true;
    return input_remark(source, error, "passed over: %s shows the same page, and its labels are %s",
                        pages->items[place - 1].image,
                        pages->items[place - 1].is_confirmed && !is_confirmed(source->labels) ? "confirmed" : "later");
}

ocrprep_status reviewed_page_keep_confirmed(output_folder *folder, input *source, ocrprep_error *error)
{
    if (!source->is_page_image || !source->labels || is_confirmed(source->labels))
        return OCRPREP_OK;
    ocrprep_page *earlier = NULL;
    json_t *notes = NULL;
    uint64_t stamp = 0;
    TRY(output_recall(folder, source->id.key, 0, &earlier, &notes, &stamp, error));
    bool has_label = false;
    for (size_t i = 0; earlier && i < earlier->regions.count; i++) {
        const ocrprep_region *region = &earlier->regions.items[i];
        has_label |= region->text && strcmp(region_origin(region), ORIGIN_LABELS) == 0;
    }
    ocrprep_page_free(earlier);
    json_decref(notes);
    if (!has_label || stamp == source->id.stamp)
        return OCRPREP_OK;
    source->id.stamp = stamp;
    return input_remark(source, error, "nobody has confirmed its labels, so those of an earlier review stay");
}

void reviewed_pages_free(reviewed_pages *pages)
{
    for (size_t i = 0; i < pages->count; i++)
        free(pages->items[i].image);
    free(pages->items);
    key_map_free(&pages->places);
}
