/* The name under which a source's files are stored. It is the same in every run and shard, so it can never change. */
#ifndef DATASET_SOURCES_NAMES_H
#define DATASET_SOURCES_NAMES_H

#include "core/error.h"

typedef struct source_name {
    char text[64];     /* such as "scan-3f9c21d07e": ASCII letters, digits, - and _ alone, and no - first */
    uint64_t identity; /* the whole hash, of which `text` shows 40 bits */
} source_name;

/* By the path, with ".", ".." and doubled slashes resolved as text. */
ocrprep_status source_name_of_path(const char *path, source_name *name, ocrprep_error *error);
/* For standard input. */
source_name source_name_of_content(const void *bytes, size_t size);

#endif
