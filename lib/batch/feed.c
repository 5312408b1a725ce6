#include "batch/feed.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/hash.h"
#include "core/memory.h"
#include "labels/record.h"

typedef struct name_use {
    uint64_t identity;
    int64_t count;
} name_use;

static void read_stream(input *source, const ocrprep_settings *settings)
{
    size_t limit = (size_t)settings->input.max_file_bytes;
    source->in_memory = true;
    if (source->file.kind == FOUND_STANDARD_INPUT)
        file_read_descriptor(STDIN_FILENO, limit, &source->content, &source->failure);
    else
        file_read(source->file.path, limit, &source->content, &source->failure);
    if (source->failure.status == OCRPREP_TOO_LARGE)
        error_set(&source->failure, OCRPREP_TOO_LARGE,
                  "the input is longer than the limit of %zu bytes (raise it with --max-file-bytes)", limit);
}

/* A pipe's path, such as /dev/fd/63, says nothing of what comes through it. */
static bool is_pipe(const found_file *file)
{
    struct stat facts;
    return file->kind == FOUND_STANDARD_INPUT ||
           (file->kind == FOUND_NAMED && stat(file->path, &facts) == 0 && S_ISFIFO(facts.st_mode));
}

static const char *reason_to_pass_over(found_kind kind)
{
    switch (kind) {
    case FOUND_LOOP:
        return "it leads back to a folder that it lies in";
    case FOUND_RESULTS:
        return "it is an output folder of ocrprep (name it as an input to read it)";
    case FOUND_DRAWINGS:
        return "its files are all named as --draw names them (name it as an input to read it)";
    default:
        return NULL;
    }
}

static ocrprep_status next_file(feed *inputs, input **source, ocrprep_error *error)
{
    found_file file;
    TRY(walk_next(inputs->files, &file, error));
    input *made = *source = input_new(file);
    if (!made)
        return FAIL_MEMORY(error);
    const char *reason = reason_to_pass_over(file.kind);
    made->passed_over = reason || file.kind == FOUND_SPECIAL;
    if (reason)
        TRY(input_remark(made, error, "passed over: %s", reason));
    if (file.kind == FOUND_UNREADABLE)
        error_set(&made->failure, OCRPREP_IO, "cannot read the folder: %s", strerror(file.cause));
    if (!is_pipe(&file))
        return source_name_of_path(file.path, &made->name, error);
    read_stream(made, inputs->settings);
    made->name = source_name_of_content(buffer_text(&made->content), made->content.size);
    return OCRPREP_OK;
}

/* The stamp starts from the labels, so that --resume does a page again when they change. */
static ocrprep_status take_labels(input *made, label_item *item, ocrprep_error *error)
{
    made->labels = item;
    TRY(text_replace(&made->file.path, item->page->source ? item->page->source : "", error));
    if (item->page->error || item->missing)
        error_set(&made->failure, OCRPREP_BAD_DATA, "%s", item->page->error ? item->page->error : item->missing);
    made->content = item->embedded;
    made->in_memory = made->content.size > 0;
    item->embedded = (buffer){0};

    buffer record = {0};
    record_write(&record, item->page);
    made->id.stamp = hash_bytes(record.data, record.size, 0);
    ocrprep_status status = buffer_status(&record, error);
    buffer_free(&record);
    return status == OCRPREP_OK ? source_name_of_path(made->file.path, &made->name, error) : status;
}

/* An image that `review` wrote is named after the page that it shows, so a later correction replaces an earlier one. */
static ocrprep_status trace_origin(feed *inputs, input *made, ocrprep_error *error)
{
    ocrprep_page *page = made->labels->page, *origin;
    TRY(origins_find(&inputs->reviewed, made->file.path, &origin, error));
    if (!origin && !page->document && made->failure.status == OCRPREP_OK && looks_reviewed(made->file.path))
        return page_warn(page, error, "no " ORIGINS_FILE " beside it says which document it is a page of");
    if (!origin)
        return OCRPREP_OK;
    ocrprep_status status = origin_name(origin, &made->name, error);
    if (status == OCRPREP_OK)
        status = text_replace(&page->document, origin->source, error);
    ocrprep_page_free(origin);
    return status;
}

static ocrprep_status share_document(feed *inputs, input *made, ocrprep_error *error)
{
    if (made->in_memory)
        return OCRPREP_OK;
    if (!inputs->latest || strcmp(inputs->latest->path, made->file.path) != 0) {
        shared_document_release(inputs->latest);
        if (!(inputs->latest = shared_document_new(made->file.path)))
            return FAIL_MEMORY(error);
    }
    made->shared = inputs->latest;
    made->shared->users++;
    return OCRPREP_OK;
}

static ocrprep_status next_labelled(feed *inputs, input **source, ocrprep_error *error)
{
    label_item *item;
    TRY(label_reader_next(inputs->labels, &item, error));
    *source = input_new((found_file){NULL, FOUND_NAMED});
    if (!*source) {
        label_item_free(item);
        return FAIL_MEMORY(error);
    }
    TRY(take_labels(*source, item, error));
    TRY(trace_origin(inputs, *source, error));
    return share_document(inputs, *source, error);
}

/* The caller frees *source, also after a failure. */
static ocrprep_status read_next(feed *inputs, input **source, ocrprep_error *error)
{
    return inputs->labels ? next_labelled(inputs, source, error) : next_file(inputs, source, error);
}

ocrprep_status feed_peek(feed *inputs, size_t index, const input **source, ocrprep_error *error)
{
    while (inputs->held.count <= index) {
        input *made = NULL;
        ocrprep_status status = read_next(inputs, &made, error);
        held_input *slot = status == OCRPREP_OK ? LIST_ADD(&inputs->held) : NULL;
        if (!slot) {
            input_free(made);
            return status == OCRPREP_OK ? FAIL_MEMORY(error) : status;
        }
        slot->source = made;
    }
    *source = inputs->held.items[index].source;
    return OCRPREP_OK;
}

static ocrprep_status take_next(feed *inputs, input **source, ocrprep_error *error)
{
    if (inputs->held_taken == inputs->held.count)
        return read_next(inputs, source, error);
    *source = inputs->held.items[inputs->held_taken++].source;
    return OCRPREP_OK;
}

/* Gives the input its key. A file that comes again is passed over. Further labels for one page, and a name that two
 * paths share by chance, get a number after the name. */
static ocrprep_status claim_name(feed *inputs, input *source, ocrprep_error *error)
{
    char *name = source->name.text;
    size_t length = strlen(name);
    uint64_t page = source->labels ? (uint64_t)source->labels->page->number : 0;
    uint64_t key = source->id.key = hash_bytes(name, length, page);
    if (!inputs->names.folder || source->passed_over)
        return OCRPREP_OK;
    name_use use;
    TRY(disk_table_get(&inputs->names, key, &use, error));
    if (use.count > 0 && use.identity == source->name.identity && !source->labels) {
        source->passed_over = true;
        return input_remark(source, error, "passed over: it is among the inputs more than once");
    }
    if (use.count++ == 0) {
        use.identity = source->name.identity;
    } else {
        snprintf(name + length, sizeof source->name.text - length, "-%d", (int)use.count);
        source->id.key = hash_bytes(name, strlen(name), page);
    }
    return disk_table_put(&inputs->names, key, &use, error);
}

ocrprep_status feed_next(feed *inputs, input **source, ocrprep_error *error)
{
    shard own = run_shard(&inputs->settings->run);
    for (;;) {
        input *made = NULL;
        ocrprep_status status = take_next(inputs, &made, error);
        if (status == OCRPREP_OK) {
            made->place = inputs->place++;
            /* By name and not by place, so that an input stays with its shard when others are added. */
            uint64_t hash = hash_bytes(made->name.text, strlen(made->name.text), 0);
            inputs->list_hash = hash_bytes(&hash, sizeof hash, inputs->list_hash);
            bool is_own = own.count == 0 || hash % (uint64_t)own.count == (uint64_t)own.number - 1;
            if (is_own && (status = claim_name(inputs, made, error)) == OCRPREP_OK) {
                *source = made;
                return OCRPREP_OK;
            }
        }
        input_free(made);
        TRY(status);
    }
}

static ocrprep_status fail_on_missing(const char *path, ocrprep_error *error)
{
    ocrprep_status status = fail_to_open(path, error);
    error_prefix(error, "%s", path);
    return status;
}

static ocrprep_status offer_images(feed *inputs, ocrprep_error *error)
{
    TRY(walk_new(inputs->operands, inputs->settings, &inputs->files, error));
    found_file file;
    ocrprep_status status;
    while ((status = walk_next(inputs->files, &file, error)) == OCRPREP_OK) {
        if (file.kind == FOUND_STANDARD_INPUT)
            status = FAIL(error, OCRPREP_BAD_ARGUMENT, "labels name their images, so none can be standard input");
        else if (file.kind == FOUND_NAMED && access(file.path, F_OK) != 0)
            status = fail_on_missing(file.path, error);
        else if (file.kind == FOUND_NAMED || file.kind == FOUND_IN_FOLDER)
            status = label_reader_offer(inputs->labels, file.path, error);
        free(file.path);
        TRY(status);
    }
    return status == OCRPREP_END ? OCRPREP_OK : status;
}

/* Without labels every image is a page, and earlier crops would be too. */
static ocrprep_status walk_pages(const feed *inputs, walk **files, ocrprep_error *error)
{
    TRY(walk_new(inputs->operands, inputs->settings, files, error));
    walk_avoid_results(*files);
    return OCRPREP_OK;
}

ocrprep_status feed_prepare(feed *inputs, ocrprep_error *error)
{
    TRY(walk_check(inputs->operands, inputs->settings, error));
    if (!inputs->settings->run.labels)
        return walk_pages(inputs, &inputs->files, error);
    TRY(label_reader_new(inputs->settings->run.labels, inputs->settings, &inputs->labels, error));
    TRY(offer_images(inputs, error));
    const input *first;
    ocrprep_status status = feed_peek(inputs, 0, &first, error);
    if (status == OCRPREP_END)
        return FAIL(error, OCRPREP_BAD_DATA, "%s holds no labels", inputs->settings->run.labels);
    return status;
}

void feed_start(feed *inputs, const char *scratch)
{
    inputs->names = (disk_table){scratch, sizeof(name_use)};
}

static int64_t count_labelled(const ocrprep_settings *settings)
{
    enum { MOST_BYTES_TO_READ_TWICE = 64 << 20 };
    struct stat facts;
    label_reader *reader;
    ocrprep_error ignored;
    if (stat(settings->run.labels, &facts) != 0 || facts.st_size > MOST_BYTES_TO_READ_TWICE ||
        label_reader_new(settings->run.labels, settings, &reader, &ignored) != OCRPREP_OK)
        return 0;
    int64_t count = 0;
    for (label_item *item; label_reader_next(reader, &item, &ignored) == OCRPREP_OK; count++)
        label_item_free(item);
    label_reader_free(reader);
    return count;
}

int64_t feed_count(const feed *inputs)
{
    if (!walk_is_repeatable(inputs->operands, inputs->settings))
        return 0;
    if (inputs->labels)
        return count_labelled(inputs->settings);
    walk *files;
    if (walk_pages(inputs, &files, NULL) != OCRPREP_OK)
        return 0;
    int64_t count = 0;
    for (found_file file; walk_next(files, &file, NULL) == OCRPREP_OK; count++)
        free(file.path);
    walk_free(files);
    return count;
}

void feed_free(feed *inputs)
{
    for (size_t i = inputs->held_taken; i < inputs->held.count; i++)
        input_free(inputs->held.items[i].source);
    free(inputs->held.items);
    shared_document_release(inputs->latest);
    origins_free(&inputs->reviewed);
    walk_free(inputs->files);
    label_reader_free(inputs->labels);
    disk_table_free(&inputs->names);
}
