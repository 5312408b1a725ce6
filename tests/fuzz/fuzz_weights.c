/* Whatever weights file opens must also run. */
#include <stdlib.h>

#include "net/builtin.h"
#include "read/builtin_recognizer.h"

static void read_line(builtin *net, const uint8_t *pixels)
{
    reader_net *reader;
    if (builtin_reader(net, &reader, NULL) != OCRPREP_OK)
        return;
    ocrprep_region region = {.points = {{0, 0}, {37, 0}, {37, 20}, {0, 20}}};
    text_line line = {&region};
    recognizer chosen = builtin_recognizer(reader);
    chosen.read(chosen.state, NULL, (ocrprep_view){pixels, 37, 20, 1, 37}, &(text_line *){&line}, 1, NULL);
    free(line.reading.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    enum { WIDTH = 37, HEIGHT = 70 };
    static uint8_t pixels[WIDTH * HEIGHT * 3];
    static int8_t planes[3][WIDTH * HEIGHT];
    static float window[WINDOW_SIZE];

    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i / 7);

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
    read_line(net, pixels);
    builtin_free(net);
    return 0;
}
