/* JPEG 2000, as a JP2 file or a bare codestream: its headers, and decoding it through OpenJPEG. */
#include "codecs/jpeg2000.h"

#include "codecs/boxes.h"
#include "codecs/exif.h"
#include "core/library.h"

#include <math.h>
#include <stdio.h>

/* clang-format off */
#define OPENJPEG_FUNCTIONS(X) \
    X(opj_create_decompress) X(opj_decode) X(opj_decoder_set_strict_mode) X(opj_destroy_codec) \
    X(opj_image_destroy) X(opj_read_header) X(opj_set_default_decoder_parameters) X(opj_set_error_handler) \
    X(opj_setup_decoder) X(opj_stream_create) X(opj_stream_destroy) X(opj_stream_set_read_function) \
    X(opj_stream_set_seek_function) X(opj_stream_set_skip_function) X(opj_stream_set_user_data) \
    X(opj_stream_set_user_data_length)
/* clang-format on */

static struct {
    OPENJPEG_FUNCTIONS(LIBRARY_POINTER)
} openjpeg;
static lazy_library library = {"reading JPEG 2000", "libopenjp2.so.7", "libopenjp2-7",
                               LIBRARY_TABLE(openjpeg, OPENJPEG_FUNCTIONS)};

#define NAME JPEG_2000_NAME
#define JP2_START "\0\0\0\x0cjP  "
#define CODESTREAM_START "\xff\x4f\xff\x51"
#define CODESTREAM_END "\xff\xd9"
/* The identifier of the box that holds EXIF. */
#define EXIF_UUID "JpgTiffExif->JP2"

/* Where a codestream states its sizes. Each pair of numbers is across, then down. */
enum { GRID_AT = 8, IMAGE_CORNER_AT = 16, TILE_SIZE_AT = 24, TILE_CORNER_AT = 32, COMPONENTS_AT = 40, SIZES_END = 42 };
enum { LEAST_TILE_BYTES = 14, RESOLUTION_SIZE = 10, STREAM_BLOCK = 1 << 16 };
/* CMYK with alpha. OpenJPEG takes four bytes for each sample of each component. */
#define MOST_COMPONENTS 5

typedef struct jpeg2000_reader {
    const ocrprep_document *document;
    size_t position;
    char complaint[200]; /* OpenJPEG's first error */
    opj_stream_t *stream;
    opj_codec_t *codec;
    opj_image_t *image;
} jpeg2000_reader;

static bool is_bare(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, CODESTREAM_START);
}

/* The box holds pixels to the metre, down and then across: two fractions, and then a power of ten for each. */
static void read_resolution(file_box file, stored_page *page)
{
    file_box both = box_find(box_find(file, "jp2h"), "res "), box = box_find(both, "resc");
    if (box.size < RESOLUTION_SIZE)
        box = box_find(both, "resd");
    double dpi[2] = {0};
    for (size_t i = 0; i < 2 && box.size >= RESOLUTION_SIZE; i++)
        dpi[i] = METRES_PER_INCH * big_endian(box.bytes + 4 * i, 2) / MAX(big_endian(box.bytes + 4 * i + 2, 2), 1) *
                 pow(10, (int8_t)box.bytes[8 + i]);
    if (dpi[0] > 0 && dpi[1] > 0) {
        page->facts.dpi = dpi[1];
        page->pixel_aspect = dpi[1] / dpi[0];
    }
}

static void read_boxes(file_box file, stored_page *page)
{
    const size_t skipped = strlen(EXIF_UUID);
    for (file_box rest = file, box; box_take(&rest, "uuid", &box);)
        if (BYTES_AT(box.bytes, box.size, 0, EXIF_UUID))
            page_take_exif(page, exif_read(box.bytes + skipped, box.size - skipped));
    read_resolution(file, page);
}

/* OpenJPEG allocates for every tile and component as it reads the header, so those are checked before it sees them. */
static ocrprep_status admit(const ocrprep_document *document, file_box codestream, stored_page *page,
                            ocrprep_error *error)
{
    /* A cut-off codestream can decode as a blurred or partly grey page. Coded pixels never hold the end marker. */
    if (codestream.is_cut_off || codestream.size < SIZES_END ||
        !memmem(codestream.bytes + SIZES_END, codestream.size - SIZES_END, CODESTREAM_END, 2))
        return FAIL_CUT_OFF(error, NAME);
    if (!is_bare(codestream.bytes, codestream.size))
        return FAIL_DAMAGED(error, NAME, "its codestream does not begin with a header");
    int64_t sides[2];
    double tiles = 1;
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *numbers = codestream.bytes + 4 * i;
        int64_t grid = big_endian(numbers + GRID_AT, 4);
        sides[i] = grid - big_endian(numbers + IMAGE_CORNER_AT, 4);
        tiles *= ceil((double)(grid - big_endian(numbers + TILE_CORNER_AT, 4)) /
                      MAX(big_endian(numbers + TILE_SIZE_AT, 4), 1));
    }
    TRY(page_admit(document, page, sides[0], sides[1], error));
    if (tiles * LEAST_TILE_BYTES > (double)codestream.size)
        return FAIL_DAMAGED(error, NAME, "it is too short for the tiles that it claims");
    uint32_t components = big_endian(codestream.bytes + COMPONENTS_AT, 2);
    if (components > MOST_COMPONENTS)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the " NAME " image has %u components; the limit is %d", components,
                    MOST_COMPONENTS);
    return OCRPREP_OK;
}

static OPJ_SIZE_T read_bytes(void *bytes, OPJ_SIZE_T size, void *reader)
{
    jpeg2000_reader *self = reader;
    size = MIN(size, self->document->size - self->position);
    memcpy(bytes, self->document->bytes + self->position, size);
    self->position += size;
    return size > 0 ? size : (OPJ_SIZE_T)-1;
}

static OPJ_BOOL seek(OPJ_OFF_T position, void *reader)
{
    jpeg2000_reader *self = reader;
    if (position < 0 || (size_t)position > self->document->size)
        return OPJ_FALSE;
    self->position = position;
    return OPJ_TRUE;
}

static OPJ_OFF_T skip(OPJ_OFF_T size, void *reader)
{
    return seek((OPJ_OFF_T)((jpeg2000_reader *)reader)->position + size, reader) ? size : -1;
}

static void keep_first(const char *message, void *reader)
{
    jpeg2000_reader *self = reader;
    if (!self->complaint[0])
        snprintf(self->complaint, sizeof self->complaint, "%.*s", (int)strcspn(message, "\n"), message);
}

static ocrprep_status decode(jpeg2000_reader *self, ocrprep_error *error)
{
    const ocrprep_document *document = self->document;
    self->stream = openjpeg.opj_stream_create(STREAM_BLOCK, OPJ_STREAM_READ);
    self->codec =
        openjpeg.opj_create_decompress(is_bare(document->bytes, document->size) ? OPJ_CODEC_J2K : OPJ_CODEC_JP2);
    if (!self->stream || !self->codec)
        return FAIL_MEMORY(error);
    openjpeg.opj_stream_set_user_data(self->stream, self, NULL);
    openjpeg.opj_stream_set_user_data_length(self->stream, document->size);
    openjpeg.opj_stream_set_read_function(self->stream, read_bytes);
    openjpeg.opj_stream_set_seek_function(self->stream, seek);
    openjpeg.opj_stream_set_skip_function(self->stream, skip);
    openjpeg.opj_set_error_handler(self->codec, keep_first, self);
    opj_dparameters_t parameters;
    openjpeg.opj_set_default_decoder_parameters(&parameters);
    if (openjpeg.opj_setup_decoder(self->codec, &parameters) &&
        openjpeg.opj_decoder_set_strict_mode(self->codec, OPJ_TRUE) &&
        openjpeg.opj_read_header(self->stream, self->codec, &self->image) &&
        openjpeg.opj_decode(self->codec, self->stream, self->image))
        return OCRPREP_OK;
    return FAIL_DAMAGED(error, NAME, self->complaint[0] ? self->complaint : "its pixels cannot be decoded");
}

static ocrprep_status read_jpeg2000(const ocrprep_document *document, int index, stored_page *page,
                                    ocrprep_error *error)
{
    (void)index;
    file_box file = {document->bytes, document->size}, codestream = file;
    if (!is_bare(file.bytes, file.size)) {
        read_boxes(file, page);
        codestream = box_find(file, "jp2c");
        int count = 0;
        for (file_box other; box_take(&file, "jp2c", &other);)
            count++;
        if (count > 1)
            page_add_warning(page, "only the first of the file's %d pictures was read", count);
    }
    TRY(admit(document, codestream, page, error));
    if (page->header_only)
        return OCRPREP_OK;

    TRY(library_load(&library, error));
    jpeg2000_reader self = {document};
    ocrprep_status status = decode(&self, error);
    openjpeg.opj_destroy_codec(self.codec);
    openjpeg.opj_stream_destroy(self.stream);
    if (status == OCRPREP_OK)
        status = jpeg2000_take_pixels(self.image, page, error);
    openjpeg.opj_image_destroy(self.image);
    return status;
}

static bool is_jpeg2000(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, JP2_START) || is_bare(head, size);
}

const image_format jpeg2000_format = {NAME, ".jp2 .j2k .j2c .jpc .jpf .jpx ", is_jpeg2000, .read = read_jpeg2000};
