/* Compiles in the weights file that builtin.cmake names. */
#include "net/weights.h"

__asm__(".pushsection .rodata /* " WEIGHTS_HASH " */\n"
        ".global builtin_weights, builtin_weights_size\n"
        ".hidden builtin_weights, builtin_weights_size\n"
        ".balign 4\n"
        "builtin_weights_size: .long 1f - builtin_weights\n"
        "builtin_weights: .incbin \"" WEIGHTS_PATH "\"\n"
        "1: .popsection\n");
