/* The table of formats. */
#include "codecs/format.h"
#include "core/file.h"

#include <stdio.h>

static const image_format *const formats[] = {
    &jpeg_format, &png_format,  &tiff_format, &webp_format,     &bmp_format, &gif_format,
    &pnm_format,  &heic_format, &avif_format, &jpeg2000_format, &pdf_format,
};

#define SIGNATURE(name, offset, literal)           \
    {                                              \
        name, offset, literal, sizeof(literal) - 1 \
    }

/* Pictures that we cannot read. They are failures, so that a folder of them is not passed over as holding no images. */
static const struct signature {
    const char *name;
    size_t offset;
    const char *bytes;
    size_t size;
} unsupported[] = {
    SIGNATURE("JPEG XL", 0, "\0\0\0\x0cJXL "),
    SIGNATURE("JPEG XL", 0, "\xff\x0a"),
    SIGNATURE("JPEG XR", 0, "II\xbc\x01"),
    SIGNATURE("JBIG2", 0, "\x97JB2\r\n"),
    SIGNATURE("DjVu", 0, "AT&TFORM"),
    SIGNATURE("Photoshop", 0, "8BPS\0"),
    SIGNATURE("GIMP", 0, "gimp xcf "),
    SIGNATURE("OpenEXR", 0, "v/1\x01"),
    SIGNATURE("QOI", 0, "qoif"),
    SIGNATURE("PAM", 0, "P7\nWIDTH"),
    SIGNATURE("DICOM", 128, "DICM"),
};

bool path_has_image_extension(const char *path)
{
    const char *extension = path_extension(path);
    char word[8];
    if (!*extension || snprintf(word, sizeof word, "%s ", extension) >= (int)sizeof word)
        return false;
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasestr(formats[i]->extensions, word))
            return true;
    return false;
}

ocrprep_status format_recognise(const uint8_t *head, size_t size, const char *path, const image_format **format,
                                ocrprep_error *error)
{
    /* With no content to go by, the name tells a lost scan from a marker such as .gitkeep. */
    if (size == 0)
        return FAIL(error, !path || path_has_image_extension(path) ? OCRPREP_BAD_DATA : OCRPREP_NOT_IMAGE,
                    "the file is empty");

    size = MIN(size, HEAD_SIZE);
    static const uint8_t zeros[HEAD_SIZE];
    if (path && path_has_image_extension(path) && memcmp(head, zeros, size) == 0)
        return FAIL(error, OCRPREP_BAD_DATA, "the file starts with nothing but zeros, as after a failed copy");
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        *format = formats[i];
        if (formats[i]->recognise(head, size))
            return OCRPREP_OK;
    }
    *format = NULL;
    for (size_t i = 0; i < COUNT_OF(unsupported); i++) {
        const struct signature *known = &unsupported[i];
        if (size >= known->offset + known->size && memcmp(head + known->offset, known->bytes, known->size) == 0)
            return FAIL(error, OCRPREP_UNSUPPORTED, "%s images are not supported; convert the file to PNG or TIFF",
                        known->name);
    }
    return FAIL(error, OCRPREP_NOT_IMAGE,
                "not an image (JPEG, PNG, TIFF, WebP, HEIC, AVIF, JPEG 2000, BMP, GIF, PNM and PDF are read)");
}
