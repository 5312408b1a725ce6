#include "dataset/page/page_output.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

ocrprep_status page_output_add(page_output *output, const char *path, buffer **bytes, ocrprep_error *error)
{
    page_file *file = LIST_ADD(&output->files);
    if (!file)
        return FAIL_MEMORY(error);
    *bytes = &file->bytes;
    return text_replace(&file->path, path, error);
}

ocrprep_status page_output_note(page_output *output, const char *key, json_t *value, ocrprep_error *error)
{
    if (!output->notes)
        output->notes = json_object();
    return json_object_set_new(output->notes, key, value) == 0 ? OCRPREP_OK : FAIL_MEMORY(error);
}

void page_output_clear(page_output *output)
{
    for (size_t i = 0; i < output->files.count; i++) {
        free(output->files.items[i].path);
        buffer_free(&output->files.items[i].bytes);
    }
    free(output->files.items);
    memset(&output->files, 0, sizeof output->files);
    for (size_t i = 0; i < output->encoded.count; i++)
        buffer_free(&output->encoded.items[i]);
    free(output->encoded.items);
    free(output->encoded.pixel_hashes);
    memset(&output->encoded, 0, sizeof output->encoded);
    json_decref(output->notes);
    output->notes = NULL;
}
