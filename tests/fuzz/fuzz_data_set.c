/* A data set from anyone, as `check` reads and reports it. */
#include <ctype.h>
#include <string.h>

#include "core/file.h"
#include "ocrprep/check.h"
#include "support/folders.h"

#define FOLDER "fuzz-set"

/* A list must not lead to the machine's own files. */
static bool is_wanted(const char *name, const uint8_t *bytes, size_t size)
{
    const char *extension = path_extension(name);
    if (strcmp(extension, ".png") == 0 || strcmp(extension, ".tar") == 0 || strcmp(extension, ".npy") == 0 ||
        strcmp(extension, ".mdb") == 0)
        return true;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] == '/' && (i == 0 || !isalnum(bytes[i - 1])))
            return false;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    folder_unpack(FOLDER, bytes, size, is_wanted);
    ocrprep_check_options options;
    ocrprep_check_options_init(&options, sizeof options);
    options.threads = 1;
    ocrprep_check *check;
    /* A report takes far longer than the reading. */
    if (ocrprep_check_run(FOLDER, &options, &check, NULL) == OCRPREP_OK && size % 32 < 2) {
        char *report = NULL;
        (size % 2 ? ocrprep_check_html : ocrprep_check_text)(check, &report, NULL);
        ocrprep_free(report);
    }
    ocrprep_check_free(check);
    folder_remove(FOLDER);
    return 0;
}
