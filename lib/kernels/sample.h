/* Interpolating an image at arbitrary positions. */
#ifndef KERNELS_SAMPLE_H
#define KERNELS_SAMPLE_H

/* What lies beyond the edge of "abc". The numbers are OpenCV's. */
typedef enum border_mode {
    BORDER_CONSTANT,
    BORDER_REPLICATE,   /* aaa|abc */
    BORDER_REFLECT,     /* cba|abc */
    BORDER_WRAP,        /* abc|abc */
    BORDER_REFLECT_101, /* cb|abc */
} border_mode;

#endif
