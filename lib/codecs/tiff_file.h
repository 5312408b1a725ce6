/* libtiff, opened on first use, and one reader's handle on a document.
 *
 * It is not linked because it adds milliseconds to every start, and brings in the system's libstdc++, after which a
 * newer ONNX Runtime cannot load. Whoever needs ONNX Runtime must open it before the first TIFF document. */
#ifndef CODECS_TIFF_FILE_H
#define CODECS_TIFF_FILE_H

#include "codecs/format.h"
#include "core/library.h"

#include <tiffio.h>

/* clang-format off */
#define LIBTIFF_FUNCTIONS(X) \
    X(TIFFClientOpenExt) X(TIFFClose) X(TIFFCurrentDirOffset) X(TIFFGetField) X(TIFFGetFieldDefaulted) \
    X(TIFFGetStrileByteCount) X(TIFFGetStrileOffset) X(TIFFIsCODECConfigured) X(TIFFIsTiled) X(TIFFLastDirectory) \
    X(TIFFNumberOfStrips) X(TIFFNumberOfTiles) X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFReadDirectory) \
    X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile) X(TIFFReadRGBAImageOriented) X(TIFFRGBAImageOK) \
    X(TIFFSetSubDirectory) X(TIFFStripSize) X(TIFFTileSize)
/* clang-format on */

/* Valid once tiff_file_open() has succeeded. */
extern struct libtiff_functions {
    LIBTIFF_FUNCTIONS(LIBRARY_POINTER)
} libtiff;

typedef struct tiff_messages {
    int count;
    char first[200];
} tiff_messages;

/* A handle serves one thread, so each page gets its own. */
typedef struct tiff_file {
    TIFF *tiff;
    const ocrprep_document *document;
    uint64_t position;
    bool cut_off;   /* a read went past the end of the file */
    int read_errno; /* of a read that failed, or 0 */
    tiff_messages errors, warnings;
} tiff_file;

/* Reads the file's header, and no directory yet. */
ocrprep_status tiff_file_open(const ocrprep_document *document, tiff_file *file, ocrprep_error *error);
void tiff_file_close(tiff_file *file);
/* The first error, else the first warning, else an empty text. */
const char *tiff_file_complaint(const tiff_file *file);
/* Says why a call to libtiff failed. */
ocrprep_status tiff_file_failure(const tiff_file *file, ocrprep_error *error);

/* A tag of the current directory, or its default, or `absent`. The function must be the one of the tag's width. */
uint16_t tiff_short(const tiff_file *file, uint32_t tag, uint16_t absent);
uint32_t tiff_long(const tiff_file *file, uint32_t tag);

/* Gives an admitted page the pixels of the current directory, in stored order. */
ocrprep_status tiff_read_pixels(tiff_file *file, stored_page *page, ocrprep_error *error);

#endif
