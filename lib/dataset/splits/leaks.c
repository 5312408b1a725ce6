#include "dataset/splits/leaks.h"

#include <strings.h>

#include "core/file.h"
#include "core/hash.h"
#include "dataset/layouts/layout.h"
#include "dataset/splits/duplicates.h"
#include "dataset/splits/splits.h"
#include "labels/syntax/json.h"
#include "store/content.h"

#define REASON "in another split"

enum { PAGE_KEYS = 3 };

/* The splits that have one thing. `first` and `published` are 1 + a split, or 0. */
typedef struct key_use {
    uint8_t splits; /* as bits */
    uint8_t first, published;
} key_use;

void leak_guard_init(leak_guard *guard, index_files *pass, const char *scratch, const key_map *owners)
{
    *guard = (leak_guard){pass, {scratch, sizeof(key_use)}, owners};
}

void leak_guard_free(leak_guard *guard)
{
    disk_table_free(&guard->uses);
}

static bool is_guarded(const leak_guard *guard, const guarded_page *page)
{
    return guard->pass->settings->dataset.split && page->record->split && !page->record->error;
}

/* Hashes of the page's pixels, its file and its document; 0 for those that do not count. */
static void find_page_keys(const leak_guard *guard, const guarded_page *page, uint64_t keys[PAGE_KEYS])
{
    split_unit unit = guard->pass->settings->dataset.split_by;
    bool is_in_set =
        page->record->regions.count > 0 || !guard->pass->layout->name_crop; /* a blank page gives no crops */
    uint64_t pixels = is_in_set ? noted_page_pixels(page->notes) : 0;
    keys[0] = pixels ? hash_bytes(&pixels, sizeof pixels, 0) : 0; /* not the key of a crop that is a whole page */
    keys[1] = unit != SPLIT_BY_PAGE && page->source->content > CONTENT_OTHER ? page->source->content : 0;
    keys[2] = unit != SPLIT_BY_PAGE ? page->source->document : 0;
}

static uint64_t crop_key(const leak_guard *guard, const guarded_page *page, size_t index)
{
    if (guard->pass->settings->dataset.dedupe == DUPLICATES_IMAGE) /* which leaves one of each in all */
        return 0;
    return region_is_sample(&page->record->regions.items[index]) ? noted_crop_pixels(page->notes, index) : 0;
}

static ocrprep_status count_key(leak_guard *guard, uint64_t key, split_part split, bool is_published,
                                ocrprep_error *error)
{
    key_use use;
    if (key == 0)
        return OCRPREP_OK;
    TRY(disk_table_get(&guard->uses, key, &use, error));
    use.splits |= 1U << split;
    use.first = use.first ? use.first : 1 + split;
    use.published = use.published || !is_published ? use.published : 1 + split;
    return disk_table_put(&guard->uses, key, &use, error);
}

ocrprep_status leak_guard_count(leak_guard *guard, const guarded_page *page, bool is_published, ocrprep_error *error)
{
    if (!is_guarded(guard, page))
        return OCRPREP_OK;
    split_part split = split_of(page->record);
    is_published |= json_object_get(page->notes, FORMAT_1_NOTE) != NULL;
    uint64_t keys[PAGE_KEYS];
    find_page_keys(guard, page, keys);
    for (int i = 0; i < PAGE_KEYS; i++)
        TRY(count_key(guard, keys[i], split, is_published, error));
    for (size_t i = 0; i < page->record->regions.count; i++)
        TRY(count_key(guard, crop_key(guard, page, i), split, is_published, error));
    return OCRPREP_OK;
}

/* Sets *elsewhere to the name of the split that the thing belongs to, if that is not the page's. */
static ocrprep_status judge(leak_guard *guard, const guarded_page *page, uint64_t key, const char **elsewhere,
                            buffer *journal, ocrprep_error *error)
{
    key_use use = {0};
    if (key != 0)
        TRY(disk_table_get(&guard->uses, key, &use, error));
    if ((use.splits & (use.splits - 1)) == 0)
        return OCRPREP_OK;
    uint64_t owner = key_map_get(guard->owners, key);
    if (owner == 0 || owner > SPLIT_COUNT || !(use.splits & 1U << (owner - 1)))
        owner = use.published ? use.published : use.first;
    if (owner - 1 == split_of(page->record))
        return OCRPREP_OK;
    journal_format(&(journal_entry){ENTRY_OWNER, key, (int64_t)owner - 1}, journal);
    if (json_object_get(page->notes, FORMAT_1_NOTE))
        guard->left_in++;
    else
        *elsewhere = split_names[owner - 1];
    return OCRPREP_OK;
}

/* Whether the page is all that --split-by keeps together, so that it can be said to be in its twin's split. */
static bool stands_alone(const leak_guard *guard, const ocrprep_page *page)
{
    split_unit unit = guard->pass->settings->dataset.split_by;
    const char *extension = path_extension(page->source);
    bool has_pages = page->document || page->number > 1 || strncasecmp(extension, ".tif", 4) == 0 ||
                     strcasecmp(extension, ".pdf") == 0;
    return unit == SPLIT_BY_PAGE || (unit == SPLIT_BY_FILE && !has_pages);
}

/* `split` is the one that the record is to name. */
static ocrprep_status leave_out_page(leak_guard *guard, const guarded_page *page, const char *split,
                                     ocrprep_error *error)
{
    guard->pages++;
    json_object_del(page->notes, PAGE_IMAGE_NOTE);
    for (size_t i = 0; i < page->record->regions.count; i++) {
        ocrprep_region *region = &page->record->regions.items[i];
        if (!region->skipped && !region->crop)
            TRY(text_replace(&region->skipped, REASON, error));
    }
    if (page->notes && json_object_set_new(page->notes, LEFT_OUT_NOTE, json_true()))
        return FAIL_MEMORY(error);
    TRY(text_replace(&page->record->split, split, error));
    return page_warn(page->record, error, "left out: another split has the same page, or a copy of its document");
}

ocrprep_status leak_guard_apply(leak_guard *guard, const guarded_page *page, buffer *journal, ocrprep_error *error)
{
    if (!is_guarded(guard, page))
        return OCRPREP_OK;
    const char *owners[PAGE_KEYS] = {NULL};
    uint64_t keys[PAGE_KEYS];
    find_page_keys(guard, page, keys);
    for (int i = 0; i < PAGE_KEYS; i++)
        TRY(judge(guard, page, keys[i], &owners[i], journal, error));
    const char *of_document = owners[1] ? owners[1] : owners[2], *page_leaks = of_document ? of_document : owners[0];
    for (size_t i = 0; i < page->record->regions.count; i++) {
        ocrprep_region *region = &page->record->regions.items[i];
        const char *leaks = page_leaks;
        if (!region_is_sample(region))
            continue;
        TRY(judge(guard, page, crop_key(guard, page, i), &leaks, journal, error));
        guard->crops += leaks && !page_leaks;
        TRY(region_leave_out(guard->pass, region, leaks ? REASON : NULL, error));
    }
    const char *image = json_text_at(page->notes, PAGE_IMAGE_NOTE);
    if (image)
        TRY(page_file_hide(guard->pass->page_files, image, page_leaks != NULL, error));
    bool follows =
        stands_alone(guard, page->record) || (of_document && guard->pass->settings->dataset.split_by == SPLIT_BY_FILE);
    return page_leaks ? leave_out_page(guard, page, follows ? page_leaks : split_names[split_of(page->record)], error)
                      : OCRPREP_OK;
}

ocrprep_status leak_guard_report(const leak_guard *guard, ocrprep_error *error)
{
    text_list *messages = guard->pass->messages;
    if (guard->pages > 0)
        TRY(text_list_printf(messages, error,
                             "%zu page%s left out: another split has the same page, or a copy of its document",
                             guard->pages, guard->pages == 1 ? "" : "s"));
    if (guard->crops > 0)
        TRY(text_list_printf(messages, error, "%zu crop%s left out: another split has the same pixels", guard->crops,
                             guard->crops == 1 ? "" : "s"));
    if (guard->left_in > 0)
        TRY(text_list_add(messages,
                          "an earlier release put identical pages or crops in two splits, and they stay there "
                          "('ocrprep check' lists them; --overwrite makes the set without them)",
                          error));
    return OCRPREP_OK;
}
