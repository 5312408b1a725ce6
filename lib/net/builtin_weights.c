/* Compiles in the weights files of this folder. */
#include "net/weights.h"

/* Defines NAME_weights and NAME_weights_size from the file NAME.weights. */
#define COMPILE_IN(name)                                                           \
    __asm__(".pushsection .rodata /* " WEIGHTS_HASH " */\n"                        \
            ".global " name "_weights, " name "_weights_size\n"                    \
            ".hidden " name "_weights, " name "_weights_size\n"                    \
            ".balign 4\n" name "_weights_size: .long 1f - " name "_weights\n" name \
            "_weights: .incbin \"" WEIGHTS_FOLDER "/" name ".weights\"\n"          \
            "1: .popsection\n")

COMPILE_IN("builtin");
COMPILE_IN("reader");
