/* An operator's numbers and tensors, from words and files. */
#include "op/op.h"

#include <ocrprep/codecs.h>

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* With 3 channels, grey is repeated. */
static const ocrprep_tensor *image_tensor(op_call *call, ocrprep_view image, int channels, bool planar)
{
    const int64_t interleaved_shape[] = {image.height, image.width, 3}, planar_shape[] = {3, image.height, image.width};
    ocrprep_tensor *tensor =
        op_new_tensor(call, OCRPREP_UINT8, channels == 1 ? 2 : 3, planar ? planar_shape : interleaved_shape);
    if (!tensor)
        return NULL;
    uint8_t *samples = ocrprep_tensor_data(tensor);
    size_t count = (size_t)image.width * image.height;
    for (size_t i = 0; i < count; i++)
        for (int c = 0; c < channels; c++)
            samples[planar ? c * count + i : i * channels + c] = image.pixels[i * image.channels + c % image.channels];
    return tensor;
}

static const ocrprep_tensor *load(op_call *call, const char *name, bool colour, bool planar)
{
    const char *path = op_text(call, name);
    if (!path)
        return NULL;
    ocrprep_tensor *tensor = NULL;
    ocrprep_status status = ocrprep_tensor_load(path, &tensor, op_error(call));
    if (status == OCRPREP_OK)
        return op_keep(call, tensor);
    ocrprep_image *image = NULL;
    if (status == OCRPREP_NOT_IMAGE)
        status = ocrprep_image_load(path, NULL, &image, op_error(call));
    if (status != OCRPREP_OK) {
        op_fail(call, "%s=%s: %s", name, path,
                status == OCRPREP_NOT_IMAGE ? "neither a .npy file nor an image" : op_error(call)->message);
        return NULL;
    }
    ocrprep_view view = ocrprep_image_view(image);
    const ocrprep_tensor *pixels = image_tensor(call, view, colour ? 3 : view.channels, planar);
    ocrprep_image_free(image);
    return pixels;
}

const ocrprep_tensor *op_tensor(op_call *call, const char *name)
{
    return load(call, name, false, false);
}

const ocrprep_tensor *op_picture(op_call *call, const char *name, bool planar)
{
    return load(call, name, true, planar);
}

/* Numbers with commas between them, perhaps in brackets. Returns how many, or 0 if the text is anything else. */
static int64_t scan_numbers(const char *text, double *values)
{
    const char *last = *text == '[' ? "]" : "";
    text += strlen(last);
    for (int64_t count = 0;; text++) {
        char *end = NULL;
        double value = strtod(text, &end);
        if (end == text)
            return 0;
        if (values)
            values[count] = value;
        count++;
        text = end + strspn(end, " ");
        if (*text != ',')
            return strcmp(text, last) == 0 ? count : 0;
    }
}

/* Typed numbers as float64, or a file's tensor. */
static const ocrprep_tensor *load_numbers(op_call *call, const char *name, bool *typed)
{
    const char *text = op_text(call, name);
    if (!text)
        return NULL;
    int64_t count = scan_numbers(text, NULL);
    *typed = count > 0;
    ocrprep_tensor *tensor = NULL;
    if (*typed && (tensor = op_new_tensor(call, OCRPREP_FLOAT64, 1, &count)))
        scan_numbers(text, ocrprep_tensor_data(tensor));
    else if (!*typed && ocrprep_tensor_load(text, &tensor, op_error(call)) == OCRPREP_OK)
        tensor = op_keep(call, tensor);
    else
        op_fail(call, "%s=%s: neither numbers nor a .npy file (%s)", name, text, op_error(call)->message);
    return tensor;
}

static double element(op_call *call, const char *name, const ocrprep_tensor *tensor, size_t index)
{
    const void *data = ocrprep_tensor_data(tensor);
    switch (ocrprep_tensor_type(tensor)) {
    case OCRPREP_FLOAT32:
        return ((const float *)data)[index];
    case OCRPREP_FLOAT64:
        return ((const double *)data)[index];
    case OCRPREP_INT32:
        return ((const int32_t *)data)[index];
    case OCRPREP_UINT32:
        return ((const uint32_t *)data)[index];
    case OCRPREP_INT64:
        return (double)((const int64_t *)data)[index];
    default:
        op_fail(call, "%s is %s; it must be float32, float64, int32, uint32 or int64", name,
                ocrprep_type_name(ocrprep_tensor_type(tensor)));
        return 0;
    }
}

static int whole_element(op_call *call, const char *name, const ocrprep_tensor *tensor, size_t index)
{
    double value = element(call, name, tensor, index);
    if (value == trunc(value) && value >= INT_MIN && value <= INT_MAX)
        return (int)value;
    op_fail(call, "%s holds %.10g; it must be a whole number of 32 bits", name, value);
    return 0;
}

const ocrprep_tensor *op_vector(op_call *call, const char *name, ocrprep_type type)
{
    bool typed = false;
    const ocrprep_tensor *numbers = load_numbers(call, name, &typed);
    if (!numbers || !typed)
        return numbers;
    ocrprep_tensor *vector = op_new_tensor(call, type, 1, ocrprep_tensor_shape(numbers));
    for (size_t i = 0; vector && i < ocrprep_tensor_count(vector); i++) {
        if (type == OCRPREP_INT32)
            ((int32_t *)ocrprep_tensor_data(vector))[i] = whole_element(call, name, numbers, i);
        else
            ((float *)ocrprep_tensor_data(vector))[i] = (float)element(call, name, numbers, i);
    }
    return vector;
}

static int count_numbers(op_call *call, const char *name, int least, int most, const ocrprep_tensor **numbers)
{
    bool typed = false;
    *numbers = load_numbers(call, name, &typed);
    if (!*numbers)
        return 0;
    size_t count = ocrprep_tensor_count(*numbers);
    if (count >= (size_t)least && count <= (size_t)most)
        return (int)count;
    if (least == most)
        op_fail(call, "%s takes %d number%s, not %zu", name, least, least == 1 ? "" : "s", count);
    else
        op_fail(call, "%s takes %d to %d numbers, not %zu", name, least, most, count);
    return 0;
}

int op_reals(op_call *call, const char *name, int least, int most, double *values)
{
    const ocrprep_tensor *numbers = NULL;
    int count = count_numbers(call, name, least, most, &numbers);
    for (int i = 0; i < count; i++)
        values[i] = element(call, name, numbers, i);
    return count;
}

int op_integers(op_call *call, const char *name, int least, int most, int *values)
{
    const ocrprep_tensor *numbers = NULL;
    int count = count_numbers(call, name, least, most, &numbers);
    for (int i = 0; i < count; i++)
        values[i] = whole_element(call, name, numbers, i);
    return count;
}

double op_real(op_call *call, const char *name)
{
    double value = 0;
    op_reals(call, name, 1, 1, &value);
    return value;
}

int op_integer(op_call *call, const char *name)
{
    int value = 0;
    op_integers(call, name, 1, 1, &value);
    return value;
}
