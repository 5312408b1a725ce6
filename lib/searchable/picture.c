#include "searchable/picture.h"

#include <libdeflate.h>
#include <stdlib.h>

#include "codecs/encode.h"
#include "codecs/format.h"
#include "image/color.h"
#include "searchable/fax.h"

#define DEFLATE_LEVEL 6

static void describe(page_picture *picture, int width, int height, int channels, int bits)
{
    buffer_printf(&picture->dictionary,
                  "<< /Type /XObject /Subtype /Image /Width %d /Height %d /ColorSpace /Device%s /BitsPerComponent %d ",
                  width, height,
                  channels == 1   ? "Gray"
                  : channels == 3 ? "RGB"
                                  : "CMYK",
                  bits);
}

/* The matrix does what the file's orientation and the shape of its pixels ask for, since PDF readers ignore those. */
static void place_as_stored(const page_facts *facts, page_picture *picture)
{
    float width = (float)facts->stored_width, height = (float)facts->stored_height;
    ocrprep_point origin = stored_to_displayed(facts, (ocrprep_point){0, height});
    ocrprep_point right = stored_to_displayed(facts, (ocrprep_point){width, height});
    ocrprep_point top = stored_to_displayed(facts, (ocrprep_point){0, 0});
    *picture = (page_picture){
        .placing = {right.x - origin.x, right.y - origin.y, top.x - origin.x, top.y - origin.y, origin.x, origin.y}};
}

/* JPEG */

typedef struct jpeg_header {
    int channels;         /* 0 for a kind of JPEG that PDF does not take, such as one with arithmetic coding */
    bool is_adobe;        /* its CMYK is inverted */
    bool is_plain_colour; /* its channels are named R, G and B */
} jpeg_header;

static jpeg_header read_jpeg_header(const uint8_t *bytes, size_t size)
{
    enum { BASELINE = 0xC0, PROGRESSIVE = 0xC2, SCAN = 0xDA, ADOBE = 0xEE };
    jpeg_header header = {0};
    for (size_t at = 2; at + 18 < size && bytes[at] == 0xFF && bytes[at + 1] != SCAN;) {
        int marker = bytes[at + 1];
        if (marker >= BASELINE && marker <= PROGRESSIVE && bytes[at + 4] == 8) {
            header.channels = bytes[at + 9] == 2 || bytes[at + 9] > 4 ? 0 : bytes[at + 9];
            header.is_plain_colour = header.channels == 3 && bytes[at + 10] == 'R' && bytes[at + 13] == 'G';
        }
        header.is_adobe |= marker == ADOBE && BYTES_AT(bytes, size, at + 4, "Adobe");
        at += marker == 0xFF ? 1 : 2 + big_endian(bytes + at + 2, 2);
    }
    return header;
}

static void take_jpeg(const ocrprep_document *document, const page_facts *facts, jpeg_header header,
                      page_picture *picture)
{
    place_as_stored(facts, picture);
    describe(picture, facts->stored_width, facts->stored_height, header.channels, 8);
    buffer_printf(&picture->dictionary, "/Filter /DCTDecode %s%s>>",
                  header.channels == 4 && header.is_adobe ? "/Decode [1 0 1 0 1 0 1 0] " : "",
                  header.is_plain_colour ? "/DecodeParms << /ColorTransform 0 >> " : "");
    buffer_add(&picture->bytes, document->bytes, document->size);
}

/* Two levels of grey */

static bool has_two_levels(ocrprep_view grey, int *dark, int *light)
{
    int first = grey.pixels[0], second = first;
    for (int y = 0; y < grey.height; y++) {
        for (const uint8_t *pixel = view_row(grey, y); pixel < view_row(grey, y) + grey.width; pixel++) {
            if (*pixel != first && *pixel != second && second != first)
                return false;
            second = *pixel != first ? *pixel : second;
        }
    }
    *dark = MIN(first, second);
    *light = MAX(first, second);
    return true;
}

static ocrprep_status deflate_bits(const uint8_t *bits, size_t size, buffer *out, ocrprep_error *error)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    size_t room = compressor ? libdeflate_zlib_compress_bound(compressor, size) : 0;
    bool has_room = compressor && buffer_extend(out, room);
    if (has_room)
        buffer_truncate(out, libdeflate_zlib_compress(compressor, bits, size, out->data, room));
    libdeflate_free_compressor(compressor);
    return has_room ? OCRPREP_OK : FAIL_MEMORY(error);
}

/* Fax coding is the smaller for text, and Deflate for dithered pictures. A bit of 1 is the dark level. */
static ocrprep_status pack_two_levels(ocrprep_view grey, int dark, int light, page_picture *picture,
                                      ocrprep_error *error)
{
    size_t stride = ((size_t)grey.width + 7) / 8;
    uint8_t *bits = alloc_zeroed(grey.height, stride);
    if (!bits)
        return FAIL_MEMORY(error);
    for (int y = 0; y < grey.height; y++)
        for (int x = 0; x < grey.width; x++)
            bits[y * stride + x / 8] |= (view_row(grey, y)[x] != light) << (7 - x % 8);
    buffer fax = {0};
    ocrprep_status status = fax_encode(bits, grey.width, grey.height, &fax, error);
    if (status == OCRPREP_OK)
        status = deflate_bits(bits, stride * grey.height, &picture->bytes, error);
    free(bits);

    buffer *out = &picture->dictionary;
    describe(picture, grey.width, grey.height, 1, 1);
    if (fax.size < picture->bytes.size) {
        buffer_printf(out, "/Filter /CCITTFaxDecode /DecodeParms << /K -1 /Columns %d /Rows %d /BlackIs1 true >>",
                      grey.width, grey.height);
        buffer_free(&picture->bytes);
        picture->bytes = fax;
    } else {
        buffer_add_text(out, "/Filter /FlateDecode");
        buffer_free(&fax);
    }
    buffer_add_text(out, " /Decode [");
    buffer_add_number(out, light / 255.0, 5);
    buffer_add_char(out, ' ');
    buffer_add_number(out, dark / 255.0, 5);
    buffer_add_text(out, "] >>");
    return status;
}

/* Everything else: PDF's Deflate takes a PNG's data as it is */

static ocrprep_status pack_as_png(ocrprep_view image, page_picture *picture, ocrprep_error *error)
{
    enum { SIGNATURE = 8, CHUNK_FRAME = 12 };
    buffer png = {0};
    ocrprep_status status = encode_png(image, &png, error);
    for (size_t at = SIGNATURE, size; status == OCRPREP_OK && at < png.size; at += CHUNK_FRAME + size) {
        size = big_endian((const uint8_t *)png.data + at, 4);
        if (BYTES_AT(png.data, png.size, at + 4, "IDAT"))
            buffer_add(&picture->bytes, png.data + at + 8, size);
    }
    buffer_free(&png);
    describe(picture, image.width, image.height, image.channels, 8);
    buffer_printf(&picture->dictionary,
                  "/Filter /FlateDecode /DecodeParms << /Predictor 15 /Colors %d /Columns %d >> >>", image.channels,
                  image.width);
    return status;
}

static bool is_colourless(ocrprep_view rgb)
{
    for (int y = 0; y < rgb.height; y++)
        for (const uint8_t *pixel = view_row(rgb, y); pixel < view_row(rgb, y) + (size_t)3 * rgb.width; pixel += 3)
            if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
                return false;
    return true;
}

static ocrprep_status pack_pixels(ocrprep_view image, page_picture *picture, ocrprep_error *error)
{
    picture_clear(picture);
    *picture = (page_picture){.placing = {image.width, 0, 0, -image.height, 0, image.height}};
    ocrprep_image *grey = NULL;
    if (image.channels == 3 && is_colourless(image)) {
        TRY(image_with_channels(image, 1, &grey, error));
        image = ocrprep_image_view(grey);
    }
    int dark, light;
    ocrprep_status status = image.channels == 1 && has_two_levels(image, &dark, &light)
                                ? pack_two_levels(image, dark, light, picture, error)
                                : pack_as_png(image, picture, error);
    ocrprep_image_free(grey);
    return status;
}

/* Stretching a fax to make its pixels square gave it many greys, so its own pixels are read again. It leaves the
 * picture empty if those are not of two levels. */
static ocrprep_status pack_stretched(const ocrprep_document *document, int page, const page_facts *facts,
                                     page_picture *picture, ocrprep_error *error)
{
    stored_page stored = {.facts.orientation = 1, .pixel_aspect = 1};
    ocrprep_status status = document->format->read(document, page - 1, &stored, error);
    int dark, light;
    if (status == OCRPREP_OK && stored.image->channels == 1 &&
        has_two_levels(ocrprep_image_view(stored.image), &dark, &light)) {
        place_as_stored(facts, picture);
        status = pack_two_levels(ocrprep_image_view(stored.image), dark, light, picture, error);
    }
    ocrprep_image_free(stored.image);
    return status;
}

ocrprep_status picture_make(const ocrprep_document *document, int page, const page_facts *facts, ocrprep_view image,
                            page_picture *picture, ocrprep_error *error)
{
    /* Another decoder might not cope with a file that gave ours cause for a warning. */
    bool is_sound_jpeg = document->format == &jpeg_format && !facts->warning[0];
    jpeg_header header = is_sound_jpeg ? read_jpeg_header(document->bytes, document->size) : (jpeg_header){0};
    if (header.channels > 0)
        take_jpeg(document, facts, header, picture);
    else if ((int64_t)facts->width * facts->height != (int64_t)facts->stored_width * facts->stored_height)
        TRY(pack_stretched(document, page, facts, picture, error));
    if (picture->dictionary.size == 0)
        TRY(pack_pixels(image, picture, error));
    return picture->dictionary.failed ? FAIL_MEMORY(error) : buffer_status(&picture->bytes, error);
}

void picture_clear(page_picture *picture)
{
    buffer_free(&picture->dictionary);
    buffer_free(&picture->bytes);
}
