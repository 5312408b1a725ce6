/* qpdf holds new pictures in memory, and other documents open, until it writes. So a long document is written in parts.
 * At the end those are joined, which reads one picture at a time. */
#include "searchable/pdf_writer.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/memory.h"
#include "store/disk.h"

#define PART_BYTES (24 << 20)
#define PART_DOCUMENTS 64
#define OWN_VERSION "1.5" /* which brought /ActualText in marked content */

typedef struct document_list {
    qpdf_data *items;
    size_t count, capacity;
} document_list;

struct pdf_writer {
    const char *folder;
    char version[16];      /* the highest of any document */
    document_list parts;   /* that are written, and open again */
    pdf_draft draft;       /* the next part; its `pdf` is NULL before its first page */
    document_list sources; /* whose pages the draft has borrowed */
    size_t held;           /* bytes in the draft */
    int last_document;     /* the index of its first page in the draft */
};

ocrprep_status pdf_writer_new(const char *folder, pdf_writer **writer, ocrprep_error *error)
{
    *writer = alloc_array(1, sizeof **writer);
    if (!*writer)
        return FAIL_MEMORY(error);
    **writer = (pdf_writer){folder, OWN_VERSION};
    return OCRPREP_OK;
}

static void close_all(document_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        pdf_close(&list->items[i]);
    free(list->items);
    *list = (document_list){0};
}

static void drop_draft(pdf_writer *writer)
{
    pdf_close(&writer->draft.pdf);
    close_all(&writer->sources);
    writer->draft = (pdf_draft){0};
    writer->held = 0;
}

void pdf_writer_free(pdf_writer *writer)
{
    if (!writer)
        return;
    drop_draft(writer);
    close_all(&writer->parts);
    free(writer);
}

/* The caller closes *descriptor, unless it is -1. */
static ocrprep_status save(const pdf_writer *writer, qpdf_data pdf, int *descriptor, ocrprep_error *error)
{
    *descriptor = -1;
    TRY(disk_scratch(writer->folder, descriptor, error));
    ocrprep_error cause;
    if (pdf_save(pdf, writer->version, *descriptor, &cause) != OCRPREP_OK)
        return FAIL(error, OCRPREP_IO, "cannot write the PDF in %s: %s", writer->folder, cause.message);
    return OCRPREP_OK;
}

static ocrprep_status end_part(pdf_writer *writer, ocrprep_error *error)
{
    int descriptor;
    ocrprep_status status = save(writer, writer->draft.pdf, &descriptor, error);
    drop_draft(writer);
    if (status == OCRPREP_OK) {
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are handles, which are pointers */
        qpdf_data *part = LIST_ADD(&writer->parts);
        status = part ? pdf_open(descriptor, part, error) : FAIL_MEMORY(error);
    }
    if (descriptor >= 0)
        close(descriptor);
    return status;
}

static ocrprep_status make_room(pdf_writer *writer, ocrprep_error *error)
{
    bool is_full = writer->held >= PART_BYTES || writer->sources.count >= PART_DOCUMENTS;
    return is_full ? end_part(writer, error) : OCRPREP_OK;
}

ocrprep_status pdf_writer_add_image(pdf_writer *writer, const pdf_page *page, ocrprep_error *error)
{
    TRY(make_room(writer, error));
    if (!writer->draft.pdf)
        TRY(pdf_open(-1, &writer->draft.pdf, error));
    writer->held += page->picture.bytes.size + page->text.commands.size;
    return pdf_page_append(&writer->draft, page, error);
}

static ocrprep_status borrow_pages(qpdf_data pdf, qpdf_data source, ocrprep_error *error)
{
    for (int i = 0, count = libqpdf.qpdf_get_num_pages(source); i < count; i++) {
        libqpdf.qpdf_add_page(pdf, source, libqpdf.qpdf_get_page_n(source, i), QPDF_FALSE);
        TRY(pdf_status(pdf, error));
    }
    return pdf_status(source, error);
}

static ocrprep_status open_document(int descriptor, int page_count, qpdf_data *pdf, ocrprep_error *error)
{
    TRY(pdf_open(descriptor, pdf, error));
    int count = libqpdf.qpdf_get_num_pages(*pdf);
    if (count != page_count)
        return FAIL(error, OCRPREP_BAD_DATA, "qpdf finds %d pages in it, and poppler %d", count, page_count);
    return OCRPREP_OK;
}

static ocrprep_status take_document(pdf_writer *writer, qpdf_data *source, ocrprep_error *error)
{
    const char *version = libqpdf.qpdf_get_pdf_version(*source);
    if (strcmp(version, writer->version) > 0)
        snprintf(writer->version, sizeof writer->version, "%s", version);
    writer->last_document = writer->draft.pdf ? libqpdf.qpdf_get_num_pages(writer->draft.pdf) : 0;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items are handles, which are pointers */
    qpdf_data *kept = writer->draft.pdf ? LIST_ADD(&writer->sources) : &writer->draft.pdf;
    if (!kept)
        return FAIL_MEMORY(error);
    *kept = *source;
    *source = NULL;
    ocrprep_error cause;
    if (*kept != writer->draft.pdf && borrow_pages(writer->draft.pdf, *kept, &cause) != OCRPREP_OK)
        return FAIL(error, OCRPREP_UNSUPPORTED, "its pages cannot be copied: %s", cause.message);
    return OCRPREP_OK;
}

ocrprep_status pdf_writer_add_document(pdf_writer *writer, int descriptor, int page_count, ocrprep_error *error)
{
    TRY(make_room(writer, error));
    qpdf_data source;
    ocrprep_status status = open_document(descriptor, page_count, &source, error);
    if (status == OCRPREP_OK)
        status = take_document(writer, &source, error);
    pdf_close(&source);
    return status;
}

ocrprep_status pdf_writer_add_text(pdf_writer *writer, int number, const pdf_page *page, ocrprep_error *error)
{
    writer->held += page->text.commands.size;
    return pdf_page_overlay(&writer->draft, page, writer->last_document + number - 1, error);
}

static ocrprep_status pass_on(int descriptor, label_sink *sink, void *context, ocrprep_error *error)
{
    char bytes[1 << 16];
    for (off_t done = 0, size;; done += size) {
        size = TEMP_FAILURE_RETRY(pread(descriptor, bytes, sizeof bytes, done));
        if (size <= 0)
            return size == 0 ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read the PDF back");
        TRY(sink(context, bytes, size, error));
    }
}

ocrprep_status pdf_writer_finish(pdf_writer *writer, label_sink *sink, void *context, ocrprep_error *error)
{
    if (writer->parts.count > 0 && writer->draft.pdf)
        TRY(end_part(writer, error));
    qpdf_data whole = writer->parts.count > 0 ? writer->parts.items[0] : writer->draft.pdf;
    for (size_t i = 1; i < writer->parts.count; i++)
        TRY(borrow_pages(whole, writer->parts.items[i], error));
    int descriptor;
    ocrprep_status status = save(writer, whole, &descriptor, error);
    if (status == OCRPREP_OK)
        status = pass_on(descriptor, sink, context, error);
    if (descriptor >= 0)
        close(descriptor);
    return status;
}
