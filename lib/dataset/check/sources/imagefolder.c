/* Hugging Face's image folders: metadata.jsonl, with a file name and a text on each line. */
#include <string.h>

#include "core/memory.h"
#include "dataset/check/source.h"
#include "labels/label_file.h"
#include "labels/syntax/json.h"

static const char *const text_keys[] = {"text", "label", "transcription", "caption", "ground_truth"};

static ocrprep_status read_line(const source_file *file, void *context, const text_file *lines, ocrprep_error *error)
{
    (void)context;
    json_t *object;
    ocrprep_error fault;
    const char *line = lines->text.data;
    if (!*skip_space(line))
        return OCRPREP_OK;
    if (json_parse(line, strlen(line), &object, NULL, &fault) != OCRPREP_OK)
        return source_add_bad_line(file, lines->line, fault.message, error);
    sample_entry entry = {.split = file->split};
    for (size_t i = 0; i < COUNT_OF(text_keys) && !entry.label; i++)
        entry.label = json_text_at(object, text_keys[i]);
    const char *image = json_text_at(object, "file_name");
    if (image && (*image == '/' || strncmp(image, "../", 3) == 0))
        entry.flaw = "its path leaves the folder";
    ocrprep_status status = image ? source_add_file(file, image, entry, error)
                                  : source_add_bad_line(file, lines->line, "the line has no \"file_name\"", error);
    json_decref(object);
    return status;
}

static ocrprep_status read_metadata(const source_file *file, ocrprep_error *error)
{
    return source_read_lines(file, read_line, NULL, error);
}

const sample_source imagefolder_source = {"imagefolder", "metadata.jsonl", read_metadata};
