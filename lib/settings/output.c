#include "settings/output.h"

#include <strings.h>

#include "core/file.h"
#include "core/memory.h"

#define AT(field) .offset = offsetof(output_settings, field)

/* Whoever types -o boxes.json or --draw boxes.png expects a file, and would be puzzled by a folder of that name. */
static ocrprep_status check_folder(const char *value, ocrprep_error *error)
{
    static const char *const file_extensions[] = {".png", ".jpg", ".jpeg", ".json", ".jsonl",
                                                  ".tsv", ".csv", ".txt",  ".xml"};
    for (size_t i = 0; i < COUNT_OF(file_extensions); i++)
        if (strcasecmp(path_extension(value), file_extensions[i]) == 0 && !path_is_folder(value))
            return FAIL(error, OCRPREP_BAD_ARGUMENT,
                        "this takes a folder, and '%s' looks like a file (end it with / to make such a folder; "
                        "printed results are saved with > FILE)",
                        value);
    return OCRPREP_OK;
}

static const setting rows[] = {
    {{"output", "DIR", NULL, "write the manifest and the crops to DIR", .letter = 'o'},
     SETTING_TEXT,
     AT(folder),
     .incidental = true,
     .check = check_folder},
    {{"format", "NAME", "tsv", "what is printed: tsv, jsonl, or a label format (see 'ocrprep convert --help')",
      .letter = 'f'},
     SETTING_TEXT,
     AT(format),
     .incidental = true},
    {{"overwrite", NULL, NULL,
      "remove earlier results, and replace files that are in the way; edits and inputs are kept"},
     SETTING_SWITCH,
     AT(overwrite),
     .incidental = true},
    {{"crop-format", "NAME", "png", "the crops' file format", (const char *const[]){"png", "jpeg", NULL}},
     SETTING_CHOICE,
     AT(crop_format)},
    {{"quality", "N", "95", "the quality of JPEG crops"}, SETTING_INTEGER, AT(quality), 1, 100},
    {{"tensors", NULL, NULL, "also write batches for a recogniser, and their index, to tensors/ in the output folder"},
     SETTING_SWITCH,
     AT(tensors)},
    {{"draw", "DIR", NULL, "write each page to DIR with its numbered boxes drawn on it"},
     SETTING_TEXT,
     AT(draw),
     .incidental = true,
     .check = check_folder},
};

const setting_group output_group = {"output", NULL, rows, COUNT_OF(rows)};
