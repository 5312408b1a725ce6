/* The name under which a source's files are stored. It is the same in every run and shard, so it can never change. */
#ifndef DATASET_SOURCES_NAMES_H
#define DATASET_SOURCES_NAMES_H

#include "core/error.h"

typedef struct source_name {
    char text[64]; /* such as "scan-3f9c21d07e": ASCII letters, digits, - and _ alone, and no - first */
} source_name;

/* By the path, with ".", ".." and doubled slashes resolved as text. */
ocrprep_status source_name_of_path(const char *path, source_name *name, ocrprep_error *error);
/* For standard input. */
source_name source_name_of_content(const void *bytes, size_t size);
/* For labels that describe one page again: the second time, the name ends in "-2". Repeat 1 is the name itself. */
source_name source_name_of_repeat(const source_name *name, int repeat);
/* Gives the name other digits, for a source whose own name another source has. */
void source_name_vary(source_name *name, uint64_t salt);
/* For a name that was read from a file: it ends up in paths, and a folder may come from anyone. */
bool source_name_is_valid(const char *text, size_t length);
/* A hash of the name, by which tables know it. */
uint64_t source_name_key(const source_name *name);

/* Finds the source's name in the path of a file that is named after a page, such as "crops/a-b65cafe839/p2-0001.png" or
 * "a-b65cafe839-p2.png". Of several, it is the first: the document that a review's image was a page of. False if the
 * path is not of that kind. `page` may be NULL. */
bool source_name_in_path(const char *path, source_name *name, int *page);
/* The key of a name, less the "-p2" of a page's image. */
uint64_t document_key(const source_name *name);
/* Whether a file is named as the image of a whole page is: "a-b65cafe839-p2.png". */
bool is_named_as_page_image(const char *path);

#endif
