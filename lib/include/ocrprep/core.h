/* What every part of libocrprep shares: its version, its errors and its points. */
#ifndef OCRPREP_CORE_H
#define OCRPREP_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define OCRPREP_API extern "C" __attribute__((visibility("default")))
#else
#define OCRPREP_API __attribute__((visibility("default")))
#endif

/* The library's version, such as "1.0.0". */
OCRPREP_API const char *ocrprep_version(void);

/* The numbers are fixed. Later releases may add more, so treat any other than OCRPREP_OK as a failure. */
typedef enum ocrprep_status {
    OCRPREP_OK = 0,
    OCRPREP_BAD_ARGUMENT = 1, /* the call, an option or a pipeline is wrong */
    OCRPREP_BAD_DATA = 2,     /* an input is damaged or cut off */
    OCRPREP_NOT_IMAGE = 3,    /* a file is in no image format */
    OCRPREP_UNSUPPORTED = 4,  /* valid, but not something that ocrprep handles */
    OCRPREP_TOO_LARGE = 5,    /* past a stated limit */
    OCRPREP_NO_MEMORY = 6,
    OCRPREP_IO = 7,         /* the system refused a read or a write */
    OCRPREP_MISSING = 8,    /* a library or program that this job needs is not installed */
    OCRPREP_TIMEOUT = 9,    /* a time limit ran out */
    OCRPREP_END = 10,       /* a stream has nothing more */
    OCRPREP_CANCELLED = 11, /* the caller asked to stop */
} ocrprep_status;

/* A function that can fail takes one of these last, or NULL, and fills it only when it fails. */
typedef struct ocrprep_error {
    ocrprep_status status;
    char message[1020]; /* one line, for people */
} ocrprep_error;

/* x runs right and y down, in pixels. */
typedef struct ocrprep_point {
    float x, y;
} ocrprep_point;

/* Frees plain memory that the library handed out. Like every `_free` function, it accepts NULL. */
OCRPREP_API void ocrprep_free(void *memory);

#endif
