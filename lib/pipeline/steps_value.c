/* Steps that change each pixel's values: colour, normalising and casting. */
#include "pipeline/step.h"

#include <math.h>

static ocrprep_status need_channels(const plan *work, const char *who, int channels, ocrprep_error *error)
{
    int present = plan_result(work).channels;
    if (present != channels)
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%s takes %d channels, but the image has %d here", who, channels,
                    present);
    return OCRPREP_OK;
}

static ocrprep_status lower_swap(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    TRY(need_channels(work, "it", 3, error));
    return plan_reorder(work, (const int[]){2, 1, 0}, 3, error);
}

static ocrprep_status lower_drop_alpha(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    TRY(need_channels(work, "it", 4, error));
    return plan_reorder(work, (const int[]){0, 1, 2}, 3, error);
}

static ocrprep_status lower_bgr_to_gray(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    TRY(need_channels(work, "it", 3, error));
    return plan_grey(work, ORDER_BGR, error);
}

static ocrprep_status lower_rgb_to_gray(const step_values *v, plan *work, ocrprep_error *error)
{
    (void)v;
    TRY(need_channels(work, "it", 3, error));
    return plan_grey(work, ORDER_RGB, error);
}

static ocrprep_status scale_and_shift(const double alpha[4], const double beta[4], bool swap, bool planar, plan *work,
                                      ocrprep_error *error)
{
    if (swap)
        TRY(need_channels(work, "swap_rb", 3, error));
    normalize_rule rule = {plan_result(work).channels};
    for (int c = 0; c < rule.channels; c++) {
        rule.from[c] = swap ? 2 - c : c;
        rule.alpha[c] = (float)alpha[c];
        rule.beta[c] = (float)beta[c];
        if (!isfinite(rule.alpha[c]) || !isfinite(rule.beta[c]))
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "the values give a factor too large for float32");
    }
    return plan_normalize(work, &rule, planar, error);
}

static ocrprep_status divisors(const step_values *v, const plan *work, double std[4], ocrprep_error *error)
{
    TRY(per_channel("std", &v->std, work, std, error));
    for (int c = 0; c < plan_result(work).channels; c++)
        if ((float)std[c] == 0)
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "std has a 0, and values are divided by it");
    return OCRPREP_OK;
}

static ocrprep_status normalize_as(const step_values *v, bool planar, plan *work, ocrprep_error *error)
{
    double mean[4], std[4], min[4], max[4], alpha[4] = {0}, beta[4] = {0};
    TRY(per_channel("mean", &v->mean, work, mean, error));
    TRY(divisors(v, work, std, error));
    TRY(per_channel("min", &v->min, work, min, error));
    TRY(per_channel("max", &v->max, work, max, error));
    for (int c = 0; c < plan_result(work).channels; c++) {
        if (max[c] == min[c])
            return FAIL(error, OCRPREP_BAD_ARGUMENT, "max equals min, which leaves no range");
        double scale = v->is_scale ? 1 / (max[c] - min[c]) : 1;
        alpha[c] = scale / std[c];
        beta[c] = -(mean[c] + min[c] * scale) / std[c];
    }
    return scale_and_shift(alpha, beta, v->swap_rb, planar, work, error);
}

static ocrprep_status lower_normalize(const step_values *v, plan *work, ocrprep_error *error)
{
    return normalize_as(v, false, work, error);
}

static ocrprep_status lower_normalize_and_permute(const step_values *v, plan *work, ocrprep_error *error)
{
    return normalize_as(v, true, work, error);
}

static ocrprep_status convert_as(const step_values *v, bool planar, plan *work, ocrprep_error *error)
{
    double alpha[4], beta[4];
    TRY(per_channel("alpha", &v->alpha, work, alpha, error));
    TRY(per_channel("beta", &v->beta, work, beta, error));
    return scale_and_shift(alpha, beta, v->swap_rb, planar, work, error);
}

static ocrprep_status lower_convert(const step_values *v, plan *work, ocrprep_error *error)
{
    return convert_as(v, false, work, error);
}

static ocrprep_status lower_convert_and_permute(const step_values *v, plan *work, ocrprep_error *error)
{
    return convert_as(v, true, work, error);
}

static ocrprep_status lower_mean_image(const step_values *v, plan *work, ocrprep_error *error)
{
    double std[4];
    TRY(divisors(v, work, std, error));
    return plan_mean_image(work, v->file, std, error);
}

static ocrprep_status lower_cast(const step_values *v, plan *work, ocrprep_error *error)
{
    return plan_cast(work, v->dtype == CAST_DOUBLE ? OCRPREP_FLOAT64 : OCRPREP_FLOAT32, error);
}

static const parameter normalize_parameters[] = {
    NUMBERS(mean, REQUIRED),
    NUMBERS(std, REQUIRED),
    SWITCH(is_scale, "true"),
    NUMBERS(min, "0"),
    NUMBERS(max, "255"),
    SWITCH(swap_rb, "false"),
    {0},
};

const step_kind value_steps[] = {
    {"bgr_to_rgb", "BGR2RGB", lower_swap, ROLE_SWAP},
    {"rgb_to_bgr", "RGB2BGR", lower_swap, ROLE_SWAP},
    {"bgr_to_gray", "BGR2GRAY", lower_bgr_to_gray},
    {"rgb_to_gray", "RGB2GRAY", lower_rgb_to_gray},
    {"drop_alpha", NULL, lower_drop_alpha},
    {"normalize", NULL, lower_normalize, ROLE_NORMALIZE, normalize_parameters},
    {"normalize_and_permute", NULL, lower_normalize_and_permute, ROLE_NORMALIZE, normalize_parameters},
    {"convert", NULL, lower_convert, PARAMETERS(NUMBERS(alpha, REQUIRED), NUMBERS(beta, REQUIRED))},
    {"convert_and_permute", NULL, lower_convert_and_permute,
     PARAMETERS(NUMBERS(alpha, REQUIRED), NUMBERS(beta, REQUIRED), SWITCH(swap_rb, "false"))},
    {"mean_image", NULL, lower_mean_image, PARAMETERS({FIELD(file), PARAMETER_TENSOR, REQUIRED}, NUMBERS(std, "1"))},
    {"cast", NULL, lower_cast, ROLE_CAST,
     PARAMETERS({FIELD(dtype), PARAMETER_CHOICE, "float", CHOICES("float", "double")}), TAKES_ANY_LAYOUT},
    {0},
};
