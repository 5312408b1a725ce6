/* libtiff writes a file of one strip to memory, and only the strip is kept. */
#include "searchable/fax.h"

#include <tiffio.h>

#include "core/library.h"

/* clang-format off */
#define WRITING_FUNCTIONS(X) \
    X(TIFFCleanup) X(TIFFClientOpenExt) X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFSetField) X(TIFFWriteEncodedStrip)
/* clang-format on */

static struct {
    WRITING_FUNCTIONS(LIBRARY_POINTER)
} tiff;
static lazy_library library = {"compressing a bilevel page", "libtiff.so.6", "libtiff6",
                               LIBRARY_TABLE(tiff, WRITING_FUNCTIONS)};

typedef struct fax_file {
    buffer *strip; /* NULL while libtiff writes the header or the directory */
    toff_t size;
} fax_file;

static tmsize_t append(thandle_t handle, void *bytes, tmsize_t size)
{
    fax_file *file = handle;
    if (file->strip)
        buffer_add(file->strip, bytes, size);
    file->size += size;
    return size;
}

static tmsize_t read_nothing(thandle_t handle, void *bytes, tmsize_t size)
{
    (void)handle, (void)bytes, (void)size;
    return 0;
}

static toff_t size_of(thandle_t handle)
{
    return ((fax_file *)handle)->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    return from == SEEK_SET ? offset : size_of(handle);
}

static int close_nothing(thandle_t handle)
{
    (void)handle;
    return 0;
}

static int keep_quiet(TIFF *file, void *context, const char *module, const char *format, va_list arguments)
{
    (void)file, (void)context, (void)module, (void)format, (void)arguments;
    return 1;
}

ocrprep_status fax_encode(uint8_t *bits, int width, int height, buffer *out, ocrprep_error *error)
{
    TRY(library_load(&library, error));
    TIFFOpenOptions *options = tiff.TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL_MEMORY(error);
    tiff.TIFFOpenOptionsSetErrorHandlerExtR(options, keep_quiet, NULL);
    fax_file file = {0};
    TIFF *handle = tiff.TIFFClientOpenExt("fax", "w", &file, read_nothing, append, seek, close_nothing, size_of, NULL,
                                          NULL, options);
    tiff.TIFFOpenOptionsFree(options);
    if (!handle)
        return FAIL_MEMORY(error);
    file.strip = out;
    bool is_written = tiff.TIFFSetField(handle, TIFFTAG_IMAGEWIDTH, width) &&
                      tiff.TIFFSetField(handle, TIFFTAG_IMAGELENGTH, height) &&
                      tiff.TIFFSetField(handle, TIFFTAG_ROWSPERSTRIP, height) &&
                      tiff.TIFFSetField(handle, TIFFTAG_BITSPERSAMPLE, 1) &&
                      tiff.TIFFSetField(handle, TIFFTAG_COMPRESSION, COMPRESSION_CCITTFAX4) &&
                      tiff.TIFFWriteEncodedStrip(handle, 0, bits, ((tmsize_t)width + 7) / 8 * height) > 0;
    file.strip = NULL;
    tiff.TIFFCleanup(handle);
    return is_written ? buffer_status(out, error) : FAIL_MEMORY(error);
}
