/* How labels are read and written. */
#ifndef SETTINGS_LABELS_H
#define SETTINGS_LABELS_H

#include "settings/table.h"

typedef enum corner_rule { CORNERS_AUTO, CORNERS_FIRST, CORNERS_GEOMETRY } corner_rule;
typedef enum label_frame { FRAME_DISPLAYED, FRAME_STORED } label_frame;
typedef enum mismatch_rule { MISMATCH_FAIL, MISMATCH_SCALE, MISMATCH_KEEP } mismatch_rule;
typedef enum icdar_fields { ICDAR_AUTO, ICDAR_TEXT, ICDAR_SCORE, ICDAR_SCORE_TEXT } icdar_fields;
typedef enum icdar_box { BOX_AUTO, BOX_CORNERS, BOX_SIZE } icdar_box;
typedef enum labelme_text { LABELME_AUTO, LABELME_LABEL, LABELME_DESCRIPTION } labelme_text;
typedef enum image_paths { PATHS_AUTO, PATHS_NAME, PATHS_ABSOLUTE } image_paths;

typedef struct labels_settings {
    const char *from, *encoding;
    corner_rule corners;
    label_frame frame;
    mismatch_rule size_mismatch;
    text_list region_types;
    icdar_fields icdar_fields;
    icdar_box icdar_box;
    labelme_text labelme_text;
    image_paths image_paths;
    const char *image_url;
    bool polygons;
    const char *text_from, *transcript;
    bool boxes_only; /* no option sets it: the caller uses no texts, so a file that leaves them in doubt is read */
} labels_settings;

extern const setting_group labels_group;

#endif
