#include "operators/mnn/pixel_format.h"

#include <string.h>

#include "core/error.h"
#include "core/memory.h"

/* Writes one pixel of a format that is computed from red, green and blue. */
typedef void encoder(int r, int g, int b, uint8_t *out);

static int descale(int value, int bits)
{
    return (value + (1 << (bits - 1))) >> bits;
}

static uint8_t saturate(int value)
{
    return CLAMP(value, 0, 255);
}

static uint8_t luma(int r, int g, int b)
{
    return descale(4899 * r + 9617 * g + 1868 * b, 14);
}

static void encode_ycrcb(int r, int g, int b, uint8_t *out)
{
    out[0] = luma(r, g, b);
    out[1] = saturate(descale(8192 * r - 6860 * g - 1332 * b, 14) + 128);
    out[2] = saturate(descale(-2765 * r - 5427 * g + 8192 * b, 14) + 128);
}

static void encode_yuv(int r, int g, int b, uint8_t *out)
{
    out[0] = luma(r, g, b);
    out[1] = saturate(descale(-2412 * r - 4734 * g + 7146 * b, 14) + 128);
    out[2] = saturate(descale(10076 * r - 8438 * g - 1638 * b, 14) + 128);
}

static void encode_xyz(int r, int g, int b, uint8_t *out)
{
    out[0] = saturate(descale(1689 * r + 1465 * g + 739 * b, 12));
    out[1] = saturate(descale(871 * r + 2929 * g + 296 * b, 12));
    out[2] = saturate(descale(79 * r + 488 * g + 3892 * b, 12));
}

/* To the nearest; the quotients here never end in a half. 0 for a divisor of 0. */
static int quotient(int dividend, int divisor)
{
    return divisor ? (2 * dividend + divisor) / (2 * divisor) : 0;
}

static void encode_hues(int r, int g, int b, int hues, uint8_t *out)
{
    const int value = MAX(r, MAX(g, b)), spread = value - MIN(r, MIN(g, b));
    const int sixths = value == r ? g - b : value == g ? b - r + 2 * spread : r - g + 4 * spread;
    const int hue = descale(sixths * quotient(4096 * hues, 6 * spread), 12);
    out[0] = saturate(hue < 0 ? hue + hues : hue);
    out[1] = descale(spread * quotient(255 * 4096, value), 12);
    out[2] = value;
}

static void encode_hsv(int r, int g, int b, uint8_t *out)
{
    encode_hues(r, g, b, 180, out);
}

static void encode_hsv_full(int r, int g, int b, uint8_t *out)
{
    encode_hues(r, g, b, 256, out);
}

static void encode_packed(int r, int g, int b, int green_bits, uint8_t *out)
{
    const int bits = b >> 3 | g >> (8 - green_bits) << 5 | r >> 3 << (5 + green_bits);
    out[0] = bits & 255;
    out[1] = bits >> 8;
}

static void encode_bgr555(int r, int g, int b, uint8_t *out)
{
    encode_packed(r, g, b, 5, out);
}

static void encode_bgr565(int r, int g, int b, uint8_t *out)
{
    encode_packed(r, g, b, 6, out);
}

static const struct format {
    const char *name;
    int channels;
    const char *letters; /* of a plain format's channels */
    encoder *encode;
} formats[] = {
    [OCRPREP_PIXEL_RGBA] = {"RGBA", 4, "RGBA"},
    [OCRPREP_PIXEL_RGB] = {"RGB", 3, "RGB"},
    [OCRPREP_PIXEL_BGR] = {"BGR", 3, "BGR"},
    [OCRPREP_PIXEL_GRAY] = {"GRAY", 1, "Y"},
    [OCRPREP_PIXEL_BGRA] = {"BGRA", 4, "BGRA"},
    [OCRPREP_PIXEL_YCRCB] = {"YCrCb", 3, NULL, encode_ycrcb},
    [OCRPREP_PIXEL_YUV] = {"YUV", 3, NULL, encode_yuv},
    [OCRPREP_PIXEL_HSV] = {"HSV", 3, NULL, encode_hsv},
    [OCRPREP_PIXEL_XYZ] = {"XYZ", 3, NULL, encode_xyz},
    [OCRPREP_PIXEL_BGR555] = {"BGR555", 2, NULL, encode_bgr555},
    [OCRPREP_PIXEL_BGR565] = {"BGR565", 2, NULL, encode_bgr565},
    [OCRPREP_PIXEL_NV21] = {"YUV_NV21", 1},
    [OCRPREP_PIXEL_NV12] = {"YUV_NV12", 1},
    [OCRPREP_PIXEL_I420] = {"YUV_I420", 1},
    [OCRPREP_PIXEL_HSV_FULL] = {"HSV_FULL", 3, NULL, encode_hsv_full},
};

const char *ocrprep_pixel_format_name(ocrprep_pixel_format format)
{
    return (size_t)format < COUNT_OF(formats) ? formats[format].name : NULL;
}

int ocrprep_pixel_format_channels(ocrprep_pixel_format format)
{
    return (size_t)format < COUNT_OF(formats) ? formats[format].channels : 0;
}

bool format_is_420(ocrprep_pixel_format format)
{
    return !formats[format].letters && !formats[format].encode;
}

bool format_is_plain(ocrprep_pixel_format format)
{
    return formats[format].letters != NULL;
}

/* Where a channel is among those of a plain format. Grey stands for every colour. */
static int channel_named(char letter, const char *letters)
{
    const char *found = strchr(letters, letter);
    return found ? (int)(found - letters) : letter == 'A' ? CHANNEL_OPAQUE : 0;
}

ocrprep_status conversion_init(conversion *rule, ocrprep_pixel_format from, ocrprep_pixel_format to,
                               ocrprep_error *error)
{
    if (!ocrprep_pixel_format_name(from) || !ocrprep_pixel_format_name(to))
        return FAIL(error, OCRPREP_BAD_ARGUMENT, "%d is not a pixel format",
                    ocrprep_pixel_format_name(from) ? to : from);
    const bool is_rgb = from == OCRPREP_PIXEL_RGB || from == OCRPREP_PIXEL_BGR;
    if (formats[from].encode || format_is_420(to) || (formats[to].encode && !is_rgb))
        return FAIL(error, OCRPREP_UNSUPPORTED, "there is no conversion from %s to %s", formats[from].name,
                    formats[to].name);

    if (format_is_420(from))
        from = to == OCRPREP_PIXEL_GRAY ? OCRPREP_PIXEL_GRAY : OCRPREP_PIXEL_RGB;
    *rule = (conversion){to, formats[from].channels, formats[to].channels};
    rule->changes_nothing = from == to;
    rule->only_reorders = from == to || (format_is_plain(to) && to != OCRPREP_PIXEL_GRAY);
    const char *wanted = rule->only_reorders ? formats[to].letters : "RGB";
    for (int c = 0; wanted[c]; c++)
        rule->from[c] = channel_named(wanted[c], formats[from].letters);
    return OCRPREP_OK;
}

void conversion_run(const conversion *rule, const image_kernels *kernels, const uint8_t *pixels, int count,
                    uint8_t *out)
{
    const int *from = rule->from;
    if (rule->changes_nothing) {
        memcpy(out, pixels, (size_t)count * rule->channels);
    } else if (rule->only_reorders) {
        kernels->reorder(from, pixels, rule->channels, count, out, rule->out_channels);
    } else if (rule->to == OCRPREP_PIXEL_GRAY) {
        enum { SIXTY_FOURTH = 1 << (GREY_SHIFT - 6) };
        grey_rule grey = {0};
        grey.weights[from[0]] = 19 * SIXTY_FOURTH;
        grey.weights[from[1]] = 38 * SIXTY_FOURTH;
        grey.weights[from[2]] = 7 * SIXTY_FOURTH;
        kernels->to_grey(&grey, pixels, rule->channels, count, out);
    } else {
        for (int x = 0; x < count; x++, pixels += rule->channels, out += rule->out_channels)
            formats[rule->to].encode(pixels[from[0]], pixels[from[1]], pixels[from[2]], out);
    }
}
