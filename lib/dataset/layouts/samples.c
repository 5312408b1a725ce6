#include "dataset/layouts/samples.h"

#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "dataset/layouts/label_order.h"
#include "dataset/page/crop_files.h"
#include "dataset/splits/splits.h"
#include "labels/label_file.h"
#include "labels/syntax/json.h"
#include "store/journal.h"

static bool is_set_apart(const char *crop)
{
    return strncmp(crop, UNLABELLED_FOLDER, strlen(UNLABELLED_FOLDER)) == 0;
}

bool region_has_text(const ocrprep_region *region)
{
    return region->text && *skip_space(region->text);
}

bool origin_is_accepted(const dataset_settings *settings, const char *origin, bool is_requested)
{
    if (origin_is_named(settings, origin))
        return true;
    bool is_whole_list = origin_is_named(settings, ORIGIN_LABELS) || origin_is_named(settings, ORIGIN_PDF);
    return !is_whole_list && (is_requested || !origin_is_guess(origin));
}

bool region_has_label(const dataset_settings *settings, const ocrprep_region *region)
{
    return region_has_text(region) && !region->doubt &&
           origin_is_accepted(settings, region_origin(region), region->text_is_requested);
}

bool region_is_set_apart(const ocrprep_region *region)
{
    return region->crop && is_set_apart(region->crop);
}

bool region_is_sample(const ocrprep_region *region)
{
    return region->crop && !region->skipped && !region_is_set_apart(region);
}

void region_forget_crops(ocrprep_region *region)
{
    text_replace(&region->crop, NULL, NULL);
    while (region->copies.count > 0)
        free(region->copies.items[--region->copies.count].crop);
}

/* Leaves the files of the crops that are set apart. */
static void move_to_pack(page_output *output, buffer *pack)
{
    size_t left = 0;
    for (size_t i = 0; i < output->files.count; i++) {
        page_file *file = &output->files.items[i];
        if (is_set_apart(file->path)) {
            output->files.items[left++] = *file;
            continue;
        }
        buffer_printf(pack, "%zu %s\n", file->bytes.size, file->path);
        buffer_add(pack, file->bytes.data, file->bytes.size);
        buffer_free(&file->bytes);
        free(file->path);
    }
    output->files.count = left;
}

ocrprep_status samples_pack(page_output *output, ocrprep_error *error)
{
    TRY(crop_files_add(output, error));
    buffer pack = {0}, *bytes;
    move_to_pack(output, &pack);
    if (!pack.data)
        return buffer_status(&pack, error);
    char *path = text_format(JOURNAL_FOLDER "/crops/%s-p%d.pack", output->name, output->page->number);
    ocrprep_status status = path ? page_output_note(output, PACK_NOTE, json_string(path), error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK)
        status = page_output_add(output, path, &bytes, error);
    if (status == OCRPREP_OK)
        *bytes = pack;
    else
        buffer_free(&pack);
    free(path);
    return status;
}

typedef struct pack_reader {
    char *path; /* NULL if the page has no pack */
    buffer bytes;
    size_t at;
} pack_reader;

/* Samples come in the pack's order, but duplicates are left out. */
static ocrprep_status unpack(pack_reader *pack, sample *item, ocrprep_error *error)
{
    size_t length = strlen(*item->crop);
    while (pack->at < pack->bytes.size) {
        char *name;
        item->size = strtoull(pack->bytes.data + pack->at, &name, 10);
        const char *line_end = strchr(name, '\n');
        if (*name++ != ' ' || !line_end)
            break;
        item->bytes = line_end + 1;
        pack->at = (size_t)(item->bytes - pack->bytes.data);
        if (item->size > pack->bytes.size - pack->at)
            break;
        pack->at += item->size;
        if ((size_t)(line_end - name) == length && memcmp(name, *item->crop, length) == 0)
            return OCRPREP_OK;
    }
    return FAIL(error, OCRPREP_BAD_DATA, "%s is damaged (remove it, and run again with --resume)", pack->path);
}

static ocrprep_status open_pack(const index_files *pass, const char *name, pack_reader *pack, ocrprep_error *error)
{
    if (!name_is_inside(name))
        return FAIL(error, OCRPREP_BAD_DATA, "a journal is damaged: it names a file outside its folder");
    if (!folder_holds(pass->folder, name, NULL))
        return FAIL(error, OCRPREP_BAD_DATA, "%s/%s is missing (run again with --resume)", pass->folder, name);
    if (!(pack->path = path_join(pass->folder, name)))
        return FAIL_MEMORY(error);
    ocrprep_status status = file_read(pack->path, SIZE_MAX / 2, &pack->bytes, error);
    if (status != OCRPREP_OK)
        error_prefix(error, "%s", pack->path);
    return status;
}

static ocrprep_status visit_regions(index_files *pass, ocrprep_page *page, pack_reader *pack, label_order *order,
                                    sample_visitor *visit, void *state, ocrprep_error *error)
{
    for (size_t i = 0; i < page->regions.count; i++) {
        ocrprep_region *region = &page->regions.items[i];
        size_t count = region_is_sample(region) ? 1 + region->copies.count : 0;
        for (size_t k = 0; k < count; k++) {
            sample item = {page, region, split_of(page), k == 0 ? &region->crop : &region->copies.items[k - 1].crop,
                           region_has_text(region) ? region->text : NULL};
            if (!*item.crop)
                continue;
            TRY(label_to_layout(order, &item.text, error));
            if (pack->path)
                TRY(unpack(pack, &item, error));
            TRY(visit(state, pass, &item, error));
        }
    }
    return OCRPREP_OK;
}

ocrprep_status samples_visit(index_files *pass, ocrprep_page *page, const json_t *notes, sample_visitor *visit,
                             void *state, ocrprep_error *error)
{
    pack_reader pack = {0};
    label_order order = label_order_of(pass->layout, page);
    const char *name = json_text_at(notes, PACK_NOTE);
    ocrprep_status status = name ? open_pack(pass, name, &pack, error) : OCRPREP_OK;
    if (status == OCRPREP_OK)
        status = visit_regions(pass, page, &pack, &order, visit, state, error);
    buffer_free(&order.text);
    free(pack.path);
    buffer_free(&pack.bytes);
    return status;
}

void sample_add_origin(buffer *out, const sample *item)
{
    buffer_add_text(out, "\"source\": ");
    json_add_string(out, item->page->source);
    buffer_printf(out, ", \"page\": %d", item->page->number);
}

void text_add_plain(buffer *out, const char *text, const char *forbidden)
{
    for (; *text; text++)
        if (text[0] != '\r' || text[1] != '\n')
            buffer_add_char(out, strchr(forbidden, *text) ? ' ' : *text);
}
