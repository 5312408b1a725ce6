#include "codecs/stb.h"

#include "codecs/format.h"

#include <libdeflate.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_GIF
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_ZLIB
#define STBI_FAILURE_USERMSG
#define STBI_MALLOC(size) alloc_array(size, 1)
#define STBI_REALLOC realloc
#define STBI_FREE free
#define STBI_MAX_DIMENSIONS (1 << 28)
/* stb declares the functions that the switches above leave out. */
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb_image.h>

static enum libdeflate_result inflate(const char *data, size_t size, bool has_header, char *out, size_t room,
                                      size_t *used)
{
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    if (!inflater)
        return LIBDEFLATE_SHORT_OUTPUT;
    enum libdeflate_result result = has_header ? libdeflate_zlib_decompress(inflater, data, size, out, room, used)
                                               : libdeflate_deflate_decompress(inflater, data, size, out, room, used);
    libdeflate_free_decompressor(inflater);
    return result;
}

/* Stands in for stb's own inflater, which is slower, skips the checksum, and grows its output for as long as a file
 * asks. `initial_size` is exact for a plain PNG; interlacing adds bytes to each row, but never triples it. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): `buffer` is a type here */
static char *stbi_zlib_decode_malloc_guesssize_headerflag(const char *data, int len, int initial_size, int *outlen,
                                                          int parse_header)
{
    const size_t rooms[] = {initial_size, 3 * (size_t)initial_size};
    enum libdeflate_result result = LIBDEFLATE_INSUFFICIENT_SPACE;
    for (size_t i = 0; i < COUNT_OF(rooms) && result == LIBDEFLATE_INSUFFICIENT_SPACE; i++) {
        size_t room = MIN(rooms[i], INT_MAX), used = 0;
        char *out = alloc_array(room, 1);
        result = out ? inflate(data, len, parse_header, out, room, &used) : LIBDEFLATE_SHORT_OUTPUT;
        *outlen = (int)used;
        if (result == LIBDEFLATE_SUCCESS)
            return out;
        free(out);
    }
    /* With `used` given, libdeflate never reports short output itself, so above it stands for lack of memory. */
    stbi__g_failure_reason = result == LIBDEFLATE_SHORT_OUTPUT ? "Out of memory"
                             : result == LIBDEFLATE_BAD_DATA   ? "its pixels cannot be decompressed"
                                                               : "it holds more pixels than its size allows";
    return NULL;
}

/* Apple's tools write PNG files of premultiplied blue, green, red. stb leaves them so unless asked. */
static void ask_for_plain_colours(void)
{
    stbi_convert_iphone_png_to_rgb(1);
    stbi_set_unpremultiply_on_load(1);
}

ocrprep_status stb_decode(const uint8_t *bytes, size_t size, const char *format, ocrprep_image **image,
                          ocrprep_error *error)
{
    if (size > INT_MAX)
        return FAIL(error, OCRPREP_UNSUPPORTED, "%s files of 2 GiB or more are not supported", format);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, ask_for_plain_colours);
    int width, height, channels;
    stbi__g_failure_reason = "no pixels were found";
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 0);
    if (pixels)
        return image_adopt(pixels, width, height, channels, image, error);
    const char *reason = stbi_failure_reason();
    if (strcmp(reason, "Out of memory") == 0)
        return FAIL_MEMORY(error);
    if (strstr(reason, "too large"))
        return FAIL(error, OCRPREP_UNSUPPORTED, "%s images of over 1 GiB of pixels are not supported", format);
    return FAIL_DAMAGED(error, format, reason);
}
