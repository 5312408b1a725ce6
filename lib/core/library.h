/* Shared libraries that are loaded at first use. Linking them would add milliseconds to every start, and would stop the
 * program on a system that lacks one, even if no input needs it.
 *
 *     #define ZIP_FUNCTIONS(X) X(zip_open) X(zip_close)
 *     static struct { ZIP_FUNCTIONS(LIBRARY_POINTER) } libzip;
 *     static lazy_library zip_library = {"reading ZIP", "libzip.so.4", "libzip4", LIBRARY_TABLE(libzip,
 * ZIP_FUNCTIONS)};
 *
 *     TRY(library_load(&zip_library, error));
 *     libzip.zip_open(...);
 */
#ifndef CORE_LIBRARY_H
#define CORE_LIBRARY_H

#include <stdatomic.h>
#include <stdbool.h>

#include "core/error.h"

/* A member that points to the function of the same name, with the type that the library's own header gives it. */
#define LIBRARY_POINTER(name) __typeof__(name) *name; /* NOLINT(bugprone-macro-parentheses) */
#define LIBRARY_NAME_(name) #name "\0"
/* The `pointers` and `names` of a lazy_library. */
#define LIBRARY_TABLE(pointers, FUNCTIONS) &(pointers), FUNCTIONS(LIBRARY_NAME_)

typedef struct lazy_library {
    const char *purpose; /* begins the message if it does not load, such as "reading TIFF" */
    const char *file;    /* with the version that matches the headers, such as "libtiff.so.6" */
    const char *package; /* Debian's name for it */
    void *pointers;      /* a struct of LIBRARY_POINTERs, which loading fills */
    const char *names;   /* of those, in order; each ends in NUL, and an empty one ends the list */
    void (*start)(void); /* called once, before any thread can use the library; may be NULL */
    atomic_bool loaded;
} lazy_library;

/* Any thread may call it, as often as it likes. The library then stays for the life of the process. On failure, the
 * result is OCRPREP_MISSING, and the message says whether the library is absent, broken or too old. */
ocrprep_status library_load(lazy_library *library, ocrprep_error *error);

/* The folder that holds libocrprep itself, from which the rest of an installation is found. Empty if it is unknown. */
const char *library_own_folder(void);
/* Finds `name` below a folder, whose own characters have no special meaning. `name` may have a shell's wildcards. The
 * result is the last match by name, which the caller frees, or NULL. */
char *library_find(const char *folder, const char *name);

/* The two steps of library_load(), for a library that has to be searched for. A `file` without a slash is looked up by
 * the system. `*absent` tells a file that does not exist from one that does not load, whose reason is the message. */
ocrprep_status library_open(const char *file, void **handle, bool *absent, ocrprep_error *error);
ocrprep_status library_bind(void *handle, void *pointers, const char *names, ocrprep_error *error);

#endif
