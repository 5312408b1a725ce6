/* Reading and writing files: images, documents of several pages, and NumPy arrays.
 * Errors in reading give the cause, and leave the file's name for the caller to add. */
#ifndef OCRPREP_CODECS_H
#define OCRPREP_CODECS_H

#include "image.h"
#include "page.h"
#include "settings.h"

/* A JPEG, PNG, TIFF, WebP, HEIC, AVIF, JPEG 2000, BMP, GIF, PNM or PDF file, recognised by its content. The frames of
 * an animated GIF or WebP are pages. */
typedef struct ocrprep_document ocrprep_document;

/* Finds the pages, and decodes none. `settings` is NULL for the defaults, and is not kept. A file in no image format
 * gives OCRPREP_NOT_IMAGE from its first bytes alone; an image that cannot be read gives another status. */
OCRPREP_API ocrprep_status ocrprep_document_open(const char *path, const ocrprep_settings *settings,
                                                 ocrprep_document **document, ocrprep_error *error);
/* The bytes are borrowed until the document is freed. */
OCRPREP_API ocrprep_status ocrprep_document_open_memory(const void *bytes, size_t size,
                                                        const ocrprep_settings *settings, ocrprep_document **document,
                                                        ocrprep_error *error);
OCRPREP_API void ocrprep_document_free(ocrprep_document *document);

/* At least 1. It counts every page, whatever the setting "pages" selects. */
OCRPREP_API int ocrprep_document_page_count(const ocrprep_document *document);
/* Whether the setting "pages" selects this page. Pages count from 1. */
OCRPREP_API bool ocrprep_document_selects(const ocrprep_document *document, int page);

/* The page as a viewer displays it: upright, with square pixels and no transparency. It has 1 channel if every pixel
 * is grey, and otherwise 3 (RGB). `record`, unless NULL, gets its size, and a warning if something was changed or may
 * be lost; those about the whole file come with page 1. Several threads may read from one document at once. */
OCRPREP_API ocrprep_status ocrprep_document_read_page(ocrprep_document *document, int page, ocrprep_image **image,
                                                      ocrprep_page *record, ocrprep_error *error);

/* The first page of a file, without its warnings. */
OCRPREP_API ocrprep_status ocrprep_image_load(const char *path, const ocrprep_settings *settings, ocrprep_image **image,
                                              ocrprep_error *error);

/* Borrowed pixels as other libraries hold them: [height, width, channels], with no padding. */
typedef struct ocrprep_array {
    const void *samples;
    ocrprep_type type; /* uint8, uint16, or float32 or float64 that run from 0 to 1 or from 0 to 255 */
    int width, height;
    int channels; /* grey, grey and alpha, colour, or colour and alpha; the alpha is not premultiplied */
    bool is_bgr;  /* the colours are blue, green, red, as in OpenCV */
} ocrprep_array;

/* A grey or RGB page of those pixels. Depth and transparency are treated as in a file, and `record` as by
 * ocrprep_document_read_page(). `settings` and `record` may be NULL. */
OCRPREP_API ocrprep_status ocrprep_image_from_array(const ocrprep_array *array, const ocrprep_settings *settings,
                                                    ocrprep_image **image, ocrprep_page *record, ocrprep_error *error);

typedef enum ocrprep_encoding {
    OCRPREP_PNG = 0,  /* 1 to 4 channels */
    OCRPREP_JPEG = 1, /* 1 or 3 channels; colour keeps its full resolution */
} ocrprep_encoding;

/* `quality` is JPEG's: 1 to 100, or 0 for 95. The caller frees *bytes with ocrprep_free(). */
OCRPREP_API ocrprep_status ocrprep_image_encode(ocrprep_view image, ocrprep_encoding encoding, int quality,
                                                void **bytes, size_t *size, ocrprep_error *error);
/* The path ends in .png, .jpg or .jpeg, which chooses the encoding. A failure leaves any old file. */
OCRPREP_API ocrprep_status ocrprep_image_save(ocrprep_view image, const char *path, ocrprep_error *error);

/* NumPy's .npy files. Either byte order and either axis order is read, and booleans become uint8. A file that is not
 * .npy gives OCRPREP_NOT_IMAGE. */
OCRPREP_API ocrprep_status ocrprep_tensor_load(const char *path, ocrprep_tensor **tensor, ocrprep_error *error);
OCRPREP_API ocrprep_status ocrprep_tensor_save(const ocrprep_tensor *tensor, const char *path, ocrprep_error *error);
/* The bytes of that file, which the caller frees with ocrprep_free(). */
OCRPREP_API ocrprep_status ocrprep_tensor_encode(const ocrprep_tensor *tensor, void **bytes, size_t *size,
                                                 ocrprep_error *error);

#endif
