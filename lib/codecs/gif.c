/* GIF. stb_image decodes each frame's pixels. We find the frames and stack them, because it would hold them all at
 * once, and it does not clear a frame that asks to be cleared. */
#include "codecs/animation.h"
#include "codecs/stb.h"

#include <stdlib.h>

enum { SCREEN_SIZE = 13, DESCRIPTOR_SIZE = 9, FULL_PALETTE_SIZE = 3 * 256 };
enum { EXTENSION = 0x21, IMAGE = 0x2c, TRAILER = 0x3b, GRAPHIC_CONTROL = 0xf9 };
enum { HAS_PALETTE = 0x80, INTERLACED = 0x40, HAS_TRANSPARENCY = 1 };
enum { DISPOSE_CLEAR = 2, DISPOSE_RESTORE = 3 };

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

typedef struct gif_frame {
    int left, top, width, height;
    uint8_t flags, control, transparent_index;
    span palette, codes;
} gif_frame;

typedef struct gif_state {
    gif_frame *items;
    size_t count, capacity;
    int width, height;
    animation frames;
    uint8_t *canvas, *saved; /* RGBA; `saved` is the canvas under a frame that will be taken back */
} gif_state;

static ocrprep_status take(span *rest, size_t size, span *taken, ocrprep_error *error)
{
    if (size > rest->size)
        return FAIL_CUT_OFF(error, "GIF");
    *taken = (span){rest->bytes, size};
    *rest = (span){rest->bytes + size, rest->size - size};
    return OCRPREP_OK;
}

/* Leaves `palette` alone if the flags announce none. */
static ocrprep_status take_palette(span *rest, uint8_t flags, span *palette, ocrprep_error *error)
{
    return flags & HAS_PALETTE ? take(rest, (size_t)6 << (flags & 7), palette, error) : OCRPREP_OK;
}

/* One byte, then pieces that each start with their length, up to an empty one. Extensions and pixels share this form.
 */
static ocrprep_status take_pieces(span *rest, span *pieces, ocrprep_error *error)
{
    size_t at = 1;
    while (at < rest->size && rest->bytes[at] != 0)
        at += 1 + rest->bytes[at];
    return take(rest, at + 1, pieces, error);
}

static ocrprep_status take_extension(span *rest, gif_frame *coming, ocrprep_error *error)
{
    span extension;
    TRY(take_pieces(rest, &extension, error));
    if (extension.bytes[0] == GRAPHIC_CONTROL && extension.bytes[1] >= 4) {
        coming->control = extension.bytes[2];
        coming->transparent_index = extension.bytes[5];
    }
    return OCRPREP_OK;
}

static ocrprep_status take_frame(span *rest, gif_frame frame, gif_state *state, ocrprep_error *error)
{
    span descriptor;
    TRY(take(rest, DESCRIPTOR_SIZE, &descriptor, error));
    frame.left = (int)little_endian(descriptor.bytes, 2);
    frame.top = (int)little_endian(descriptor.bytes + 2, 2);
    frame.width = (int)little_endian(descriptor.bytes + 4, 2);
    frame.height = (int)little_endian(descriptor.bytes + 6, 2);
    frame.flags = descriptor.bytes[8];
    TRY(take_palette(rest, frame.flags, &frame.palette, error));
    TRY(take_pieces(rest, &frame.codes, error));
    if (!frame.palette.bytes || frame.width == 0 || frame.height == 0)
        return FAIL_DAMAGED(error, "GIF", "a frame has no colours or no pixels");
    /* Some writers give too small a screen. It grows, so that nothing is cut off. */
    state->width = MAX(state->width, frame.left + frame.width);
    state->height = MAX(state->height, frame.top + frame.height);
    gif_frame *added = LIST_ADD(state);
    if (!added)
        return FAIL_MEMORY(error);
    *added = frame;
    return OCRPREP_OK;
}

/* Makes a GIF of this frame alone. */
static void isolate(const gif_frame *frame, buffer *out)
{
    static const uint8_t black[FULL_PALETTE_SIZE];
    const uint8_t size[] = {frame->width & 255, frame->width >> 8, frame->height & 255, frame->height >> 8};
    const uint8_t screen[] = {HAS_PALETTE | 7, 0, 0};
    const uint8_t control[] = {
        EXTENSION, GRAPHIC_CONTROL, 4, frame->control & HAS_TRANSPARENCY, 0, 0, frame->transparent_index, 0,
    };
    const uint8_t place[] = {IMAGE, 0, 0, 0, 0};
    buffer_add_text(out, "GIF89a");
    buffer_add(out, size, sizeof size);
    buffer_add(out, screen, sizeof screen);
    buffer_add(out, frame->palette.bytes, frame->palette.size);
    buffer_add(out, black, sizeof black - frame->palette.size);
    buffer_add(out, control, sizeof control);
    buffer_add(out, place, sizeof place);
    buffer_add(out, size, sizeof size);
    buffer_add_char(out, (char)(frame->flags & INTERLACED));
    buffer_add(out, frame->codes.bytes, frame->codes.size);
    buffer_add_char(out, TRAILER);
}

static uint8_t *frame_row(const gif_state *state, uint8_t *canvas, const gif_frame *frame, int y)
{
    return canvas + 4 * ((size_t)(frame->top + y) * state->width + frame->left);
}

static int disposal(const gif_frame *frame)
{
    return frame->control >> 2 & 7;
}

static void dispose(gif_state *state, const gif_frame *frame)
{
    for (int y = 0; y < frame->height; y++) {
        uint8_t *row = frame_row(state, state->canvas, frame, y);
        if (disposal(frame) == DISPOSE_CLEAR)
            memset(row, 0, 4 * (size_t)frame->width);
        else if (disposal(frame) == DISPOSE_RESTORE)
            memcpy(row, frame_row(state, state->saved, frame, y), 4 * (size_t)frame->width);
    }
}

static ocrprep_status paint(gif_state *state, const gif_frame *frame, const ocrprep_image *pixels, ocrprep_error *error)
{
    for (int y = 0; y < frame->height; y++) {
        const uint8_t *from = image_row(pixels, y);
        uint8_t *to = frame_row(state, state->canvas, frame, y);
        if (disposal(frame) == DISPOSE_RESTORE)
            memcpy(frame_row(state, state->saved, frame, y), to, pixels->stride);
        for (size_t i = 0; i < pixels->stride; i += 4) {
            if (from[i + 3])
                memcpy(to + i, from + i, 4);
            else if (!(frame->control & HAS_TRANSPARENCY))
                return FAIL_CUT_OFF(error, "GIF"); /* stb leaves clear what the codes did not reach */
        }
    }
    return OCRPREP_OK;
}

static ocrprep_status start_canvas(gif_state *state, ocrprep_error *error)
{
    size_t area = (size_t)state->width * state->height;
    bool restores = false;
    for (size_t i = 0; i < state->count; i++)
        restores |= disposal(&state->items[i]) == DISPOSE_RESTORE;
    free(state->canvas);
    state->canvas = alloc_zeroed(area, restores ? 8 : 4);
    if (!state->canvas)
        return FAIL_MEMORY(error);
    state->saved = state->canvas + 4 * area;
    return OCRPREP_OK;
}

static ocrprep_status draw_frame(const ocrprep_document *document, int index, const uint8_t **canvas,
                                 ocrprep_error *error)
{
    gif_state *state = document->state;
    const gif_frame *frame = &state->items[index];
    if (index == 0)
        TRY(start_canvas(state, error));
    else
        dispose(state, frame - 1);
    *canvas = state->canvas;

    buffer file = {0};
    ocrprep_image *pixels = NULL;
    isolate(frame, &file);
    ocrprep_status status = buffer_status(&file, error);
    if (status == OCRPREP_OK)
        status = stb_decode_gif((const uint8_t *)file.data, file.size, &pixels, error);
    if (status == OCRPREP_OK)
        status = paint(state, frame, pixels, error);
    ocrprep_image_free(pixels);
    buffer_free(&file);
    return status;
}

static ocrprep_status open_gif(ocrprep_document *document, ocrprep_error *error)
{
    gif_state *state = document->state;
    animation_init(&state->frames, draw_frame);
    span rest = {document->bytes, document->size}, screen, palette = {0}, kind;
    TRY(take(&rest, SCREEN_SIZE, &screen, error));
    state->width = (int)little_endian(screen.bytes + 6, 2);
    state->height = (int)little_endian(screen.bytes + 8, 2);
    TRY(take_palette(&rest, screen.bytes[10], &palette, error));
    for (gif_frame coming = {.palette = palette};;) {
        TRY(take(&rest, 1, &kind, error));
        switch (kind.bytes[0]) {
        case EXTENSION:
            TRY(take_extension(&rest, &coming, error));
            break;
        case IMAGE:
            TRY(take_frame(&rest, coming, state, error));
            TRY(document_set_page_count(document, (int64_t)state->count, error));
            coming = (gif_frame){.palette = palette};
            break;
        case TRAILER:
            return document_set_page_count(document, (int64_t)state->count, error);
        case 0: /* some writers end their pieces twice */
            break;
        default:
            return FAIL_DAMAGED(error, "GIF", "a block is of no known kind");
        }
    }
}

static ocrprep_status read_gif(const ocrprep_document *document, int index, stored_page *page, ocrprep_error *error)
{
    gif_state *state = document->state;
    TRY(page_admit(document, page, state->width, state->height, error));
    return page->header_only ? OCRPREP_OK : animation_read(&state->frames, document, index, page, error);
}

static void close_gif(void *state)
{
    gif_state *gif = state;
    animation_free(&gif->frames);
    free(gif->items);
    free(gif->canvas);
}

static bool is_gif(const uint8_t *head, size_t size)
{
    return BYTES_AT(head, size, 0, "GIF87a") || BYTES_AT(head, size, 0, "GIF89a");
}

const image_format gif_format = {
    "GIF", ".gif ", is_gif, .open = open_gif, .read = read_gif, .close = close_gif, .state_size = sizeof(gif_state),
};
