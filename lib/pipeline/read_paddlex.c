/* The inference.yml that comes with a PaddleX model, read as PaddleX's predictors read it. */
#include "pipeline/reader.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/memory.h"

/* Throughout, `given` is an operator's name and its parameters. */

/* Python reads all of these as true or false. */
static ocrprep_status read_switch(reader *self, const yaml_node_t *map, const char *key, bool *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    const char *text;
    TRY(reader_text_or(self, map, key, words[*value], &text));
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(text, words[i]) == 0) {
            *value = i % 2;
            return OCRPREP_OK;
        }
    }
    return REFUSE(self, reader_find(self, map, key), "%s is '%s'; it must be true or false", key, text);
}

/* An operator shows what the model is for, where the file does not say. */
static void imply_task(reader *self, model_task task)
{
    if (self->pipeline->facts.task == TASK_UNSTATED)
        self->pipeline->facts.task = task;
}

/* PaddleOCR names the order of the channels; PaddleClas says whether they are turned from BGR to RGB. */
static ocrprep_status read_decode(reader *self, const entry *given)
{
    bool channel_first = false, to_rgb = true;
    const char *mode;
    TRY(read_switch(self, given->value, "channel_first", &channel_first));
    TRY(read_switch(self, given->value, "to_rgb", &to_rgb));
    TRY(reader_text_or(self, given->value, "img_mode", to_rgb ? "RGB" : "BGR", &mode));
    if (channel_first)
        return REFUSE(self, given->key, "channel_first must be false");
    const channel_set *input = channel_set_named(mode);
    if (!input || input->channels == 4)
        return REFUSE(self, given->key, "img_mode is '%s', not BGR, RGB or GRAY", mode);
    self->pipeline->input = input;
    return OCRPREP_OK;
}

/* PaddleX takes `resize_long` as a limit, and the model's name decides on which side. */
static ocrprep_status read_det_resize(reader *self, const entry *given)
{
    const char *model;
    const yaml_node_t *global = reader_find(self, yaml_document_get_root_node(&self->document), "Global");
    TRY(reader_text_or(self, global, "model_name", "PP-OCRv", &model));
    bool limits_long = strncmp(model, "PP-OCRv", 7) == 0 && !strstr(model, "seal");

    /* Where the file gives the limit itself, PaddleOCR puts it on the short side unless it is told otherwise. */
    limits_long = limits_long && node_is_null(reader_find(self, given->value, "limit_side_len"));

    step *resize;
    imply_task(self, TASK_DETECT);
    TRY(reader_add_named_step(self, given, "det_resize", &resize));
    resize->values.limit_side_len = limits_long ? 960 : 736;
    resize->values.limit_type = limits_long ? LIMIT_MAX : LIMIT_MIN;
    resize->values.max_side_limit = 4000;
    TRY(reader_take(self, given, "resize_long", resize, "limit_side_len"));
    static const char *const same[] = {"limit_side_len", "limit_type", "max_side_limit", "image_shape", "keep_ratio"};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        TRY(reader_take(self, given, same[i], resize, same[i]));
    return OCRPREP_OK;
}

/* Paddle's files write the scale as a division, such as "1./255.". */
static bool read_quotient(const char *text, double *value)
{
    char *end;
    *value = text_scan_real(text, &end);
    end += strspn(end, " ");
    if (*end == '/')
        *value /= text_scan_real(end + 1, &end);
    return !*end && isfinite(*value) && *value > 0;
}

static ocrprep_status read_normalize(reader *self, const entry *given)
{
    step *normalize;
    TRY(reader_add_named_step(self, given, "normalize", &normalize));
    normalize->values.mean = (numbers){{0.485, 0.456, 0.406}, 3};
    normalize->values.std = (numbers){{0.229, 0.224, 0.225}, 3};
    TRY(reader_take(self, given, "mean", normalize, "mean"));
    TRY(reader_take(self, given, "std", normalize, "std"));
    const char *text;
    double scale;
    TRY(reader_text_or(self, given->value, "channel_num", "3", &text));
    if (strcmp(text, "3") != 0)
        return REFUSE(self, given->key, "channel_num is %s, and only 3 is supported", text);
    TRY(reader_text_or(self, given->value, "scale", "1/255", &text));
    if (!read_quotient(text, &scale))
        return REFUSE(self, given->key, "scale is '%s', not a number above 0", text);
    normalize->values.max.at[0] = 1 / scale;
    return OCRPREP_OK;
}

static ocrprep_status read_to_chw(reader *self, const entry *given)
{
    step *permute;
    return reader_add_named_step(self, given, "hwc_to_chw", &permute);
}

/* Scales a line to `image_shape`, and its samples to -1..1. It keeps its ratio and is padded, unless `padding` is off.
 */
static ocrprep_status read_line_resize(reader *self, const entry *given, bool may_be_longer)
{
    const yaml_node_t *shape = reader_find(self, given->value, "image_shape");
    if (node_count(shape) != 3 || shape->type != YAML_SEQUENCE_NODE)
        return REFUSE(self, given->key, "image_shape must be [channels, height, width]");
    const char *channels;
    TRY(reader_text(self, reader_item(self, shape, 0), "image_shape", &channels));
    if (strcmp(channels, "1") == 0)
        self->pipeline->input = channel_set_named("grey");
    else if (strcmp(channels, "3") != 0)
        return REFUSE(self, shape, "image_shape has %s channels, not 1 or 3", channels);
    bool pads = true;
    TRY(read_switch(self, given->value, "padding", &pads));

    step *next;
    TRY(reader_add_named_step(self, given, pads ? "rec_resize" : "resize", &next));
    TRY(reader_take_pair(self, shape, 1, next, "height", "width"));
    int width = next->values.width;
    if (may_be_longer)
        TRY(reader_add_line_size(self, shape, next));
    else
        next->values.max_width = width;
    TRY(reader_add_named_step(self, given, "normalize_and_permute", &next));
    next->values.mean = next->values.std = (numbers){{0.5}, 1, true};
    TRY(reader_add_named_step(self, given, "pad_to_width", &next));
    next->values.width = width;
    return OCRPREP_OK;
}

static ocrprep_status read_rec_resize(reader *self, const entry *given)
{
    imply_task(self, TASK_RECOGNIZE);
    return read_line_resize(self, given, true);
}

static ocrprep_status read_cls_resize(reader *self, const entry *given)
{
    imply_task(self, TASK_CLASSIFY);
    return read_line_resize(self, given, false);
}

static ocrprep_status take_interpolation(reader *self, const entry *given, step *resize)
{
    const char *name, *backend;
    TRY(reader_text_or(self, given->value, "interpolation", "linear", &name));
    TRY(reader_text_or(self, given->value, "backend", "cv2", &backend));
    bool linear = strcasecmp(name, "linear") == 0 || strcasecmp(name, "bilinear") == 0;
    if (strcasecmp(backend, "pil") == 0) {
        resize->values.interp = FILTER_ANTIALIAS;
        return linear ? OCRPREP_OK : REFUSE(self, given->key, "of Pillow's filters, only bilinear is supported");
    }
    if (strcasecmp(name, "bicubic") == 0)
        resize->values.interp = FILTER_CUBIC;
    else if (!linear)
        return reader_take(self, given, "interpolation", resize, "interp");
    return OCRPREP_OK;
}

static ocrprep_status read_resize(reader *self, const entry *given)
{
    step *resize;
    const yaml_node_t *size = reader_find(self, given->value, "size");
    if (!node_is_null(reader_find(self, given->value, "resize_short"))) {
        TRY(reader_add_named_step(self, given, "resize_by_short", &resize));
        TRY(reader_take(self, given, "resize_short", resize, "target_size"));
        resize->values.use_scale = false;
        resize->values.ties_to_even = true;
    } else if (!node_is_null(size)) {
        TRY(reader_add_named_step(self, given, "resize", &resize));
        TRY(reader_take_pair(self, size, 0, resize, "width", "height"));
    } else {
        return REFUSE(self, given->key, "ResizeImage needs size or resize_short");
    }
    return take_interpolation(self, given, resize);
}

static ocrprep_status read_crop(reader *self, const entry *given)
{
    step *crop;
    TRY(reader_add_named_step(self, given, "center_crop", &crop));
    crop->values.width = crop->values.height = 224;
    const yaml_node_t *size = reader_find(self, given->value, "size");
    return node_is_null(size) ? OCRPREP_OK : reader_take_pair(self, size, 0, crop, "width", "height");
}

static const struct {
    const char *name;
    ocrprep_status (*read)(reader *self, const entry *given);
} operators[] = {
    {"DecodeImage", read_decode},      {"DetResizeForTest", read_det_resize},
    {"RecResizeImg", read_rec_resize}, {"SVTRRecResizeImg", read_rec_resize},
    {"ClsResizeImg", read_cls_resize}, {"ResizeImage", read_resize},
    {"CropImage", read_crop},          {"NormalizeImage", read_normalize},
    {"ToCHWImage", read_to_chw},
};

/* The file holds the operators of the model's evaluation, some of which prepare its labels and not its image. */
static bool is_for_labels(const char *name)
{
    return strcmp(name, "KeepKeys") == 0 || strstr(name, "LabelEncode");
}

static ocrprep_status read_operator(reader *self, const yaml_node_t *item)
{
    entry given;
    TRY(reader_step_entry(self, item, &given));
    TRY(reader_expect(self, given.value, YAML_MAPPING_NODE, given.name));
    if (is_for_labels(given.name))
        return OCRPREP_OK;
    suggestion nearest = {.typed = given.name};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (strcmp(given.name, operators[i].name) == 0)
            return operators[i].read(self, &given);
        suggestion_offer(&nearest, operators[i].name);
    }
    /* An unknown decoder brings operators of its own, and is the more useful cause to name. */
    TRY(reader_place(self, given.key, model_facts_check(&self->pipeline->facts, self->error)));
    return reader_refuse_name(self, given.key, "PaddleX operator", &nearest);
}

/* DBPostProcess's keys as settings. Where one has `values`, they are its only two, and `becomes` has ours. */
static const struct {
    const char *key, *setting, *values[2], *becomes[2];
} detection_keys[] = {
    {"thresh", "threshold"},
    {"box_thresh", "min-score"},
    {"unclip_ratio", "expand"},
    {"max_candidates", "max-candidates"},
    {"score_mode", "score-mode"},
    {"use_dilation", "morphology", {"true", "false"}, {"dilate", "none"}},
    {"use_polygon", "fit", {"false", "true"}, {"min-area", "polygon"}},
    {"box_type", "fit", {"quad", "poly"}, {"min-area", "polygon"}},
};

static ocrprep_status read_thresholds(reader *self, const yaml_node_t *post)
{
    for (size_t i = 0; i < COUNT_OF(detection_keys); i++) {
        const char *key = detection_keys[i].key, *text;
        const char *const *values = detection_keys[i].values;
        const yaml_node_t *node = reader_find(self, post, key);
        if (node_is_null(node))
            continue;
        TRY(reader_text(self, node, key, &text));
        if (values[0]) {
            bool second = strcasecmp(text, values[0]) != 0;
            if (second && strcasecmp(text, values[1]) != 0)
                return REFUSE(self, node, "%s is '%s'; it must be %s or %s", key, text, values[0], values[1]);
            text = detection_keys[i].becomes[second];
        }
        TRY(reader_add_setting(self, node, "detect", detection_keys[i].setting, text));
    }
    return OCRPREP_OK;
}

/* PaddleOCR gives the post-process a `name`. PaddleClas makes its name the key of its parameters, which then replace
 * `*post`. */
static ocrprep_status read_method(reader *self, const yaml_node_t **post)
{
    const char *name;
    TRY(reader_expect(self, *post, YAML_MAPPING_NODE, "PostProcess"));
    TRY(reader_text_or(self, *post, "name", "", &name));
    for (size_t i = 0; i < node_count(*post); i++) {
        entry inner;
        TRY(reader_entry(self, *post, i, &inner));
        if (inner.value->type == YAML_MAPPING_NODE && (!*name || strcmp(name, inner.name) == 0)) {
            name = inner.name;
            *post = inner.value;
            break;
        }
    }
    model_facts_set_method(&self->pipeline->facts, name);
    return OCRPREP_OK;
}

bool is_paddlex_file(reader *self, const yaml_node_t *root)
{
    return reader_find(self, root, "PreProcess") || reader_find(self, root, "PostProcess");
}

ocrprep_status read_paddlex_file(reader *self, const yaml_node_t *root)
{
    const yaml_node_t *before = reader_find(self, root, "PreProcess"), *after = reader_find(self, root, "PostProcess");
    const yaml_node_t *list = reader_find(self, before, "transform_ops");
    if (!node_is_null(before) && !list)
        return REFUSE(self, before, "PreProcess has no transform_ops");
    TRY(reader_expect(self, list, YAML_SEQUENCE_NODE, "transform_ops"));
    TRY(read_method(self, &after));
    for (size_t i = 0; i < node_count(list); i++)
        TRY(read_operator(self, reader_item(self, list, i)));
    step *batch;
    if (self->pipeline->steps.count > 0)
        TRY(reader_add_step(self, list, step_kind_named("batch_axis"), &batch));
    self->current = NULL;
    TRY(read_thresholds(self, after));
    const yaml_node_t *dictionary = reader_find(self, after, "character_dict");
    if (dictionary)
        imply_task(self, TASK_RECOGNIZE);
    const channel_set *input = self->pipeline->input;
    if (list && self->pipeline->facts.task == TASK_RECOGNIZE)
        TRY(reader_add_setting(self, list, "recognize", "batch-channels", input->channels == 1 ? "grey" : input->name));
    return reader_add_classes(self, dictionary ? dictionary : reader_find(self, after, "label_list"));
}
