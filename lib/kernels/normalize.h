/* The one arithmetic that turns samples into a network's floats. */
#ifndef KERNELS_NORMALIZE_H
#define KERNELS_NORMALIZE_H

/* Output channel c is (pixel[from[c]] - mean[c]) * alpha[c] + beta[c], each operation rounded to float. */
typedef struct normalize_rule {
    int channels; /* of the output, 1 to 4 */
    int from[4];  /* {0, 1, 2, 3} keeps the order, {2, 1, 0} swaps red and blue, {0, 0, 0} repeats grey */
    float mean[4], alpha[4], beta[4];
} normalize_rule;

#endif
