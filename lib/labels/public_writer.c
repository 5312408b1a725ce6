/* The public writer: a label_writer with its own settings, which writes to a path or a descriptor. */
#include "ocrprep/labels.h"

#include <stdlib.h>

#include "core/file.h"
#include "core/memory.h"
#include "labels/format.h"
#include "labels/writer.h"

struct ocrprep_label_writer {
    ocrprep_settings *settings;
    label_writer *writer;
    int descriptor;
    char *path, *folder;
    text_list losses;
};

static ocrprep_status write_to_descriptor(void *context, const void *bytes, size_t size, ocrprep_error *error)
{
    const ocrprep_label_writer *writer = context;
    return file_write_descriptor(writer->descriptor, "the labels", bytes, size, error);
}

static ocrprep_status start_writer(ocrprep_label_writer *writer, const char *name, const char *path,
                                   ocrprep_error *error)
{
    label_output output = {.sink = path ? NULL : write_to_descriptor, .context = writer, .converts = true};
    const label_format *format;
    TRY(label_format_find(name, &format, error));
    TRY(text_replace(&writer->path, path, error));
    output.folder = writer->path;
    if (path && label_format_has_extension(format, path) && !path_is_folder(path)) {
        output.folder = writer->folder = path_folder(path);
        output.file = path_name(writer->path);
        if (!output.folder)
            return FAIL_MEMORY(error);
    }
    return label_writer_new(name, writer->settings, output, &writer->writer, error);
}

ocrprep_status ocrprep_label_writer_new(const char *format, const ocrprep_settings *settings, const char *path,
                                        int descriptor, ocrprep_label_writer **writer, ocrprep_error *error)
{
    *writer = alloc_zeroed(1, sizeof **writer);
    if (!*writer)
        return FAIL_MEMORY(error);
    (*writer)->descriptor = descriptor;
    ocrprep_status status = settings_copy(settings, &(*writer)->settings, error);
    if (status == OCRPREP_OK)
        status = start_writer(*writer, format, path, error);
    if (status != OCRPREP_OK) {
        ocrprep_label_writer_free(*writer);
        *writer = NULL;
    }
    return status;
}

ocrprep_status ocrprep_label_writer_add(ocrprep_label_writer *writer, const ocrprep_page *page, const char *image_name,
                                        ocrprep_error *error)
{
    return label_writer_add(writer->writer, page, image_name, error);
}

ocrprep_status ocrprep_label_writer_finish(ocrprep_label_writer *writer, ocrprep_error *error)
{
    return label_writer_finish(writer->writer, &writer->losses, error);
}

const char *ocrprep_label_writer_loss(const ocrprep_label_writer *writer, size_t index)
{
    return text_list_at(&writer->losses, index);
}

void ocrprep_label_writer_free(ocrprep_label_writer *writer)
{
    if (!writer)
        return;
    label_writer_free(writer->writer);
    ocrprep_settings_free(writer->settings);
    text_list_free(&writer->losses);
    free(writer->path);
    free(writer->folder);
    free(writer);
}
