#include "batch/input.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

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
    ocrprep_document_free(source->document);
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
