/* What an output folder records of the files that its manifest names: the folder at which their paths start, and their
 * contents. So those files are found from any working folder, and no other file of the same name is taken for one. */
#ifndef LABELS_IMAGES_MANIFEST_SOURCES_H
#define LABELS_IMAGES_MANIFEST_SOURCES_H

#include "core/key_map.h"

/* Start with {0}. */
typedef struct manifest_sources {
    char *label_file; /* the one that was last asked about */
    char *base;       /* a path from the working folder; NULL unless that file has such a record beside it */
    key_map contents; /* by the hash of a source's path */
} manifest_sources;

ocrprep_status manifest_sources_enter(manifest_sources *sources, const char *label_file, ocrprep_error *error);
/* See store/content.h; CONTENT_NONE if the source is not on record. */
uint64_t manifest_source_content(const manifest_sources *sources, const char *source);
/* The path to a source from the working folder. A new string, or NULL if memory ran out. */
char *manifest_source_path(const manifest_sources *sources, const char *source);
void manifest_sources_free(manifest_sources *sources);

#endif
