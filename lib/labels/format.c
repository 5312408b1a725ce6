#include "labels/format.h"

#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "labels/writer.h"
#include "ocrprep/labels.h"

extern const label_format jsonl_format, tsv_format, paddle_format, ppocrlabel_format, coco_format, labelme_format,
    label_studio_format, doctr_format, page_xml_format, alto_format, hocr_format, tesseract_tsv_format, yolo_format,
    icdar2015_format, icdar2013_format;

const label_format *const label_formats[] = {
    &jsonl_format,    &tsv_format,       &paddle_format,       &ppocrlabel_format,
    &coco_format,     &labelme_format,   &label_studio_format, &doctr_format,
    &page_xml_format, &alto_format,      &hocr_format,         &tesseract_tsv_format,
    &yolo_format,     &icdar2015_format, &icdar2013_format,    NULL,
};

const char *ocrprep_label_format_at(size_t index, const char **summary)
{
    const label_format *format = label_formats[MIN(index, COUNT_OF(label_formats) - 1)];
    if (format && summary)
        *summary = format->summary;
    return format ? format->name : NULL;
}

static const label_format *format_named(const char *name)
{
    const label_format *const *format = label_formats;
    while (*format && strcmp((*format)->name, name) != 0)
        format++;
    return *format;
}

ocrprep_status label_format_find(const char *name, const label_format **format, ocrprep_error *error)
{
    *format = format_named(name);
    if (*format)
        return OCRPREP_OK;
    buffer names = {0};
    suggestion nearest = {.typed = name};
    for (size_t i = 0; label_formats[i]; i++) {
        buffer_printf(&names, "%s%s", i ? ", " : "", label_formats[i]->name);
        suggestion_offer(&nearest, label_formats[i]->name);
    }
    if (nearest.best && nearest.distance <= 1)
        error_set(error, OCRPREP_BAD_ARGUMENT, "'%s' is not a label format (did you mean %s?)", name, nearest.best);
    else
        error_set(error, OCRPREP_BAD_ARGUMENT, "'%s' is not a label format; those are %s", name, buffer_text(&names));
    buffer_free(&names);
    return OCRPREP_BAD_ARGUMENT;
}

ocrprep_status label_format_check(const char *name, ocrprep_error *error)
{
    const label_format *format;
    return label_format_find(name, &format, error);
}

bool label_format_needs_folder(const char *name)
{
    const label_format *format = format_named(name);
    return format && !format->file_name && !format->joins_pages;
}

bool label_format_wants_baselines(const char *name)
{
    const label_format *format = format_named(name);
    return format && format->wants_baselines;
}

const label_format *label_format_recognise(const char *text, bool page_a_line)
{
    const label_format *const *format = label_formats;
    while (*format && ((*format)->page_a_line != page_a_line || !(*format)->recognise(text)))
        format++;
    return *format;
}

bool label_format_has_extension(const label_format *format, const char *path)
{
    const char *extension = path_extension(path);
    size_t length = strlen(extension);
    for (const char *known = format->extensions; *known; known = strchr(known, ' ') + 1)
        if (strncasecmp(known, extension, length) == 0 && known[length] == ' ')
            return true;
    return false;
}
