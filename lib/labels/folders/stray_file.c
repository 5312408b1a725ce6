#include "labels/folders/stray_file.h"

#include <string.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/utf8.h"
#include "labels/folders/ppocrlabel.h"
#include "labels/syntax/xml.h"

#define DIGITS "0123456789"
#define MOST_SHOWN 40 /* characters */

/* Four numbers in a row, with only such signs between them as part the coordinates of a box. */
static bool has_coordinates(const char *text)
{
    for (int numbers = 0; *(text += strcspn(text, DIGITS));) {
        text += strspn(text, DIGITS ".");
        size_t gap = strspn(text, " \t,;|\"'[]()");
        if (++numbers == 4)
            return true;
        numbers = gap && text[gap] && strchr(DIGITS, text[gap]) ? numbers : 0;
    }
    return false;
}

bool stray_file_holds_labels(const char *path, const char *text)
{
    static const char *const keys[] = {"points", "bbox", "box", "polygon", "vertices", "geometry", "transcription"};
    const char *name = path_name(path);
    if (strncasecmp(name, "gt_", 3) == 0 || strcmp(name, CONFIRMED_LABELS) == 0 || strcmp(name, PROPOSED_LABELS) == 0)
        return true;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (mentions_key(text, keys[i]) || mentions_element(text, keys[i]))
            return true;
    const char *extension = path_extension(name);
    if (strcasecmp(extension, ".txt") == 0 || strcasecmp(extension, ".csv") == 0 || strcasecmp(extension, ".tsv") == 0)
        return has_coordinates(text);
    return mentions_element(text, "bndbox") || mentions_element(text, "TextLine");
}

bool stray_file_has_twin(const text_list *paths, size_t index)
{
    const char *path = paths->items[index];
    size_t length = path_extension(path) - path + 1;
    return (index > 0 && strncmp(paths->items[index - 1], path, length) == 0) ||
           (index + 1 < paths->count && strncmp(paths->items[index + 1], path, length) == 0);
}

ocrprep_status stray_file_refuse(const char *text, ocrprep_error *error)
{
    if (mentions_key(text, "regions") && (mentions_key(text, "source") || mentions_key(text, "image")))
        return FAIL(error, OCRPREP_BAD_DATA, "records must stand one to a line, as jq -c prints them");
    const char *shown = text, *end = text + strcspn(text, "\n");
    for (int i = 0; i < MOST_SHOWN && shown < end; i++)
        utf8_next(&shown);
    const char *advice = "--from can name one";
    if (!strchr("[{<", *text) && has_coordinates(text))
        advice =
            "each row of a table must start with its coordinates, or be under one first row that names its columns";
    else if (memchr(text, '\t', end - text) && !strpbrk(text, "[{"))
        advice = "if it lists crops and their texts, it is for --text-from or 'ocrprep check'";
    return FAIL(error, OCRPREP_BAD_DATA, "no label format that ocrprep knows starts with '%.*s%s'; %s",
                (int)(shown - text), text, shown < end ? "..." : "", advice);
}
