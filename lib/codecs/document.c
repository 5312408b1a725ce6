/* Opening a file, and handing its pages to their decoder. */
#include "codecs/display.h"
#include "core/file.h"
#include "core/page.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static ocrprep_status take_settings(ocrprep_document *document, const ocrprep_settings *settings, ocrprep_error *error)
{
    ocrprep_settings *defaults = NULL;
    if (!settings)
        TRY(ocrprep_settings_new(&defaults, error));
    document->settings = (settings ? settings : defaults)->input;
    ocrprep_status status = text_replace(&document->pages, document->settings.pages, error);
    document->settings.pages = document->pages;
    ocrprep_settings_free(defaults);
    return status;
}

static ocrprep_status document_new(const ocrprep_settings *settings, ocrprep_document **document, ocrprep_error *error)
{
    *document = alloc_zeroed(1, sizeof **document);
    if (!*document)
        return FAIL_MEMORY(error);
    (*document)->descriptor = -1;
    (*document)->page_count = 1;
    return take_settings(*document, settings, error);
}

static void close_descriptor(ocrprep_document *document)
{
    if (document->descriptor >= 0)
        close(document->descriptor);
    document->descriptor = -1;
}

void ocrprep_document_free(ocrprep_document *document)
{
    if (!document)
        return;
    if (document->state && document->format->close)
        document->format->close(document->state);
    free(document->state);
    close_descriptor(document);
    buffer_free(&document->contents);
    free(document->pages);
    free(document);
}

static ocrprep_status refuse_bytes(const ocrprep_document *document, ocrprep_error *error)
{
    return FAIL(error, OCRPREP_TOO_LARGE, "the file is over the limit of %lld bytes (raise it with --max-file-bytes)",
                (long long)document->settings.max_file_bytes);
}

/* Pipes give their bytes in pieces, so one read may not be enough. */
static ocrprep_status read_head(ocrprep_document *document, ocrprep_error *error)
{
    uint8_t *head = buffer_extend(&document->contents, HEAD_SIZE);
    if (!head)
        return FAIL_MEMORY(error);
    size_t size = 0;
    for (ssize_t got = 1; got != 0 && size < HEAD_SIZE;) {
        got = read(document->descriptor, head + size, HEAD_SIZE - size);
        if (got < 0 && errno != EINTR)
            return FAIL_ERRNO(error, "cannot read");
        size += MAX(got, 0);
    }
    buffer_truncate(&document->contents, size);
    return OCRPREP_OK;
}

ocrprep_status fail_to_open(const char *path, ocrprep_error *error)
{
    size_t length = strlen(path);
    bool is_quoted = length > 1 && strchr("\"'", path[0]) && path[length - 1] == path[0];
    bool has_backslash = strchr(path, '\\') != NULL;
    if (errno != ENOENT || !(is_quoted || has_backslash))
        return FAIL_ERRNO(error, "cannot open");
    return FAIL(error, OCRPREP_IO, "cannot open: %s (%s%s%s)", strerror(ENOENT),
                is_quoted ? "the quotes count as part of the name: remove them" : "",
                is_quoted && has_backslash ? "; " : "",
                has_backslash ? "a backslash does not separate folders here: write /" : "");
}

static ocrprep_status read_file(ocrprep_document *document, const char *path, ocrprep_error *error)
{
    struct stat info;
    document->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (document->descriptor < 0 || fstat(document->descriptor, &info) != 0)
        return fail_to_open(path, error);
    buffer *contents = &document->contents;
    TRY(read_head(document, error));
    TRY(format_recognise((const uint8_t *)contents->data, contents->size, path, &document->format, error));
    if (document->format->seeks && S_ISREG(info.st_mode)) {
        document->size = info.st_size;
        return OCRPREP_OK;
    }

    size_t limit = document->settings.max_file_bytes;
    if ((size_t)info.st_size > limit || contents->size > limit)
        return refuse_bytes(document, error);
    ocrprep_status status = file_read_descriptor(document->descriptor, limit, contents, error);
    close_descriptor(document);
    document->bytes = (const uint8_t *)contents->data;
    document->size = contents->size;
    return status == OCRPREP_TOO_LARGE || contents->size > limit ? refuse_bytes(document, error) : status;
}

/* Gives a format that seeks a file in memory, where its bytes came from a pipe or from the caller. */
static ocrprep_status make_seekable(ocrprep_document *document, ocrprep_error *error)
{
    document->descriptor = memfd_create("ocrprep", MFD_CLOEXEC);
    if (document->descriptor < 0)
        return FAIL_ERRNO(error, "cannot make a file in memory");
    TRY(file_write_descriptor(document->descriptor, "a file in memory", document->bytes, document->size, error));
    document->bytes = NULL;
    buffer_free(&document->contents);
    return OCRPREP_OK;
}

/* libtiff and libwebp call a file damaged when they run out of memory, and someone might delete it for that. */
static ocrprep_status blame_memory(ocrprep_status status, ocrprep_error *error)
{
    return status == OCRPREP_BAD_DATA && errno == ENOMEM ? FAIL_MEMORY(error) : status;
}

static ocrprep_status find_pages(ocrprep_document *document, ocrprep_error *error)
{
    const image_format *format = document->format;
    if (format->seeks && document->descriptor < 0)
        TRY(make_seekable(document, error));
    if (!format->open)
        return OCRPREP_OK;
    document->state = alloc_zeroed(1, format->state_size);
    errno = 0;
    return document->state ? blame_memory(format->open(document, error), error) : FAIL_MEMORY(error);
}

/* Ends an opening that has come to `status` so far. */
static ocrprep_status finish_opening(ocrprep_status status, ocrprep_document **document, ocrprep_error *error)
{
    if (status == OCRPREP_OK)
        status = find_pages(*document, error);
    if (status != OCRPREP_OK) {
        ocrprep_document_free(*document);
        *document = NULL;
    }
    return status;
}

ocrprep_status ocrprep_document_open(const char *path, const ocrprep_settings *settings, ocrprep_document **document,
                                     ocrprep_error *error)
{
    ocrprep_status status = document_new(settings, document, error);
    if (status == OCRPREP_OK)
        status = read_file(*document, path, error);
    return finish_opening(status, document, error);
}

ocrprep_status ocrprep_document_open_memory(const void *bytes, size_t size, const ocrprep_settings *settings,
                                            ocrprep_document **document, ocrprep_error *error)
{
    ocrprep_status status = document_new(settings, document, error);
    if (status == OCRPREP_OK) {
        (*document)->bytes = bytes;
        (*document)->size = size;
        status = format_recognise(bytes, size, NULL, &(*document)->format, error);
    }
    return finish_opening(status, document, error);
}

ocrprep_status document_set_page_count(ocrprep_document *document, int64_t count, ocrprep_error *error)
{
    if (count < 1)
        return FAIL_DAMAGED(error, document->format->name, "it has no pages");
    if (count > document->settings.max_pages)
        return FAIL(error, OCRPREP_TOO_LARGE,
                    "the file has more than the limit of %d pages (raise it with --max-pages)",
                    document->settings.max_pages);
    document->page_count = (int)count;
    return OCRPREP_OK;
}

int ocrprep_document_page_count(const ocrprep_document *document)
{
    return document->page_count;
}

bool ocrprep_document_selects(const ocrprep_document *document, int page)
{
    return page >= 1 && page <= document->page_count && pages_include(document->settings.pages, page);
}

bool document_is_pdf(const ocrprep_document *document)
{
    return document->format == &pdf_format;
}

static ocrprep_status read_stored(const ocrprep_document *document, int number, stored_page *page, ocrprep_error *error)
{
    if (number < 1 || number > document->page_count)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "there is no page %d; the file has %d", number, document->page_count);
    page->facts.orientation = 1;
    page->pixel_aspect = 1;
    if (number == 1 && document->warning[0])
        page_add_warning(page, "%s", document->warning);
    errno = 0;
    return blame_memory(document->format->read(document, number - 1, page, error), error);
}

ocrprep_status document_probe(ocrprep_document *document, int page, page_facts *facts, ocrprep_error *error)
{
    stored_page stored = {.header_only = true};
    ocrprep_status status = read_stored(document, page, &stored, error);
    *facts = stored.facts;
    return status;
}

ocrprep_status document_read(ocrprep_document *document, int page, ocrprep_image **image, page_facts *facts,
                             ocrprep_error *error)
{
    stored_page stored = {0};
    ocrprep_status status = read_stored(document, page, &stored, error);
    if (status == OCRPREP_OK)
        status = page_display(&stored, document->settings.background, error);
    if (status != OCRPREP_OK) {
        ocrprep_image_free(stored.image);
        stored.image = NULL;
    }
    *image = stored.image;
    *facts = stored.facts;
    return status;
}

ocrprep_status ocrprep_document_read_page(ocrprep_document *document, int page, ocrprep_image **image,
                                          ocrprep_page *record, ocrprep_error *error)
{
    page_facts facts;
    TRY(document_read(document, page, image, &facts, error));
    ocrprep_status status = record ? record_take_facts(record, &facts, error) : OCRPREP_OK;
    if (status != OCRPREP_OK) {
        ocrprep_image_free(*image);
        *image = NULL;
    }
    return status;
}

ocrprep_status image_decode(const void *bytes, size_t size, ocrprep_image **image, ocrprep_error *error)
{
    ocrprep_document *document;
    TRY(ocrprep_document_open_memory(bytes, size, NULL, &document, error));
    ocrprep_status status = ocrprep_document_read_page(document, 1, image, NULL, error);
    ocrprep_document_free(document);
    return status;
}

ocrprep_status ocrprep_image_load(const char *path, const ocrprep_settings *settings, ocrprep_image **image,
                                  ocrprep_error *error)
{
    ocrprep_document *document;
    *image = NULL;
    TRY(ocrprep_document_open(path, settings, &document, error));
    ocrprep_status status = ocrprep_document_read_page(document, 1, image, NULL, error);
    ocrprep_document_free(document);
    return status;
}
