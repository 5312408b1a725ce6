/* Frames in any order, from a decoder that can only draw each frame on the one before. */
#ifndef CODECS_ANIMATION_H
#define CODECS_ANIMATION_H

#include "codecs/format.h"

#include <pthread.h>

/* Draws a frame, and points `canvas` at the RGBA result. `index` is 0, or one more than in the last call. */
typedef ocrprep_status frame_drawer(const ocrprep_document *document, int index, const uint8_t **canvas,
                                    ocrprep_error *error);

/* Threads ask for frames a little out of order. Keeping a few that were passed saves starting again for each. */
#define FRAMES_KEPT 16

typedef struct animation {
    pthread_mutex_t lock;
    frame_drawer *draw;
    int next;
    int first_damaged; /* INT_MAX while none is known */
    struct kept_frame {
        int index;
        ocrprep_image *image;
    } kept[FRAMES_KEPT];
} animation;

void animation_init(animation *frames, frame_drawer *draw);
/* Gives an admitted page its image. */
ocrprep_status animation_read(animation *frames, const ocrprep_document *document, int index, stored_page *page,
                              ocrprep_error *error);
void animation_free(animation *frames);

#endif
