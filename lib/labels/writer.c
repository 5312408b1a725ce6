#include "labels/writer.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "core/utf8.h"
#include "labels/fields/origin.h"
#include "labels/folders/origin_file.h"
#include "labels/images/image_name.h"
#include "labels/losses.h"

struct label_writer {
    const label_format *format;
    label_output output;
    label_draft draft;
    bool begun;
    uint64_t source_of_all, source_of_page;
    /* Where there is no sink: the file that is being written, its name (NULL for the user's own), and its source. */
    partial_file file;
    char *name;
    uint64_t source;
    buffer origin_tags;   /* of the texts in that file, if its format has an origin file */
    bool needs_origins;   /* some would be read with another origin */
    json_t *names;        /* of files or images so far, as keys */
    key_map last_numbers; /* that were put after each stem */
    key_map sources;      /* of the pages' files so far */
};

ocrprep_status label_writer_new(const char *format, const ocrprep_settings *settings, label_output output,
                                label_writer **writer, ocrprep_error *error)
{
    *writer = NULL;
    label_writer made = {.output = output};
    made.draft = (label_draft){.settings = settings, .crop_folder = output.crop_folder};
    TRY(label_format_find(format, &made.format, error));
    made.names = json_object();
    *writer = made.names ? malloc(sizeof made) : NULL;
    if (!*writer) {
        json_decref(made.names);
        return FAIL_MEMORY(error);
    }
    **writer = made;
    return OCRPREP_OK;
}

void label_writer_free(label_writer *writer)
{
    if (!writer)
        return;
    partial_free(&writer->file);
    buffer_free(&writer->draft.out);
    buffer_free(&writer->draft.held);
    buffer_free(&writer->draft.scratch);
    buffer_free(&writer->origin_tags);
    text_list_free(&writer->draft.types);
    json_decref(writer->names);
    key_map_free(&writer->sources);
    key_map_free(&writer->last_numbers);
    free(writer->name);
    free(writer);
}

void label_writer_set_sources(label_writer *writer, uint64_t of_all, uint64_t of_page)
{
    writer->source_of_all = of_all;
    writer->source_of_page = of_page;
}

static bool writes_file_per_page(const label_writer *writer)
{
    return !writer->output.sink && !writer->output.to_named_file && !writer->format->file_name;
}

static ocrprep_status flush(label_writer *writer, ocrprep_error *error)
{
    label_draft *draft = &writer->draft;
    if (draft->failed || draft->out.failed || draft->held.failed || draft->scratch.failed)
        return FAIL_MEMORY(error);
    if (writer->output.sink && draft->out.size)
        TRY(writer->output.sink(writer->output.context, draft->out.data, draft->out.size, error));
    else if (draft->out.size)
        TRY(partial_append(&writer->file, draft->out.data, draft->out.size, error));
    buffer_truncate(&draft->out, 0);
    return OCRPREP_OK;
}

static ocrprep_status open_file(label_writer *writer, const char *name, uint64_t source, ocrprep_error *error)
{
    writer->source = source;
    TRY(text_replace(&writer->name, name, error));
    partial_free(&writer->file);
    return store_begin(writer->output.store, name, source, &writer->file, error);
}

static ocrprep_status close_file(label_writer *writer, ocrprep_error *error)
{
    TRY(flush(writer, error));
    if (writer->output.sink)
        return OCRPREP_OK;
    return store_end(writer->output.store, writer->name, writer->source, &writer->file, error);
}

static ocrprep_status begin_file(label_writer *writer, const char *name, uint64_t source, ocrprep_error *error)
{
    if (!writer->output.sink)
        TRY(open_file(writer, name, source, error));
    writer->begun = true;
    writer->draft.pages = writer->draft.regions = 0;
    if (writer->format->begin)
        writer->format->begin(&writer->draft);
    return OCRPREP_OK;
}

static ocrprep_status begin_only_file(label_writer *writer, ocrprep_error *error)
{
    return begin_file(writer, writer->output.to_named_file ? NULL : writer->format->file_name, writer->source_of_all,
                      error);
}

static bool writes_origin_file(const label_writer *writer)
{
    return writer->format->has_origin_file && !writer->output.sink && !writer->output.to_named_file;
}

/* Follows the file that has just been closed. One that an earlier run left is renewed even if it is not needed. */
static ocrprep_status write_origin_file(label_writer *writer, ocrprep_error *error)
{
    char *name = origin_file_path(writer->name);
    ocrprep_status status = name ? buffer_status(&writer->origin_tags, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_OK &&
        (writer->needs_origins || folder_holds(store_folder(writer->output.store), name, NULL))) {
        buffer_add_text(&writer->draft.out, buffer_text(&writer->origin_tags));
        status = json_object_set_new_nocheck(writer->names, name, json_null())
                     ? FAIL_MEMORY(error)
                     : open_file(writer, name, writer->source, error);
        if (status == OCRPREP_OK)
            status = close_file(writer, error);
    }
    free(name);
    buffer_truncate(&writer->origin_tags, 0);
    writer->needs_origins = false;
    return status;
}

static ocrprep_status end_file(label_writer *writer, ocrprep_error *error)
{
    writer->begun = false;
    if (writer->format->end)
        writer->format->end(&writer->draft);
    TRY(close_file(writer, error));
    return writes_origin_file(writer) ? write_origin_file(writer, error) : OCRPREP_OK;
}

static void add_stem(buffer *name, const char *prefix, const char *image, int page)
{
    const char *stem = path_name(image);
    buffer_printf(name, "%s%.*s", prefix ? prefix : "", (int)(path_extension(stem) - stem), stem);
    if (page > 1)
        buffer_printf(name, "_p%d", page);
}

/* The number that an earlier run put after this stem in the name of the source's file; 1 if it put none. */
static json_int_t earlier_copy(const label_writer *writer, uint64_t source, const buffer *stem)
{
    const char *name = writer->output.adds_to_folder ? store_name_of_source(writer->output.store, source) : NULL;
    if (!name || strncmp(name, buffer_text(stem), stem->size) != 0 || name[stem->size] != '-')
        return 1;
    char *end;
    long copy = strtol(name + stem->size + 1, &end, 10);
    return copy > 1 && copy < INT32_MAX && *end == '.' ? copy : 1;
}

/* The image's stem between `prefix` and `ending`, with the page's number and, if that name is taken, one more. */
static ocrprep_status claim_name(label_writer *writer, const char *prefix, const char *image, int page, uint64_t source,
                                 const char *ending, buffer *name, ocrprep_error *error)
{
    add_stem(name, prefix, image, page);
    TRY(buffer_status(name, error));
    size_t stem_end = name->size;
    /* Numbering goes on from the stem's last number, so that none is tried twice. */
    uint64_t stem = hash_bytes(buffer_text(name), name->size, hash_bytes(ending, strlen(ending), 0));
    for (json_int_t copy = earlier_copy(writer, source, name);;) {
        if (copy > 1)
            buffer_printf(name, "-%lld", (long long)copy);
        buffer_add(name, ending, strcspn(ending, " "));
        TRY(buffer_status(name, error));
        bool is_taken = writer->output.adds_to_folder && store_is_taken(writer->output.store, name->data, source);
        if (!is_taken && !json_object_get(writer->names, name->data)) {
            writer->draft.lost[FACT_SAME_NAME] += copy > 1;
            return json_object_set_new_nocheck(writer->names, name->data, json_null()) ? FAIL_MEMORY(error)
                                                                                       : OCRPREP_OK;
        }
        copy = (json_int_t)MAX(key_map_get(&writer->last_numbers, stem), 1) + 1;
        TRY(key_map_put(&writer->last_numbers, stem, (uint64_t)copy, error));
        buffer_truncate(name, stem_end);
    }
}

static unsigned format_holds(const label_writer *writer)
{
    const label_format *format = writer->format;
    return format->holds | (writes_origin_file(writer) ? HOLDS(ORIGIN) : 0) |
           (format->also_holds ? format->also_holds(writer->draft.settings) : 0);
}

static ocrprep_status start_page(label_writer *writer, const ocrprep_page *page, const char *image,
                                 ocrprep_error *error)
{
    const label_format *format = writer->format;
    if (writer->begun && label_format_needs_folder(format->name))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s holds one page to a file: give -o DIR to write several",
                    format->name);
    if (!writes_file_per_page(writer))
        return writer->begun ? OCRPREP_OK : begin_only_file(writer, error);
    uint64_t source = writer->source_of_page;
    if (!source)
        TRY(store_source(writer->output.store, page->source, &source, error));
    TRY(key_map_put(&writer->sources, source, true, error));
    buffer name = {0};
    ocrprep_status status =
        claim_name(writer, format->file_prefix, image, page->number, source, format->extensions, &name, error);
    if (status == OCRPREP_OK)
        status = begin_file(writer, name.data, source, error);
    buffer_free(&name);
    return status;
}

/* A score that is written beside a text makes it read as a guess, so a person's text then needs its tag too. */
static void note_origins(label_writer *writer, const ocrprep_page *page)
{
    unsigned holds = format_holds(writer);
    for (size_t i = 0; i < page->regions.count && (holds & HOLDS(TEXT)); i++) {
        const ocrprep_region *region = &page->regions.items[i];
        origin_tag tag;
        if (!origin_tag_of(region, &tag))
            continue;
        buffer_printf(&writer->origin_tags, "%s\n", tag.text);
        writer->needs_origins |=
            strcmp(region_origin(region), ORIGIN_LABELS) != 0 || ((holds & HOLDS(SCORE)) && !isnan(region->score));
    }
}

static ocrprep_status write_page(label_writer *writer, const ocrprep_page *page, const char *image,
                                 ocrprep_error *error)
{
    TRY(start_page(writer, page, image, error));
    writer->format->write(&writer->draft, page, image);
    if (writer->draft.source_errno) {
        errno = writer->draft.source_errno;
        return FAIL_ERRNO(error, "cannot read %s", page->source);
    }
    if (writes_origin_file(writer))
        note_origins(writer, page);
    writer->draft.pages++;
    writer->draft.regions += page->regions.count;
    return writes_file_per_page(writer) ? end_file(writer, error) : flush(writer, error);
}

/* Where names are the keys of one object, a second page of the same name would replace the first. */
static ocrprep_status write_named_page(label_writer *writer, const ocrprep_page *page, const char *image,
                                       ocrprep_error *error)
{
    if (writer->format->naming != NAMED_BY_NAME || !writer->format->file_name)
        return write_page(writer, page, image, error);
    buffer name = {0};
    buffer_add(&name, image, path_name(image) - image);
    ocrprep_status status = claim_name(writer, NULL, image, page->number, 0, path_extension(image), &name, error);
    if (status == OCRPREP_OK)
        status = write_page(writer, page, name.data, error);
    buffer_free(&name);
    return status;
}

ocrprep_status label_writer_add(label_writer *writer, const ocrprep_page *page, const char *image, ocrprep_error *error)
{
    const label_format *format = writer->format;
    const char *source = page->source ? page->source : "";
    if (page->error && !(format->holds & HOLDS(SKIPPED)))
        return OCRPREP_OK;
    if (format->needs_size && (page->width <= 0 || page->height <= 0))
        return FAIL(error, OCRPREP_UNSUPPORTED, "%s needs the page's size, which only its image can give",
                    format->name);

    ocrprep_page kept = *page;
    kept.regions.items = alloc_array(page->regions.count, sizeof *kept.regions.items);
    char *name = image ? strdup(image)
                       : image_name_for(source, writer->output.folder, format->naming,
                                        writer->draft.settings->labels.image_paths);
    ocrprep_status status = kept.regions.items && name ? OCRPREP_OK : FAIL_MEMORY(error);
    if (status == OCRPREP_OK) {
        losses_keep_regions(&writer->draft, format_holds(writer), page, &kept);
        writer->draft.failed |= format->groups_blocks && !sort_by_block(&kept);
        if (kept.regions.count || !losses_count(&writer->draft, format_holds(writer), HOLDS(EMPTY_PAGE))) {
            losses_count(&writer->draft, format_holds(writer),
                         (page->number > 1 ? HOLDS(PAGE_NUMBER) : 0) | (utf8_fault(name) ? HOLDS(NAME) : 0));
            status = write_named_page(writer, &kept, name, error);
        }
    }
    free(kept.regions.items);
    free(name);
    return status;
}

static ocrprep_status write_types(label_writer *writer, ocrprep_error *error)
{
    label_draft *draft = &writer->draft;
    TRY(open_file(writer, writer->format->types_file, writer->source_of_all, error));
    draft_type_number(draft, NULL);
    for (size_t i = 0; i < draft->types.count; i++)
        buffer_printf(&draft->out, "%s\n", draft_plain_text(draft, draft->types.items[i], "\r\n"));
    return close_file(writer, error);
}

bool label_writer_could_name(const label_writer *writer, const char *name)
{
    return label_format_has_extension(writer->format, name);
}

static ocrprep_status check_name(label_writer *writer, const char *name, uint64_t source, ocrprep_error *error)
{
    ocrprep_store *store = writer->output.store;
    return writer->output.adds_to_folder ? store_check_foreign(store, name, error)
                                         : store_check(store, name, source, error);
}

ocrprep_status label_writer_check(label_writer *writer, const char *image, int page, ocrprep_error *error)
{
    const label_format *format = writer->format;
    if (!image)
        return format->types_file ? check_name(writer, format->types_file, writer->source_of_all, error) : OCRPREP_OK;
    buffer name = {0};
    add_stem(&name, format->file_prefix, image, page);
    buffer_add(&name, format->extensions, strcspn(format->extensions, " "));
    ocrprep_status status =
        name.failed ? FAIL_MEMORY(error) : check_name(writer, name.data, writer->source_of_page, error);
    buffer_free(&name);
    return status;
}

/* An earlier run's file for a page that has now been written under another name, since its image was renamed. */
static bool is_superseded(void *context, const recorded_file *file)
{
    const label_writer *writer = context;
    return key_map_get(&writer->sources, file->source) && !json_object_get(writer->names, file->name);
}

ocrprep_status label_writer_finish(label_writer *writer, text_list *losses, ocrprep_error *error)
{
    const label_format *format = writer->format;
    if (!writer->begun && format->file_name)
        TRY(begin_only_file(writer, error));
    if (writer->begun)
        TRY(end_file(writer, error));
    if (format->types_file && !writer->output.sink)
        TRY(write_types(writer, error));
    if (writer->output.adds_to_folder)
        TRY(store_remove(writer->output.store, is_superseded, writer, error));
    bool reports = losses && (!format->is_listing || writer->output.converts);
    return reports ? losses_report(&writer->draft, format->name, losses, error) : OCRPREP_OK;
}
