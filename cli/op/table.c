#include "op/op.h"

extern const op_spec detection_prehandle_op, find_contours_op, batch_dilate_polys_op, resize_and_clip_polys_op,
    detection_posthandle_op, identify_prehandle_op, recognition_prehandle_op, batch_enqueue_op, dequeue_op;

extern const op_spec image_process_op, preprocess_info_op, argmin_op, argmax_op;

const op_spec *const op_table[] = {
    &detection_prehandle_op,
    &find_contours_op,
    &batch_dilate_polys_op,
    &resize_and_clip_polys_op,
    &detection_posthandle_op,
    &identify_prehandle_op,
    &recognition_prehandle_op,
    &batch_enqueue_op,
    &dequeue_op,
    &image_process_op,
    &preprocess_info_op,
    &argmin_op,
    &argmax_op,
    NULL,
};
