#include "batch/review.h"

#include <stdlib.h>
#include <string.h>

#include "batch/page_work.h"
#include "batch/review_lines.h"
#include "codecs/encode.h"
#include "core/file.h"
#include "core/image.h"
#include "core/memory.h"
#include "core/os.h"
#include "dataset/folder/run_file.h"
#include "store/content.h"

/* The names and types here are those that the tasks use. */
static const char label_studio_view[] =
    "<View>\n"
    "  <Image name=\"image\" value=\"$ocr\" zoomControl=\"true\"/>\n"
    "  <Rectangle name=\"bbox\" toName=\"image\" canRotate=\"true\"/>\n"
    "  <Polygon name=\"poly\" toName=\"image\"/>\n"
    "  <Labels name=\"label\" toName=\"image\"><Label value=\"Text\"/></Labels>\n"
    "  <TextArea name=\"transcription\" toName=\"image\" perRegion=\"true\" editable=\"true\" maxSubmissions=\"1\"\n"
    "            displayMode=\"region-list\"/>\n"
    "</View>\n";

typedef struct review {
    ocrprep_batch *batch;
    ocrprep_review_options options;
    const char *folder;
    ocrprep_store *store;
    picked_pages picked;
    buffer origin_lines;
} review;

static ocrprep_status check_options(const review *job, ocrprep_error *error)
{
    const ocrprep_review_options *options = &job->options;
    if (options->pages == 0 || !options->format || !job->folder)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "a review needs a number of pages, a format and an output folder");
    if (strcmp(options->format, REVIEW_OF_LINES) == 0)
        return OCRPREP_OK;
    text_list names = {0};
    ocrprep_status status = folder_list(job->folder, &names, error);
    size_t entries = names.count;
    text_list_free(&names);
    TRY(status);
    if (entries > 0)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s is not empty, and may hold corrections: choose a new folder",
                    job->folder);
    return label_format_check(options->format, error);
}

/* The pages have to be drawn as they were for the run whose boxes they get. */
static ocrprep_status adopt_settings(ocrprep_settings *settings, const char *folder, ocrprep_error *error)
{
    static const char *const names[] = {"dpi", "background"};
    ocrprep_settings *recorded;
    TRY(run_file_load(folder, &recorded, error));
    ocrprep_status status = OCRPREP_OK;
    for (size_t i = 0; i < COUNT_OF(names) && status == OCRPREP_OK; i++)
        if (ocrprep_settings_get(recorded, names[i]))
            status =
                settings_set(settings, NULL, names[i], ocrprep_settings_get(recorded, names[i]), RANK_PIPELINE, error);
    ocrprep_settings_free(recorded);
    return status;
}

static ocrprep_status pick_pages(review *job, const char *results, ocrprep_error *error)
{
    ocrprep_batch *batch = job->batch;
    int format;
    TRY(output_folder_format(results, &format, error));
    if (format > 0)
        TRY(adopt_settings(batch->given, results, error));
    label_reader *reader = NULL;
    ocrprep_status status = label_reader_new(results, batch->given, &reader, error);
    for (size_t i = 0; i < batch->operands.count && status == OCRPREP_OK; i++)
        status = label_reader_offer_all(reader, batch->operands.items[i], error);
    if (status == OCRPREP_OK)
        status = review_pick(batch, reader, &job->options, &job->picked, error);
    label_reader_free(reader);
    return status;
}

static ocrprep_status encode_page(const ocrprep_settings *settings, label_item *item, buffer *png, ocrprep_error *error)
{
    if (item->missing)
        return FAIL(error, OCRPREP_IO, "%s", item->missing);
    input source = {{item->page->source}, .content = item->embedded, .in_memory = item->embedded.size > 0};
    TRY(input_open(&source, settings, error));
    ocrprep_image *image = NULL;
    page_facts facts;
    ocrprep_status status = document_read(source.document, item->page->number, &image, &facts, error);
    ocrprep_document_free(source.document);
    if (status == OCRPREP_OK)
        status = label_settle(item, settings, &facts, error);
    if (status == OCRPREP_OK)
        status = image_encode(ocrprep_image_view(image), OCRPREP_PNG, 0, png, error);
    ocrprep_image_free(image);
    return status;
}

static ocrprep_status write_image(void *context, size_t index, ocrprep_error *error)
{
    const review *job = context;
    picked_page *page = &job->picked.items[index];
    char name[sizeof page->shown.name.text + sizeof ".png"];
    snprintf(name, sizeof name, "%s.png", page->shown.name.text);
    if (!page->is_page_image && !page->shown.content)
        TRY(content_of_file(page->shown.source, &page->shown.content, error));
    buffer png = {0};
    ocrprep_error failure;
    ocrprep_status status = encode_page(job->batch->given, page->item, &png, &failure) == OCRPREP_OK
                                ? store_write(job->store, name, 0, png.data, png.size, error)
                                : text_replace(&page->item->page->error, failure.message, error);
    buffer_free(&png);
    return status;
}

static ocrprep_status write_images(review *job, ocrprep_error *error)
{
    int jobs = job->batch->given->run.jobs;
    thread_pool *pool;
    TRY(folder_make(job->folder, error));
    TRY(thread_pool_new(jobs > 0 ? jobs : cpu_count(), &pool, error));
    ocrprep_status status = parallel_for(pool, job->picked.count, write_image, job, error);
    thread_pool_free(pool);
    return status;
}

/* To the editor, each page is an image of its own. */
static ocrprep_status write_labels(review *job, label_writer *writer, const picked_page *picked, ocrprep_error *error)
{
    ocrprep_page *page = picked->item->page;
    TRY(report_failure(job->batch, page, page->number > 1, error));
    if (page->error) {
        job->batch->counted.counts[OCRPREP_PAGES_FAILED]++;
        return OCRPREP_OK;
    }
    page_work_forget_crops(page); /* they stay in the run's folder */
    TRY(tally_page(&job->batch->counted, page, NULL, error));
    origin_write(&job->origin_lines, &picked->shown);
    page->number = 1;
    char *name = text_format("%s.png", picked->shown.name.text);
    free(page->source);
    page->source = name ? path_join(job->folder, name) : NULL;
    free(name);
    return page->source ? label_writer_add(writer, page, NULL, error) : FAIL_MEMORY(error);
}

static ocrprep_status write_lists(review *job, label_writer *writer, ocrprep_error *error)
{
    for (size_t i = 0; i < job->picked.count; i++)
        TRY(write_labels(job, writer, &job->picked.items[i], error));
    TRY(buffer_status(&job->origin_lines, error));
    TRY(store_write(job->store, ORIGINS_FILE, 0, job->origin_lines.data, job->origin_lines.size, error));
    if (strcmp(job->options.format, "label-studio") == 0)
        TRY(store_write(job->store, "interface.txt", 0, label_studio_view, sizeof label_studio_view - 1, error));
    TRY(label_writer_finish(writer, &job->batch->messages, error));
    return ocrprep_store_finish(job->store, error);
}

static ocrprep_status run_review(review *job, const char *results, ocrprep_error *error)
{
    TRY(check_options(job, error));
    if (strcmp(job->options.format, REVIEW_OF_LINES) == 0)
        return review_lines(job->batch, results, &job->options, error);
    TRY(pick_pages(job, results, error));
    report_messages(job->batch);
    TRY(store_open(job->folder, STORE_COPIES, &job->store, error));
    TRY(write_images(job, error));
    label_writer *writer;
    TRY(label_writer_new(job->options.format, job->batch->given,
                         (label_output){.folder = job->folder, .store = job->store}, &writer, error));
    ocrprep_status status = write_lists(job, writer, error);
    label_writer_free(writer);
    return status;
}

ocrprep_status ocrprep_batch_review(ocrprep_batch *batch, const char *results, const ocrprep_review_options *options,
                                    ocrprep_error *error)
{
    TRY(batch_use_up(batch, error));
    review job = {batch, .folder = batch->given->output.folder};
    memcpy(&job.options, options, MIN(options->size, sizeof job.options));
    ocrprep_status status = run_review(&job, results, error);
    report_messages(batch);
    ocrprep_store_free(job.store);
    picked_pages_free(&job.picked);
    buffer_free(&job.origin_lines);
    return status;
}
