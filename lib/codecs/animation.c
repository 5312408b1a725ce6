#include "codecs/animation.h"

#include <limits.h>

#define MOST_BYTES_KEPT ((size_t)128 << 20)

void animation_init(animation *frames, frame_drawer *draw)
{
    *frames = (animation){PTHREAD_MUTEX_INITIALIZER, draw, .first_damaged = INT_MAX};
}

void animation_free(animation *frames)
{
    for (int i = 0; i < FRAMES_KEPT; i++)
        ocrprep_image_free(frames->kept[i].image);
}

static ocrprep_status draw_up_to(animation *frames, const ocrprep_document *document, int index, stored_page *page,
                                 ocrprep_error *error)
{
    int width = page->facts.stored_width, height = page->facts.stored_height;
    ocrprep_view canvas = {NULL, width, height, 4, 4 * (size_t)width};
    int keep = (int)MIN(FRAMES_KEPT, MOST_BYTES_KEPT / (canvas.stride * height));
    for (int at = index < frames->next ? 0 : frames->next; at <= index; at++) {
        ocrprep_status status = frames->draw(document, at, &canvas.pixels, error);
        frames->next = status == OCRPREP_OK ? at + 1 : 0;
        if (status == OCRPREP_BAD_DATA)
            frames->first_damaged = at;
        TRY(status);
        if (at < index && index - at <= keep) {
            struct kept_frame *slot = &frames->kept[at % keep];
            ocrprep_image_free(slot->image);
            *slot = (struct kept_frame){at, NULL};
            TRY(image_copy(canvas, &slot->image, error));
        }
    }
    return image_copy(canvas, &page->image, error);
}

static ocrprep_status find_frame(animation *frames, const ocrprep_document *document, int index, stored_page *page,
                                 ocrprep_error *error)
{
    for (struct kept_frame *slot = frames->kept; slot < frames->kept + FRAMES_KEPT; slot++) {
        if (slot->image && slot->index == index) {
            page->image = slot->image;
            slot->image = NULL;
            return OCRPREP_OK;
        }
    }
    /* One message for all that follow, so that it does not depend on which was asked for first. */
    ocrprep_status status = OCRPREP_BAD_DATA;
    if (index <= frames->first_damaged)
        status = draw_up_to(frames, document, index, page, error);
    if (index > frames->first_damaged)
        return FAIL(error, OCRPREP_BAD_DATA, "this frame is drawn on frame %d, which is damaged",
                    frames->first_damaged + 1);
    return status;
}

ocrprep_status animation_read(animation *frames, const ocrprep_document *document, int index, stored_page *page,
                              ocrprep_error *error)
{
    pthread_mutex_lock(&frames->lock);
    ocrprep_status status = find_frame(frames, document, index, page, error);
    pthread_mutex_unlock(&frames->lock);
    return status;
}
