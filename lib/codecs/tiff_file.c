#include "codecs/tiff_file.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

struct libtiff_functions libtiff;
static lazy_library library = {"reading TIFF", "libtiff.so.6", "libtiff6", LIBRARY_TABLE(libtiff, LIBTIFF_FUNCTIONS)};

static tmsize_t read_bytes(thandle_t handle, void *bytes, tmsize_t size)
{
    tiff_file *file = handle;
    tmsize_t done = 0;
    while (done < size && file->position < file->document->size) {
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(file->document->descriptor, (char *)bytes + done, size - done, (off_t)file->position));
        if (got < 0)
            file->read_errno = errno;
        if (got <= 0)
            break;
        done += got;
        file->position += got;
    }
    file->cut_off |= done < size;
    return done;
}

static tmsize_t refuse_to_write(thandle_t handle, void *bytes, tmsize_t size)
{
    (void)handle, (void)bytes, (void)size;
    return -1;
}

static toff_t file_size(thandle_t handle)
{
    return ((tiff_file *)handle)->document->size;
}

static toff_t seek(thandle_t handle, toff_t offset, int from)
{
    tiff_file *file = handle;
    file->position = offset + (from == SEEK_CUR ? file->position : from == SEEK_END ? file_size(file) : 0);
    return file->position;
}

static int leave_open(thandle_t handle)
{
    (void)handle;
    return 0;
}

/* Returning 1 keeps libtiff from printing the message. */
__attribute__((format(printf, 4, 0))) static int keep_first(TIFF *tiff, void *kept, const char *function,
                                                            const char *format, va_list arguments)
{
    (void)tiff, (void)function;
    tiff_messages *messages = kept;
    if (messages->count++ == 0) {
        vsnprintf(messages->first, sizeof messages->first, format, arguments);
        messages->first[strcspn(messages->first, "\n")] = '\0';
    }
    return 1;
}

ocrprep_status tiff_file_open(const ocrprep_document *document, tiff_file *file, ocrprep_error *error)
{
    *file = (tiff_file){.document = document};
    TRY(library_load(&library, error));
    TIFFOpenOptions *options = libtiff.TIFFOpenOptionsAlloc();
    if (!options)
        return FAIL_MEMORY(error);
    libtiff.TIFFOpenOptionsSetErrorHandlerExtR(options, keep_first, &file->errors);
    libtiff.TIFFOpenOptionsSetWarningHandlerExtR(options, keep_first, &file->warnings);
    /* Read; the header only; no memory map. */
    file->tiff = libtiff.TIFFClientOpenExt("file", "rhm", file, read_bytes, refuse_to_write, seek, leave_open,
                                           file_size, NULL, NULL, options);
    libtiff.TIFFOpenOptionsFree(options);
    return file->tiff ? OCRPREP_OK : tiff_file_failure(file, error);
}

void tiff_file_close(tiff_file *file)
{
    libtiff.TIFFClose(file->tiff);
}

const char *tiff_file_complaint(const tiff_file *file)
{
    return file->errors.count ? file->errors.first : file->warnings.first;
}

ocrprep_status tiff_file_failure(const tiff_file *file, ocrprep_error *error)
{
    if (file->read_errno) {
        errno = file->read_errno;
        return FAIL_ERRNO(error, "cannot read");
    }
    if (file->cut_off)
        return FAIL_CUT_OFF(error, "TIFF");
    return FAIL_DAMAGED(error, "TIFF", tiff_file_complaint(file));
}

uint16_t tiff_short(const tiff_file *file, uint32_t tag, uint16_t absent)
{
    uint16_t value;
    return libtiff.TIFFGetFieldDefaulted(file->tiff, tag, &value) ? value : absent;
}

uint32_t tiff_long(const tiff_file *file, uint32_t tag)
{
    uint32_t value;
    return libtiff.TIFFGetFieldDefaulted(file->tiff, tag, &value) ? value : 0;
}
