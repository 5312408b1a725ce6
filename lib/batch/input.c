#include "batch/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
