#include "batch/inputs/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "codecs/format.h"
#include "core/file.h"
#include "store/content.h"
#include "store/place.h"

shared_document *shared_document_new(const char *path)
{
    shared_document *shared = malloc(sizeof *shared);
    if (!shared)
        return NULL;
    *shared = (shared_document){1, PTHREAD_MUTEX_INITIALIZER, strdup(path)};
    if (shared->path)
        return shared;
    free(shared);
    return NULL;
}

void shared_document_release(shared_document *shared)
{
    if (!shared || --shared->users > 0)
        return;
    ocrprep_document_free(shared->document);
    free(shared->path);
    free(shared);
}

input *input_new(found_file file)
{
    input *source = calloc(1, sizeof *source);
    if (source)
        source->file = file;
    else
        free(file.path);
    return source;
}

void input_close(input *source)
{
    if (!source->shared)
        ocrprep_document_free(source->document);
    shared_document_release(source->shared);
    source->shared = NULL;
    source->document = NULL;
    label_item_free(source->labels);
    source->labels = NULL;
    buffer_free(&source->content);
}

void input_free(input *source)
{
    if (!source)
        return;
    input_close(source);
    free(source->file.path);
    origin_free(&source->document_page);
    free(source->remark);
    free(source->pages.items);
    free(source);
}

ocrprep_status input_remark(input *source, ocrprep_error *error, const char *format, ...)
{
    char remark[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(remark, sizeof remark, format, arguments);
    va_end(arguments);
    return text_replace(&source->remark, remark, error);
}

ocrprep_status input_is_image(const input *source, bool *is_image, ocrprep_error *error)
{
    const char *path = source->file.path;
    struct stat facts;
    *is_image = !source->passed_over && source->failure.status == OCRPREP_OK;
    if (!*is_image || source->in_memory)
        return OCRPREP_OK;
    *is_image = false;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return OCRPREP_OK;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno_is_absence() ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", path);
    uint8_t head[HEAD_SIZE + 1] = {0};
    ssize_t size = TEMP_FAILURE_RETRY(read(descriptor, head, HEAD_SIZE));
    ocrprep_status status = size >= 0 ? OCRPREP_OK : FAIL_ERRNO(error, "cannot read %s", path);
    close(descriptor);
    const image_format *format;
    *is_image = size > 0 && format_recognise(head, (size_t)size, path, &format, NULL) == OCRPREP_OK;
    return status;
}

ocrprep_status input_content(const input *source, uint64_t *content, ocrprep_error *error)
{
    *content = CONTENT_NONE;
    if (source->in_memory) {
        *content = content_of_bytes(buffer_text(&source->content), source->content.size);
        return OCRPREP_OK;
    }
    /* What could not be read counts as missing, so that its failure goes once it has been read. */
    bool is_unread =
        source->labels ? source->labels->unreadable || source->labels->missing : source->file.kind == FOUND_UNREADABLE;
    if (is_unread || !path_exists(source->file.path))
        return OCRPREP_OK;
    bool is_image;
    *content = CONTENT_UNKNOWN;
    TRY(input_is_image(source, &is_image, error));
    return is_image ? content_of_file(source->file.path, content, error) : OCRPREP_OK;
}

ocrprep_status input_open_document(const input *source, const ocrprep_settings *settings, ocrprep_document **document,
                                   ocrprep_error *error)
{
    if (source->in_memory)
        return ocrprep_document_open_memory(buffer_text(&source->content), source->content.size, settings, document,
                                            error);
    return ocrprep_document_open(source->file.path, settings, document, error);
}

ocrprep_status input_open(input *source, const ocrprep_settings *settings, ocrprep_error *error)
{
    shared_document *shared = source->shared;
    if (!shared)
        return input_open_document(source, settings, &source->document, error);
    pthread_mutex_lock(&shared->lock);
    ocrprep_status status =
        shared->document ? OCRPREP_OK : input_open_document(source, settings, &shared->document, error);
    source->document = shared->document;
    pthread_mutex_unlock(&shared->lock);
    return status;
}
