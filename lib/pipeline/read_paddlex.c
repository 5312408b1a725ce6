/* The inference.yml that comes with a PaddleX model, read as PaddleX's predictors read it. */
#include "pipeline/reader.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "core/memory.h"

/* Throughout, `given` is an operator's name and its parameters. */

static ocrprep_status add_step(reader *self, const entry *given, const char *name, step **added)
{
    return reader_add_step(self, given->key, step_kind_named(name), added);
}

/* Sets our parameter `name` from the operator's `key`, if it has that. */
static ocrprep_status take(reader *self, const entry *given, const char *key, step *target, const char *name)
{
    const yaml_node_t *value = reader_find(self, given->value, key);
    return node_is_null(value) ? OCRPREP_OK : reader_set(self, target, &(entry){name, value, value});
}

/* Sets two parameters from a list, which has them at `first` and after it, or from one number for both. */
static ocrprep_status take_pair(reader *self, const yaml_node_t *node, size_t first, step *target, const char *one,
                                const char *other)
{
    bool listed = node->type == YAML_SEQUENCE_NODE;
    if (listed && node_count(node) != first + 2)
        return REFUSE(self, node, "the size must have %zu numbers", first + 2);
    TRY(reader_set(self, target, &(entry){one, node, listed ? reader_item(self, node, first) : node}));
    return reader_set(self, target, &(entry){other, node, listed ? reader_item(self, node, first + 1) : node});
}

static ocrprep_status text_or(reader *self, const yaml_node_t *map, const char *key, const char *fallback,
                              const char **text)
{
    const yaml_node_t *node = reader_find(self, map, key);
    *text = fallback;
    return node_is_null(node) ? OCRPREP_OK : reader_text(self, node, key, text);
}

static ocrprep_status read_decode(reader *self, const entry *given)
{
    const char *mode, *channel_first;
    TRY(text_or(self, given->value, "img_mode", "RGB", &mode));
    TRY(text_or(self, given->value, "channel_first", "false", &channel_first));
    if (strcasecmp(channel_first, "false") != 0)
        return REFUSE(self, given->key, "channel_first must be false");
    self->pipeline->input = channel_set_named(mode);
    return self->pipeline->input ? OCRPREP_OK
                                 : REFUSE(self, given->key, "img_mode is '%s', not BGR, RGB or GRAY", mode);
}

/* PaddleX takes `resize_long` as a limit, and the model's name decides on which side. */
static ocrprep_status read_det_resize(reader *self, const entry *given)
{
    const char *model;
    const yaml_node_t *global = reader_find(self, yaml_document_get_root_node(&self->document), "Global");
    TRY(text_or(self, global, "model_name", "PP-OCRv", &model));
    bool limits_long = strncmp(model, "PP-OCRv", 7) == 0 && !strstr(model, "seal");

    step *resize;
    TRY(add_step(self, given, "det_resize", &resize));
    resize->values.limit_side_len = limits_long ? 960 : 736;
    resize->values.limit_type = limits_long ? LIMIT_MAX : LIMIT_MIN;
    resize->values.max_side_limit = 4000;
    TRY(take(self, given, "resize_long", resize, "limit_side_len"));
    static const char *const same[] = {"limit_side_len", "limit_type", "max_side_limit", "image_shape", "keep_ratio"};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        TRY(take(self, given, same[i], resize, same[i]));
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
    TRY(add_step(self, given, "normalize", &normalize));
    normalize->values.mean = (numbers){{0.485, 0.456, 0.406}, 3};
    normalize->values.std = (numbers){{0.229, 0.224, 0.225}, 3};
    TRY(take(self, given, "mean", normalize, "mean"));
    TRY(take(self, given, "std", normalize, "std"));
    const char *text;
    double scale;
    TRY(text_or(self, given->value, "scale", "1/255", &text));
    if (!read_quotient(text, &scale))
        return REFUSE(self, given->key, "scale is '%s', not a number above 0", text);
    normalize->values.max.at[0] = 1 / scale;
    return OCRPREP_OK;
}

static ocrprep_status read_to_chw(reader *self, const entry *given)
{
    step *permute;
    return add_step(self, given, "hwc_to_chw", &permute);
}

static ocrprep_status read_rec_resize(reader *self, const entry *given)
{
    const yaml_node_t *shape = reader_find(self, given->value, "image_shape");
    if (node_count(shape) != 3 || shape->type != YAML_SEQUENCE_NODE)
        return REFUSE(self, given->key, "image_shape must be [channels, height, width]");
    step *next;
    TRY(add_step(self, given, "rec_resize", &next));
    TRY(take_pair(self, shape, 1, next, "height", "width"));
    int width = next->values.width;
    TRY(add_step(self, given, "normalize_and_permute", &next));
    next->values.mean = next->values.std = (numbers){{0.5}, 1, true};
    TRY(add_step(self, given, "pad_to_width", &next));
    next->values.width = width;

    const char *height;
    TRY(reader_text(self, reader_item(self, shape, 1), "height", &height));
    return reader_add_setting(self, shape, "recognize", "height", height);
}

static ocrprep_status take_interpolation(reader *self, const entry *given, step *resize)
{
    const char *name, *backend;
    TRY(text_or(self, given->value, "interpolation", "linear", &name));
    TRY(text_or(self, given->value, "backend", "cv2", &backend));
    bool linear = strcasecmp(name, "linear") == 0 || strcasecmp(name, "bilinear") == 0;
    if (strcasecmp(backend, "pil") == 0) {
        resize->values.interp = FILTER_ANTIALIAS;
        return linear ? OCRPREP_OK : REFUSE(self, given->key, "of Pillow's filters, only bilinear is supported");
    }
    if (strcasecmp(name, "bicubic") == 0)
        resize->values.interp = FILTER_CUBIC;
    else if (!linear)
        return take(self, given, "interpolation", resize, "interp");
    return OCRPREP_OK;
}

static ocrprep_status read_resize(reader *self, const entry *given)
{
    step *resize;
    const yaml_node_t *size = reader_find(self, given->value, "size");
    if (!node_is_null(reader_find(self, given->value, "resize_short"))) {
        TRY(add_step(self, given, "resize_by_short", &resize));
        TRY(take(self, given, "resize_short", resize, "target_size"));
        resize->values.use_scale = false;
        resize->values.ties_to_even = true;
    } else if (!node_is_null(size)) {
        TRY(add_step(self, given, "resize", &resize));
        TRY(take_pair(self, size, 0, resize, "width", "height"));
    } else {
        return REFUSE(self, given->key, "ResizeImage needs size or resize_short");
    }
    return take_interpolation(self, given, resize);
}

static ocrprep_status read_crop(reader *self, const entry *given)
{
    step *crop;
    TRY(add_step(self, given, "center_crop", &crop));
    crop->values.width = crop->values.height = 224;
    const yaml_node_t *size = reader_find(self, given->value, "size");
    return node_is_null(size) ? OCRPREP_OK : take_pair(self, size, 0, crop, "width", "height");
}

static const struct {
    const char *name;
    ocrprep_status (*read)(reader *self, const entry *given); /* NULL for those that only concern training */
} operators[] = {
    {"DecodeImage", read_decode},
    {"DetResizeForTest", read_det_resize},
    {"RecResizeImg", read_rec_resize},
    {"ResizeImage", read_resize},
    {"CropImage", read_crop},
    {"NormalizeImage", read_normalize},
    {"ToCHWImage", read_to_chw},
    {"KeepKeys"},
    {"DetLabelEncode"},
    {"CTCLabelEncode"},
    {"MultiLabelEncode"},
};

static ocrprep_status read_operator(reader *self, const yaml_node_t *item)
{
    entry given;
    TRY(reader_step_entry(self, item, &given));
    TRY(reader_expect(self, given.value, YAML_MAPPING_NODE, given.name));
    suggestion nearest = {.typed = given.name};
    for (size_t i = 0; i < COUNT_OF(operators); i++) {
        if (strcmp(given.name, operators[i].name) == 0)
            return operators[i].read ? operators[i].read(self, &given) : OCRPREP_OK;
        suggestion_offer(&nearest, operators[i].name);
    }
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

static ocrprep_status read_classes(reader *self, const yaml_node_t *post)
{
    const yaml_node_t *list = reader_find(self, post, "character_dict");
    if (!list)
        list = reader_find(self, reader_find(self, post, "Topk"), "label_list");
    TRY(reader_expect(self, list, YAML_SEQUENCE_NODE, "the list of classes"));
    for (size_t i = 0; i < node_count(list); i++) {
        const char *name;
        TRY(reader_text(self, reader_item(self, list, i), "a class", &name));
        /* An alias could repeat a long one without end. */
        if (strlen(name) > 1024)
            return REFUSE(self, list, "a class's name is longer than 1024 bytes");
        TRY(text_list_add(&self->pipeline->classes, name, self->error));
    }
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
    for (size_t i = 0; i < node_count(list); i++)
        TRY(read_operator(self, reader_item(self, list, i)));
    step *batch;
    if (self->pipeline->steps.count > 0)
        TRY(reader_add_step(self, list, step_kind_named("batch_axis"), &batch));
    self->current = NULL;
    TRY(read_thresholds(self, after));
    return read_classes(self, after);
}
