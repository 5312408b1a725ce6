/* Ascend's OCR operators. */
#include "op/op.h"

#include <ocrprep/operators.h>

#include <stdio.h>

/* clang-format off */
#define FORMAT_PARAMETER {"data_format", "NHWC", "NHWC or NCHW"}
#define POLYS_PARAMETERS \
    {"polys_data", NULL, "int32 [L]: x0,y0,x1,y1,... of each polygon in turn"}, \
    {"polys_offset", NULL, "int32 [n]: where each polygon starts in polys_data"}, \
    {"polys_size", NULL, "int32 [n]: twice each polygon's number of points"}
#define IMGS_PARAMETERS \
    {"imgs_data", NULL, "uint8 [L]: images, back to back"}, \
    {"imgs_offset", NULL, "int32 [n]: where each image starts in imgs_data"}, \
    {"imgs_size", NULL, "int32 [n,3]: each image's shape"}
/* clang-format on */

static const char *const pad_modes[] = {"REPLICATE", "ZERO", NULL};

static ocrprep_data_format data_format(op_call *call)
{
    return op_choice(call, "data_format", (const char *const[]){"NHWC", "NCHW", NULL});
}

/* The list borrows its tensors from the call. */
static ocrprep_packed polys_input(op_call *call)
{
    ocrprep_packed list;
    list.data = (ocrprep_tensor *)op_vector(call, "polys_data", OCRPREP_INT32);
    list.offset = (ocrprep_tensor *)op_vector(call, "polys_offset", OCRPREP_INT32);
    list.size = (ocrprep_tensor *)op_vector(call, "polys_size", OCRPREP_INT32);
    return list;
}

static ocrprep_packed imgs_input(op_call *call)
{
    ocrprep_packed list;
    list.data = (ocrprep_tensor *)op_tensor(call, "imgs_data");
    list.offset = (ocrprep_tensor *)op_vector(call, "imgs_offset", OCRPREP_INT32);
    list.size = (ocrprep_tensor *)op_tensor(call, "imgs_size");
    return list;
}

static void output_list(op_call *call, const char *stem, ocrprep_packed list)
{
    ocrprep_tensor *tensors[] = {list.data, list.offset, list.size};
    const char *parts[] = {"data", "offset", "size"};
    for (int i = 0; i < 3; i++) {
        char name[64];
        snprintf(name, sizeof name, "%s_%s", stem, parts[i]);
        op_output(call, name, tensors[i]);
    }
}

static void detection_prehandle(op_call *call)
{
    ocrprep_data_format format = data_format(call);
    const ocrprep_tensor *img = op_picture(call, "img", format == OCRPREP_NCHW);
    ocrprep_pipeline *pipeline = NULL;
    if (op_ready(call) && op_has(call, "pipeline"))
        op_check(call, ocrprep_pipeline_load(op_text(call, "pipeline"), &pipeline, op_error(call)));
    ocrprep_tensor *resized = NULL;
    float h_scale = 0, w_scale = 0;
    if (op_ready(call))
        op_check(call,
                 ocrprep_op_detection_prehandle(img, format, pipeline, &resized, &h_scale, &w_scale, op_error(call)));
    ocrprep_pipeline_free(pipeline);
    op_output(call, "resized_img", resized);
    op_output_scalar(call, "h_scale", OCRPREP_FLOAT32, &h_scale);
    op_output_scalar(call, "w_scale", OCRPREP_FLOAT32, &w_scale);
}

const op_spec detection_prehandle_op = {
    "OCRDetectionPreHandle",
    "stretch an image to a detector's square of 480, 960 or 1920",
    (const op_parameter[]){
        {"img", NULL, "an image, or uint8 [H,W,3] or [3,H,W]"},
        FORMAT_PARAMETER,
        {"pipeline", OP_OPTIONAL, "take the size from this pipeline, such as paddleocr"},
        {NULL},
    },
    "resized_img, h_scale, w_scale",
    detection_prehandle,
};

static void find_contours(op_call *call)
{
    const ocrprep_tensor *img = op_tensor(call, "img");
    int value_mode = op_integer(call, "value_mode");
    ocrprep_packed polys = {0};
    if (op_ready(call))
        op_check(call, ocrprep_op_find_contours(img, value_mode, &polys, op_error(call)));
    output_list(call, "polys", polys);
}

const op_spec find_contours_op = {
    "OCRFindContours",
    "trace the borders in a mask",
    (const op_parameter[]){
        {"img", NULL, "a grey image, or uint8 [H,W]; all but 0 is text"},
        {"value_mode", "0", "0 for a mask of 0 and 1, or 1 for one of 0 and 255"},
        {NULL},
    },
    "polys_data, polys_offset, polys_size",
    find_contours,
};

/* A grey image's 0 to 255 stand for 0 to 1, as with --score-map. */
static const ocrprep_tensor *score_input(op_call *call)
{
    const ocrprep_tensor *given = op_tensor(call, "score");
    if (!given || ocrprep_tensor_type(given) != OCRPREP_UINT8)
        return given;
    ocrprep_tensor *score =
        op_new_tensor(call, OCRPREP_FLOAT32, ocrprep_tensor_rank(given), ocrprep_tensor_shape(given));
    for (size_t i = 0; score && i < ocrprep_tensor_count(score); i++)
        ((float *)ocrprep_tensor_data(score))[i] = ((const uint8_t *)ocrprep_tensor_data(given))[i] / 255.0F;
    return score;
}

static void batch_dilate_polys(op_call *call)
{
    ocrprep_packed polys = polys_input(call), dilated = {0};
    const ocrprep_tensor *score = score_input(call);
    int min_border = op_integer(call, "min_border"), min_area = op_integer(call, "min_area_thr");
    double score_thr = op_real(call, "score_thr");
    double expand = op_real(call, op_has(call, "expands_cale") ? "expands_cale" : "expand_scale");
    if (op_ready(call))
        op_check(call, ocrprep_op_batch_dilate_polys(&polys, score, min_border, min_area, score_thr, expand, &dilated,
                                                     op_error(call)));
    output_list(call, "dilated_polys", dilated);
}

const op_spec batch_dilate_polys_op = {
    "BatchDilatePolys",
    "drop weak polygons and grow the others",
    (const op_parameter[]){
        POLYS_PARAMETERS,
        {"score", NULL, "float32 [H,W] probabilities, or a grey image"},
        {"min_border", "3", "the least thickness"},
        {"min_area_thr", "0", "the least area"},
        {"score_thr", "0.6", "the least mean probability"},
        {"expand_scale", "1.5", "grow by area x this / perimeter"},
        {"expands_cale", OP_OPTIONAL, "the same, as CANN spells it"},
        {NULL},
    },
    "dilated_polys_data, dilated_polys_offset, dilated_polys_size",
    batch_dilate_polys,
};

static void resize_and_clip_polys(op_call *call)
{
    ocrprep_packed polys = polys_input(call), clipped = {0};
    int height = op_integer(call, "img_h"), width = op_integer(call, "img_w");
    double h_scale = op_real(call, "h_scale"), w_scale = op_real(call, "w_scale");
    int32_t count = 0;
    if (op_ready(call))
        op_check(call, ocrprep_op_resize_and_clip_polys(&polys, height, width, h_scale, w_scale, &clipped, &count,
                                                        op_error(call)));
    output_list(call, "clipped_polys", clipped);
    op_output_scalar(call, "clipped_polys_num", OCRPREP_INT32, &count);
}

const op_spec resize_and_clip_polys_op = {
    "ResizeAndClipPolys",
    "scale polygons to the original image and clamp them into it",
    (const op_parameter[]){
        POLYS_PARAMETERS,
        {"img_h", NULL, "the original's height"},
        {"img_w", NULL, "the original's width"},
        {"h_scale", NULL, "what y is multiplied by"},
        {"w_scale", NULL, "what x is multiplied by"},
        {NULL},
    },
    "clipped_polys_data, clipped_polys_offset, clipped_polys_size, clipped_polys_num",
    resize_and_clip_polys,
};

static void detection_posthandle(op_call *call)
{
    ocrprep_data_format format = data_format(call);
    const ocrprep_tensor *img = op_picture(call, "img", format == OCRPREP_NCHW);
    ocrprep_packed polys = polys_input(call), imgs = {0};
    ocrprep_tensor *rect_points = NULL;
    if (op_ready(call))
        op_check(call, ocrprep_op_detection_posthandle(img, &polys, format, &imgs, &rect_points, op_error(call)));
    output_list(call, "imgs", imgs);
    op_output(call, "rect_points", rect_points);
}

const op_spec detection_posthandle_op = {
    "OCRDetectionPostHandle",
    "cut a straight crop for each polygon",
    (const op_parameter[]){
        {"img", NULL, "the original: an image, or uint8 [H,W,3] or [3,H,W]"},
        POLYS_PARAMETERS,
        FORMAT_PARAMETER,
        {NULL},
    },
    "imgs_data, imgs_offset, imgs_size, rect_points",
    detection_posthandle,
};

static void identify_prehandle(op_call *call)
{
    ocrprep_packed imgs = imgs_input(call);
    int size[2] = {0};
    op_integers(call, "size", 2, 2, size);
    bool keep_ratio = op_switch(call, "keep_ratio");
    ocrprep_data_format format = data_format(call);
    ocrprep_tensor *resized = NULL;
    if (op_ready(call))
        op_check(call,
                 ocrprep_op_identify_prehandle(&imgs, size[0], size[1], keep_ratio, format, &resized, op_error(call)));
    op_output(call, "resized_imgs", resized);
}

const op_spec identify_prehandle_op = {
    "OCRIdentifyPreHandle",
    "bring crops to one size for a classifier",
    (const op_parameter[]){
        IMGS_PARAMETERS,
        {"size", NULL, "height,width"},
        {"keep_ratio", "false", "fill the right with zeros instead of stretching"},
        FORMAT_PARAMETER,
        {NULL},
    },
    "resized_imgs",
    identify_prehandle,
};

static void recognition_prehandle(op_call *call)
{
    ocrprep_packed imgs = imgs_input(call);
    const ocrprep_tensor *langs = op_vector(call, "langs", OCRPREP_INT32);
    const ocrprep_tensor *scores = op_vector(call, "langs_score", OCRPREP_FLOAT32);
    ocrprep_piece_options options;
    ocrprep_piece_options_init(&options, sizeof options);
    options.batch_size = op_integer(call, "batch_size");
    options.data_format = data_format(call);
    options.pad_mode = op_choice(call, "pad_mode", pad_modes);
    options.lang_thresh = op_real(call, "lang_thresh");
    options.piece_height = op_integer(call, "piece_height");
    options.piece_width = op_integer(call, "piece_width");
    if (op_has(call, "overlap"))
        options.overlap = op_integer(call, "overlap");
    ocrprep_pieces pieces = {0};
    if (op_ready(call))
        op_check(call, ocrprep_op_recognition_prehandle(&imgs, langs, scores, &options, &pieces, op_error(call)));
    op_output(call, "imgs", pieces.imgs);
    op_output(call, "imgs_relation", pieces.imgs_relation);
    op_output(call, "imgs_lang", pieces.imgs_lang);
    op_output(call, "imgs_piece_fillers", pieces.imgs_piece_fillers);
}

const op_spec recognition_prehandle_op = {
    "OCRRecognitionPreHandle",
    "cut lines into pieces of one size, in batches of one language",
    (const op_parameter[]){
        IMGS_PARAMETERS,
        {"langs", NULL, "int32 [n]: each line's language"},
        {"langs_score", NULL, "float32 or float16 [n]: how sure that is"},
        {"batch_size", "8", "pieces in a batch"},
        FORMAT_PARAMETER,
        {"pad_mode", "REPLICATE", "complete a batch with its last piece, or with ZERO"},
        {"lang_thresh", "0.5", "a line that is less sure takes the others' language"},
        {"piece_height", "64", "in pixels"},
        {"piece_width", "512", "in pixels"},
        {"overlap", OP_OPTIONAL, "columns that two pieces share; twice the height if left out"},
        {NULL},
    },
    "imgs, imgs_relation, imgs_lang, imgs_piece_fillers",
    recognition_prehandle,
};

/* Names the types as NumPy does. */
static ocrprep_type output_type(op_call *call)
{
    const char *names[OCRPREP_UINT64 + 1] = {NULL};
    ocrprep_type types[OCRPREP_UINT64] = {0};
    for (int type = 1, count = 0; type <= OCRPREP_UINT64; type++)
        if ((names[count] = ocrprep_type_name(type)))
            types[count++] = type;
    return types[op_choice(call, "output_type", names)];
}

static void drain(op_call *call, ocrprep_queue *queue, const ocrprep_tensor *x, int32_t count)
{
    ocrprep_type type = op_has(call, "output_type") ? output_type(call) : ocrprep_tensor_type(x);
    int rank = ocrprep_tensor_rank(x), sides[OCRPREP_MAX_RANK] = {0};
    bool shaped = op_has(call, "output_shape");
    if (shaped)
        rank = op_integers(call, "output_shape", 1, OCRPREP_MAX_RANK, sides);
    int64_t shape[OCRPREP_MAX_RANK];
    for (int i = 0; i < rank; i++)
        shape[i] = shaped ? sides[i] : -1;
    for (int i = 0; i < count && op_ready(call); i++) {
        ocrprep_tensor *batch = NULL;
        op_check(call, ocrprep_dequeue(queue, type, rank, shape, 0, &batch, NULL, op_error(call)));
        char name[32];
        snprintf(name, sizeof name, "data_%04d", i);
        op_output(call, name, batch);
    }
    op_output_scalar(call, "enqueue_count", OCRPREP_INT32, &count);
}

/* A queue lives in one process, so both of its operators fill it and then drain it. */
static void pass_through_queue(op_call *call)
{
    const ocrprep_tensor *x = op_tensor(call, "x");
    int batch_size = op_integer(call, "batch_size"), depth = op_integer(call, "queue_depth"), count = 0;
    ocrprep_pad_mode pad_mode = op_choice(call, "pad_mode", pad_modes);
    const char *name = op_has(call, "queue_name") ? op_text(call, "queue_name") : NULL;
    uint32_t id = op_integer(call, "queue_id");
    ocrprep_queues *queues = NULL;
    ocrprep_queue *queue = NULL;
    if (op_ready(call) && op_check(call, ocrprep_queues_new(&queues, op_error(call))) &&
        op_check(call, ocrprep_queues_get(queues, name, id, &queue, op_error(call))) &&
        op_check(call, ocrprep_enqueue(queue, x, batch_size, depth, pad_mode, 0, &count, op_error(call))))
        drain(call, queue, x, count);
    ocrprep_queues_free(queues);
}

static const op_parameter queue_parameters[] = {
    {"x", NULL, "[n,...] of any type"},
    {"batch_size", "8", "items in a batch"},
    {"pad_mode", "REPLICATE", "complete the last batch with its last item, or with ZERO"},
    {"queue_depth", "100", "the most batches that the queue holds"},
    {"queue_name", OP_OPTIONAL, "names the queue"},
    {"queue_id", "0", "tells queues of one name apart"},
    {"output_type", OP_OPTIONAL, "the type that each batch must have, such as float32"},
    {"output_shape", OP_OPTIONAL, "the shape that each batch must have"},
    {NULL},
};
static const char queue_outputs[] = "data_0000, data_0001, ... (one for each batch), enqueue_count";

const op_spec batch_enqueue_op = {"BatchEnqueue", "split a tensor into whole batches, through a queue",
                                  queue_parameters, queue_outputs, pass_through_queue};
const op_spec dequeue_op = {"Dequeue", "the same call, since a queue lives in one process", queue_parameters,
                            queue_outputs, pass_through_queue};
