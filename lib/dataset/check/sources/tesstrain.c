/* tesstrain's pairs: an image, and its text in NAME.gt.txt. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/file.h"
#include "core/memory.h"
#include "dataset/check/source.h"
#include "labels/label_file.h"

#define ENDING ".gt.txt"
#define TEXT_LIMIT 1000000
#define TAKEN_ENDINGS 5 /* tesstrain takes only the first of these */

static const char *const image_endings[] = {".png",     ".tif", ".bin.png", ".nrm.png",
                                            ".raw.png", ".jpg", ".jpeg",    ".tiff"};

/* Leaves in `path` the image that exists, or else the first that could. Returns which ending it has. */
static size_t find_image(const source_file *file, buffer *path)
{
    for (size_t i = 0;; i++) {
        size_t which = i % COUNT_OF(image_endings);
        buffer_truncate(path, 0);
        buffer_printf(path, "%.*s%s", (int)(strlen(file->path) - strlen(ENDING)), file->path, image_endings[which]);
        if (which < i || access(buffer_text(path), F_OK) == 0)
            return which;
    }
}

static ocrprep_status add_pair(const source_file *file, const text_file *text, buffer *image, ocrprep_error *error)
{
    /* A crop's own name may hold any word, so only its folders tell the split. */
    char *folders = path_folder(file->name);
    if (!folders)
        return FAIL_MEMORY(error);
    sample_entry entry = {.split = split_of_path(folders)};
    free(folders);
    if (find_image(file, image) >= TAKEN_ENDINGS)
        entry.flaw = "tesstrain takes only .png and .tif images";
    TRY(buffer_status(image, error));
    if (text->is_known)
        entry.flaw =
            text->converted.size ? "its text is not UTF-8" : "a byte order mark would be learnt as a character";
    entry.label = text->text.data ? trim(text->text.data) : "";
    if (strpbrk(entry.label, "\r\n"))
        entry.flaw = "its text has more than one line";
    if (strpbrk(file->name, " %:#$'\""))
        entry.flaw = "make cannot handle its name";
    return source_add_file(file, path_name(image->data), entry, error);
}

static ocrprep_status read_pair(const source_file *file, ocrprep_error *error)
{
    text_file text = {0};
    buffer image = {0};
    ocrprep_status status = text_file_open(&text, file->path, NULL, TEXT_LIMIT, error);
    if (status == OCRPREP_OK)
        status = text_file_add_rest(&text, error);
    if (status == OCRPREP_OK)
        status = add_pair(file, &text, &image, error);
    text_file_close(&text);
    buffer_free(&image);
    return status;
}

const sample_source tesstrain_source = {"tesstrain", ENDING, read_pair};
