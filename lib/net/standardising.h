/* The classifiers and the reader take a grey picture as (value - mean) x gain, so that its contrast does not matter. */
#ifndef NET_STANDARDISING_H
#define NET_STANDARDISING_H

#include <math.h>

/* In grey levels. It is added to the picture's deviation, so that the noise of blank paper is not magnified. */
#define DEVIATION_FLOOR 4

typedef struct standardising {
    float mean, gain;
} standardising;

/* From the sums of `count` pixels and of their squares. */
static inline standardising standardising_of(double sum, double squares, double count)
{
    const double mean = sum / count, deviation = sqrt(fmax(squares / count - mean * mean, 0));
    return (standardising){(float)mean, (float)(1 / (deviation + DEVIATION_FLOOR))};
}

#endif
