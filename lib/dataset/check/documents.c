/* Documents in two splits, as the names of their samples show them. */
#include <stdio.h>
#include <string.h>

#include "dataset/check/check.h"

ocrprep_status check_note_document(ocrprep_check *check, const checked_sample *item, ocrprep_error *error)
{
    const char *member = strrchr(item->name, ':'); /* of an archive */
    source_name document;
    if (!source_name_in_path(member ? member + 1 + strspn(member + 1, " ") : item->name, &document, NULL))
        return OCRPREP_OK;
    json_int_t splits = json_integer_value(json_object_get(check->named_documents, document.text)) | 1 << item->split;
    return json_object_set_new_nocheck(check->named_documents, document.text, json_integer(splits)) ? FAIL_MEMORY(error)
                                                                                                    : OCRPREP_OK;
}

ocrprep_status check_named_documents(ocrprep_check *check, ocrprep_error *error)
{
    /* The manifest's findings would be the same ones, under better names. */
    if (check->split_by == SPLIT_BY_PAGE || check->findings[FINDING_LEAKED_DOCUMENT].count > 0)
        return OCRPREP_OK;
    json_t *documents = check->named_documents;
    for (void *at = json_object_iter(documents); at; at = json_object_iter_next(documents, at)) {
        unsigned splits = (unsigned)json_integer_value(json_object_iter_value(at)), later = splits & (splits - 1);
        if (!later)
            continue;
        checked_sample document = {(char *)json_object_iter_key(at), .split = __builtin_ctz(later)};
        char detail[64];
        snprintf(detail, sizeof detail, "it has samples in %s and in %s", split_names[__builtin_ctz(splits)],
                 split_names[document.split]);
        TRY(check_find(check, FINDING_LEAKED_DOCUMENT, &document, 0, detail, error));
    }
    return OCRPREP_OK;
}
