#include "codecs/stb.h"

#include "codecs/format.h"

#include <limits.h>
#include <stdlib.h>

#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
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

ocrprep_status stb_decode_gif(const uint8_t *bytes, size_t size, ocrprep_image **image, ocrprep_error *error)
{
    if (size > INT_MAX)
        return FAIL(error, OCRPREP_UNSUPPORTED, "GIF frames of 2 GiB or more are not supported");
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 0);
    if (pixels)
        return image_adopt(pixels, width, height, channels, image, error);
    const char *reason = stbi_failure_reason() ? stbi_failure_reason() : "no pixels were found";
    if (strcmp(reason, "Out of memory") == 0)
        return FAIL_MEMORY(error);
    if (strstr(reason, "too large"))
        return FAIL(error, OCRPREP_UNSUPPORTED, "GIF frames of over 1 GiB of pixels are not supported");
    return FAIL_DAMAGED(error, "GIF", reason);
}
