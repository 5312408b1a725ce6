/* Where a file is, however its path is spelt and whatever the working folder. The file need not exist.
 * Each function that gives a string gives a new one, or NULL if memory ran out. */
#ifndef STORE_PLACE_H
#define STORE_PLACE_H

#include "core/error.h"

/* An absolute path with no link, "." or ".." in it. */
char *place_of_folder(const char *path);
/* The same for the file's folder. A link to a file keeps its own name, since several may lead to one. */
char *place_of_file(const char *path);
/* The path that leads from a folder to a place; both are as the functions above give them. */
char *place_from(const char *folder, const char *place);
/* Whether a place is the folder or lies below it. */
bool place_is_within(const char *folder, const char *place);

bool path_exists(const char *path);
/* Whether both paths lead to one file that exists. */
bool same_file(const char *a, const char *b);

#endif
