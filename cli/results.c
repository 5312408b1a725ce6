#include "results.h"

#include <search.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ocrprep/codecs.h>

#include "report.h"

ocrprep_status results_open(const char *path, unsigned flags, ocrprep_store **store, ocrprep_error *error)
{
    signal(SIGPIPE, SIG_IGN);
    return ocrprep_store_open(path, flags, store, error);
}

ocrprep_status results_write_tensor(ocrprep_store *store, const char *name, const char *input,
                                    const ocrprep_tensor *tensor, ocrprep_error *error)
{
    void *bytes;
    size_t size;
    ocrprep_status status = ocrprep_tensor_encode(tensor, &bytes, &size, error);
    if (status == OCRPREP_OK)
        status = ocrprep_store_write(store, name, input, bytes, size, error);
    ocrprep_free(bytes);
    return status;
}

ocrprep_status results_finish(ocrprep_store *store, ocrprep_error *error)
{
    ocrprep_status status = ocrprep_store_finish(store, error);
    for (size_t i = 0; ocrprep_store_message(store, i); i++)
        report("%s", ocrprep_store_message(store, i));
    return status;
}

typedef struct given_name {
    char *text;
    bool is_used;
    int numbered; /* how many names have been made from it, so that none is tried twice */
} given_name;

static int by_text(const void *a, const void *b)
{
    return strcmp(((const given_name *)a)->text, ((const given_name *)b)->text);
}

static void free_name(void *name)
{
    free(((given_name *)name)->text);
    free(name);
}

/* Finds the name, or adds it. `copy` counts from 1. NULL if memory ran out. */
static given_name *look_up(result_names *given, const char *input, int page, int copy, const char *extension)
{
    const char *slash = strrchr(input, '/');
    const char *stem = strcmp(input, "-") == 0 ? "stdin" : slash ? slash + 1 : input;
    const char *dot = strrchr(stem, '.');
    int stem_length = (int)(dot && dot != stem ? (size_t)(dot - stem) : strlen(stem));
    char page_part[16] = "", copy_part[16] = "";
    if (page > 0)
        snprintf(page_part, sizeof page_part, "-p%d", page);
    if (copy > 1)
        snprintf(copy_part, sizeof copy_part, "-%d", copy);
    given_name *name = calloc(1, sizeof *name);
    if (!name || asprintf(&name->text, "%.*s%s%s.%s", stem_length, stem, page_part, copy_part, extension) < 0) {
        free(name);
        return NULL;
    }
    given_name **found = tsearch(name, &given->tree, by_text);
    if (!found || *found != name)
        free_name(name);
    return found ? *found : NULL;
}

const char *result_name(result_names *given, ocrprep_store *store, const char *input, int page, const char *extension)
{
    given_name *plain = look_up(given, input, page, 1, extension), *name = plain;
    while (name && (name->is_used || ocrprep_store_protects(store, name->text)))
        name = look_up(given, input, page, 2 + plain->numbered++, extension);
    if (name)
        name->is_used = true;
    return name ? name->text : NULL;
}

void result_names_free(result_names *given)
{
    tdestroy(given->tree, free_name);
}
