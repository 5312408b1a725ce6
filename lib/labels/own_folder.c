#include "labels/own_folder.h"

#include <stdlib.h>

#include "core/file.h"
#include "core/memory.h"
#include "core/text_file.h"
#include "labels/label_file.h"
#include "labels/record.h"
#include "labels/syntax/json.h"

ocrprep_status output_folder_format(const char *folder, int *format, ocrprep_error *error)
{
    struct stat facts;
    *format = 0;
    if (!folder_holds(folder, RUN_FILE, &facts) || !S_ISREG(facts.st_mode) || facts.st_size > LARGEST_RUN_FILE)
        return OCRPREP_OK;
    buffer text = {0};
    json_t *run = NULL;
    char *path = path_join(folder, RUN_FILE);
    ocrprep_status status = path ? file_read(path, LARGEST_RUN_FILE, &text, error) : FAIL_MEMORY(error);
    if (status == OCRPREP_IO && errno_is_absence())
        status = OCRPREP_OK;
    else if (status == OCRPREP_IO)
        error_prefix(error, "%s", path);
    else if (status == OCRPREP_OK && json_parse(buffer_text(&text), text.size, &run, NULL, NULL) == OCRPREP_NO_MEMORY)
        status = FAIL_MEMORY(error);
    if (json_text_at(run, "ocrprep") && json_is_object(json_object_get(run, "settings")))
        *format = (int)CLAMP(json_number_value(json_object_get(run, "format")), 0, 1000);
    json_decref(run);
    buffer_free(&text);
    free(path);
    return status;
}

ocrprep_status refuse_unfinished_run(const char *folder, ocrprep_error *error)
{
    int format = 0;
    if (!folder_holds(folder, MANIFEST_FILE, NULL))
        TRY(output_folder_format(folder, &format, error));
    if (format == 0)
        return OCRPREP_OK;
    return FAIL(error, OCRPREP_BAD_ARGUMENT,
                "%s has no manifest yet: finish its run with --resume or, after shards, with 'ocrprep merge'", folder);
}

static ocrprep_status visit_record(const buffer *record, page_visitor *visit, void *context, ocrprep_error *error)
{
    ocrprep_page *page;
    ocrprep_status status = record_read(record->data, record->size, &page, NULL);
    if (status != OCRPREP_OK)
        return status == OCRPREP_NO_MEMORY ? FAIL_MEMORY(error) : OCRPREP_OK;
    status = visit(context, page, error);
    ocrprep_page_free(page);
    return status;
}

ocrprep_status manifest_visit(const char *folder, page_visitor *visit, void *context, ocrprep_error *error)
{
    text_file lines = {0};
    char *path = path_join(folder, MANIFEST_FILE);
    ocrprep_status status = path ? text_file_open(&lines, path, NULL, LABEL_TEXT_LIMIT, error) : FAIL_MEMORY(error);
    while (status == OCRPREP_OK && (status = text_file_next_line(&lines, error)) == OCRPREP_OK)
        status = visit_record(&lines.text, visit, context, error);
    if (status != OCRPREP_END && path)
        error_prefix(error, "%s", path);
    text_file_close(&lines);
    free(path);
    return status == OCRPREP_END ? OCRPREP_OK : status;
}
