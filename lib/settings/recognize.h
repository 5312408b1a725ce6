/* How crops are prepared for a recogniser. */
#ifndef SETTINGS_RECOGNIZE_H
#define SETTINGS_RECOGNIZE_H

#include "settings/table.h"

#define MOST_LINE_WIDTH 1048576 /* pixels, of a line scaled for a recogniser */
#define MOST_BATCH_SIZE 4096

typedef enum tensor_channels { TENSOR_BGR, TENSOR_RGB, TENSOR_GREY } tensor_channels;

typedef struct recognize_settings {
    int height;
    int min_width, max_width; /* of a batch; a max_width of 0 is no limit */
    int batch_size;
    tensor_channels channels;
    double min_text_score;
} recognize_settings;

extern const setting_group recognize_group;

#endif
