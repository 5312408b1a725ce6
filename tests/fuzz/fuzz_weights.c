/* Whatever weights file opens must also run. tests/data/network/odd.weights is a good seed. */
#include "net/builtin.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { WIDTH = 37, HEIGHT = 70 };
    static uint8_t pixels[WIDTH * HEIGHT * 3];
    static int8_t planes[3][WIDTH * HEIGHT];
    static float window[WINDOW_SIZE];

    builtin *net;
    if (builtin_open_bytes(bytes, size, cpu_level_in_use(), &net, NULL) != OCRPREP_OK)
        return 0;
    builtin_maps maps = {planes[0], planes[1], WIDTH, planes[2], WIDTH};
    for (int channels = 1; channels <= 3; channels += 2)
        builtin_detect(net, NULL, (ocrprep_view){pixels, WIDTH, HEIGHT, channels, WIDTH * 3}, &maps, NULL);
    float logit;
    builtin_classify(net, NULL, window, 1, (logit_lists){{&logit}}, NULL);
    if (builtin_has_verifier(net))
        builtin_verify(net, NULL, window, 1, &logit, NULL);
    builtin_free(net);
    return 0;
}
