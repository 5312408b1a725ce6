/* What a PNG file's chunks say of its pixels. png.c reads the chunks, and png_pixels.c the pixels. */
#ifndef CODECS_PNG_H
#define CODECS_PNG_H

#include "codecs/format.h"

enum { PNG_GREY = 0, PNG_RGB = 2, PNG_INDEXED = 3, PNG_GREY_ALPHA = 4, PNG_RGBA = 6 };

typedef struct png_layout {
    int colour_type;
    int depth;   /* bits in a sample */
    int samples; /* in a stored pixel */
    bool interlaced;
    bool from_apple;         /* Xcode's form: no zlib header, blue first, and premultiplied */
    bool has_transparency;   /* in the palette, or as `key` */
    uint16_t key[3];         /* the stored grey or colour that is transparent */
    uint8_t palette[256][4]; /* RGBA. As in libpng, an index past the file's palette is black */
} png_layout;

/* Gives an admitted page its image, from the joined contents of the IDAT chunks. */
ocrprep_status png_read_pixels(const png_layout *layout, const uint8_t *compressed, size_t size, stored_page *page,
                               ocrprep_error *error);

#endif
