/* JPEG in and out, through libjpeg-turbo. Its libjpeg interface is used because it tells one warning from another. */
#include "codecs/encode.h"
#include "codecs/exif.h"
#include "codecs/format.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

/* libjpeg reports a failure by a call that must not return. */
typedef struct jpeg_trap {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    ocrprep_status status;
    ocrprep_error *error;
    stored_page *page; /* NULL when encoding */
    int max_scans;
    bool has_exif;
} jpeg_trap;

static _Noreturn void escape(jpeg_trap *trap, ocrprep_status status)
{
    trap->status = status;
    longjmp(trap->escape, 1);
}

static _Noreturn void on_failure(j_common_ptr codec)
{
    jpeg_trap *trap = (jpeg_trap *)codec->err;
    char message[JMSG_LENGTH_MAX];
    trap->manager.format_message(codec, message);
    switch (trap->manager.msg_code) {
    case JERR_OUT_OF_MEMORY:
        escape(trap, FAIL_MEMORY(trap->error));
    case JWRN_JPEG_EOF:
    case JWRN_HIT_MARKER:
        escape(trap, FAIL_CUT_OFF(trap->error, "JPEG"));
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_IMAGE_TOO_BIG:
    case JERR_EMPTY_IMAGE: /* the height comes after the pixels */
    case JERR_CONVERSION_NOTIMPL:
        escape(trap, FAIL(trap->error, OCRPREP_UNSUPPORTED, "this kind of JPEG is not supported: %s", message));
    default:
        escape(trap, FAIL_DAMAGED(trap->error, "JPEG", message));
    }
}

/* libjpeg calls it a warning when it makes up pixels. Only the oddities that leave them whole are let through. */
static void on_message(j_common_ptr codec, int level)
{
    jpeg_trap *trap = (jpeg_trap *)codec->err;
    if (level >= 0)
        return;
    switch (trap->manager.msg_code) {
    case JWRN_EXTRANEOUS_DATA:
        if (trap->manager.num_warnings++ == 0)
            page_add_warning(trap->page, "the JPEG data holds stray bytes, which can be a sign of damage");
        break;
    case JWRN_ADOBE_XFORM:
    case JWRN_JFIF_MAJOR:
    case JWRN_NOT_SEQUENTIAL:
        break;
    default:
        on_failure(codec);
    }
}

static struct jpeg_error_mgr *set_trap(jpeg_trap *trap, ocrprep_error *error)
{
    jpeg_std_error(&trap->manager);
    trap->manager.error_exit = on_failure;
    trap->manager.emit_message = on_message;
    trap->error = error;
    return &trap->manager;
}

/* Each scan costs a pass over the whole image, and can take only a few bytes of the file. */
static void count_scans(j_common_ptr codec)
{
    jpeg_trap *trap = (jpeg_trap *)codec->err;
    if (((j_decompress_ptr)codec)->input_scan_number > trap->max_scans)
        escape(trap, FAIL(trap->error, OCRPREP_TOO_LARGE,
                          "the JPEG has more than the limit of %d scans (raise it with --max-scans)", trap->max_scans));
}

/* Stands in for jpeg_save_markers(), whose time grows with the square of their number before version 3.0.4. */
static boolean take_exif(j_decompress_ptr decoder)
{
    jpeg_trap *trap = (jpeg_trap *)decoder->err;
    struct jpeg_source_mgr *rest = decoder->src; /* all that is left of the file */
    size_t size = rest->bytes_in_buffer < 2 ? 2 : MAX(big_endian(rest->next_input_byte, 2), 2);
    if (size > rest->bytes_in_buffer)
        escape(trap, FAIL_CUT_OFF(trap->error, "JPEG"));
    if (!trap->has_exif && decoder->input_scan_number == 0 && BYTES_AT(rest->next_input_byte, size, 2, EXIF_PREFIX)) {
        page_take_exif(trap->page, exif_read(rest->next_input_byte + 2, size - 2));
        trap->has_exif = true;
    }
    rest->skip_input_data(decoder, (long)size);
    return TRUE;
}

/* JPEG files store inks inverted, as Adobe's programs write them: 255 is no ink. */
static void inks_to_rgb(const uint8_t *inks, uint8_t *rgb, int width)
{
    for (int x = 0; x < width; x++, inks += 4)
        for (int c = 0; c < 3; c++)
            *rgb++ = light_through(inks[c], inks[3]);
}

static void read_rows(j_decompress_ptr decoder, ocrprep_image *image)
{
    JSAMPARRAY inks = NULL;
    if (decoder->out_color_space == JCS_CMYK)
        inks = decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE, 4 * decoder->output_width, 1);
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = image_row(image, y);
        jpeg_read_scanlines(decoder, inks ? inks : &row, 1);
        if (inks)
            inks_to_rgb(inks[0], row, image->width);
    }
}

static ocrprep_status decode(const ocrprep_document *document, j_decompress_ptr decoder, jpeg_trap *trap)
{
    stored_page *page = trap->page;
    struct jpeg_progress_mgr progress = {.progress_monitor = count_scans};
    if (setjmp(trap->escape))
        return trap->status;
    jpeg_create_decompress(decoder);
    decoder->progress = &progress;
    jpeg_mem_src(decoder, document->bytes, document->size);
    jpeg_set_marker_processor(decoder, JPEG_APP0 + 1, take_exif);
    jpeg_read_header(decoder, TRUE);
    if (decoder->density_unit > 0) /* JFIF numbers the same units from one lower */
        page->facts.dpi = dpi_of(decoder->X_density, decoder->density_unit + 1);
    TRY(page_admit(document, page, decoder->image_width, decoder->image_height, trap->error));
    if (page->header_only)
        return OCRPREP_OK;

    if (decoder->out_color_space != JCS_GRAYSCALE && decoder->out_color_space != JCS_CMYK)
        decoder->out_color_space = JCS_RGB;
    TRY(page_allocate(page, decoder->out_color_space == JCS_GRAYSCALE ? 1 : 3, trap->error));
    jpeg_start_decompress(decoder);
    read_rows(decoder, page->image);
    jpeg_finish_decompress(decoder);
    return OCRPREP_OK;
}

static ocrprep_status read_jpeg(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    (void)index;
    jpeg_trap trap = {.page = page, .max_scans = document->settings.max_scans};
    struct jpeg_decompress_struct decoder = {.err = set_trap(&trap, error)};
    ocrprep_status status = decode(document, &decoder, &trap);
    jpeg_destroy_decompress(&decoder);
    return status;
}

static bool is_jpeg(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, "\xff\xd8\xff");
}

const image_format jpeg_format = {"JPEG", ".jpg .jpeg .jpe .jfif ", is_jpeg, .read = read_jpeg};

typedef struct buffer_destination {
    struct jpeg_destination_mgr manager;
    buffer *out;
    JOCTET piece[4096];
} buffer_destination;

static void start_piece(j_compress_ptr encoder)
{
    buffer_destination *destination = (buffer_destination *)encoder->dest;
    destination->manager.next_output_byte = destination->piece;
    destination->manager.free_in_buffer = sizeof destination->piece;
}

static boolean add_full_piece(j_compress_ptr encoder)
{
    buffer_destination *destination = (buffer_destination *)encoder->dest;
    buffer_add(destination->out, destination->piece, sizeof destination->piece);
    start_piece(encoder);
    return TRUE;
}

static void add_last_piece(j_compress_ptr encoder)
{
    buffer_destination *destination = (buffer_destination *)encoder->dest;
    buffer_add(destination->out, destination->piece, sizeof destination->piece - destination->manager.free_in_buffer);
}

static ocrprep_status encode(ocrprep_view image, int quality, j_compress_ptr encoder, buffer_destination *destination)
{
    jpeg_trap *trap = (jpeg_trap *)encoder->err;
    if (setjmp(trap->escape))
        return trap->status;
    jpeg_create_compress(encoder);
    encoder->dest = &destination->manager;
    encoder->image_width = image.width;
    encoder->image_height = image.height;
    encoder->input_components = image.channels;
    encoder->in_color_space = image.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(encoder);
    jpeg_set_quality(encoder, quality, TRUE);
    /* Halving the colour's resolution would smear thin coloured strokes. */
    encoder->comp_info[0].h_samp_factor = encoder->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(encoder, TRUE);
    while (encoder->next_scanline < encoder->image_height) {
        JSAMPROW row = (JSAMPROW)view_row(image, (int)encoder->next_scanline);
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
    return buffer_status(destination->out, trap->error);
}

ocrprep_status encode_jpeg(ocrprep_view image, int quality, buffer *out, ocrprep_error *error)
{
    if (image.channels != 1 && image.channels != 3)
        return FAIL(error, OCRPREP_UNSUPPORTED, "JPEG holds 1 or 3 channels, not %d; use PNG", image.channels);
    if (MAX(image.width, image.height) > JPEG_MAX_DIMENSION)
        return FAIL(error, OCRPREP_UNSUPPORTED, "the image is %d x %d, and JPEG allows %ld pixels a side; use PNG",
                    image.width, image.height, JPEG_MAX_DIMENSION);
    jpeg_trap trap = {0};
    struct jpeg_compress_struct encoder = {.err = set_trap(&trap, error)};
    buffer_destination destination = {
        {.init_destination = start_piece, .empty_output_buffer = add_full_piece, .term_destination = add_last_piece},
        out,
    };
    ocrprep_status status = encode(image, quality, &encoder, &destination);
    jpeg_destroy_compress(&encoder);
    return status;
}
