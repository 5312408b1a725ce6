/* WebP, still and animated, through libwebp. */
#include "codecs/animation.h"
#include "codecs/exif.h"

#include <webp/decode.h>
#include <webp/demux.h>

enum { RIFF_HEADER_SIZE = 8 };

typedef struct webp_state {
    uint32_t width, height, flags;
    exif_facts exif;
    animation frames;
    WebPAnimDecoder *player; /* made at the first frame, since it allocates two canvases */
} webp_state;

static ocrprep_status draw_frame(const ocrprep_document *document, int index, const uint8_t **canvas,
                                 ocrprep_error *error)
{
    webp_state *state = document->state;
    if (!state->player)
        state->player = WebPAnimDecoderNew(&(WebPData){document->bytes, document->size}, NULL);
    if (!state->player)
        return FAIL(error, OCRPREP_BAD_DATA, "the WebP animation is damaged, or too large for the memory");
    if (index == 0)
        WebPAnimDecoderReset(state->player);
    uint8_t *pixels;
    int milliseconds;
    if (!WebPAnimDecoderGetNext(state->player, &pixels, &milliseconds))
        return FAIL_DAMAGED(error, "WebP", "a frame cannot be decoded");
    *canvas = pixels;
    return OCRPREP_OK;
}

static ocrprep_status open_webp(ocrprep_document *document, ocrprep_error *error)
{
    webp_state *state = document->state;
    animation_init(&state->frames, draw_frame);
    if (little_endian(document->bytes + 4, 4) > document->size - RIFF_HEADER_SIZE)
        return FAIL_CUT_OFF(error, "WebP");
    WebPDemuxer *chunks = WebPDemux(&(WebPData){document->bytes, document->size});
    if (!chunks)
        return FAIL_DAMAGED(error, "WebP", "its chunks cannot be read");
    state->width = WebPDemuxGetI(chunks, WEBP_FF_CANVAS_WIDTH);
    state->height = WebPDemuxGetI(chunks, WEBP_FF_CANVAS_HEIGHT);
    state->flags = WebPDemuxGetI(chunks, WEBP_FF_FORMAT_FLAGS);
    uint32_t frame_count = WebPDemuxGetI(chunks, WEBP_FF_FRAME_COUNT);
    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(chunks, "EXIF", 1, &exif))
        state->exif = exif_read(exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    WebPDemuxDelete(chunks);
    return document_set_page_count(document, frame_count, error);
}

static ocrprep_status read_still(const ocrprep_document *document, stored_page *page, ocrprep_error *error)
{
    WebPDecoderConfig config;
    if (!WebPInitDecoderConfig(&config))
        return FAIL(error, OCRPREP_MISSING, "libwebp is not the version that ocrprep was built with");
    if (WebPGetFeatures(document->bytes, document->size, &config.input) != VP8_STATUS_OK)
        return FAIL_DAMAGED(error, "WebP", "its header cannot be read");
    TRY(page_allocate(page, config.input.has_alpha ? 4 : 3, error));
    const ocrprep_image *image = page->image;
    config.output.colorspace = config.input.has_alpha ? MODE_RGBA : MODE_RGB;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = (WebPRGBABuffer){image->pixels, (int)image->stride, image->stride * image->height};
    VP8StatusCode code = WebPDecode(document->bytes, document->size, &config);
    if (code == VP8_STATUS_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    if (code != VP8_STATUS_OK || config.output.width != image->width || config.output.height != image->height)
        return FAIL_DAMAGED(error, "WebP", "its pixels cannot be decoded");
    return OCRPREP_OK;
}

static ocrprep_status read_webp(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    webp_state *state = document->state;
    page_take_exif(page, state->exif);
    TRY(page_admit(document, page, state->width, state->height, error));
    if (page->header_only)
        return OCRPREP_OK;
    if (state->flags & ANIMATION_FLAG)
        return animation_read(&state->frames, document, index, page, error);
    return read_still(document, page, error);
}

static void close_webp(void *state)
{
    webp_state *webp = state;
    animation_free(&webp->frames);
    WebPAnimDecoderDelete(webp->player);
}

static bool is_webp(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, "RIFF") && BYTES_AT(head, size, 8, "WEBP");
}

const image_format webp_format = {
    "WebP",
    ".webp ",
    is_webp,
    .open = open_webp,
    .read = read_webp,
    .close = close_webp,
    .state_size = sizeof(webp_state),
};
