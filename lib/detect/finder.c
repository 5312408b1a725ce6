#include "detect/finder.h"

#include "detect/builtin_detector.h"

static ocrprep_status verify_windows(void *net, const float *windows, size_t count, logit_lists logits,
                                     ocrprep_error *error)
{
    return builtin_verify(net, NULL, windows, count, logits.of[LOGIT_TEXT], error);
}

static ocrprep_status classify_windows(void *net, const float *windows, size_t count, logit_lists logits,
                                       ocrprep_error *error)
{
    return builtin_classify(net, NULL, windows, count, logits, error);
}

text_finder builtin_finder(builtin *net, const detect_options *options, thread_pool *pool)
{
    return (text_finder){
        .options = *options,
        .detector = builtin_detector(net),
        .verifier = {builtin_has_verifier(net) ? verify_windows : NULL, net},
        .classifier = {classify_windows, net},
        .pool = pool,
    };
}

ocrprep_status finder_maps(const text_finder *finder, const ocrprep_look *look, stopwatch *watch, ocrprep_maps **maps,
                           ocrprep_error *error)
{
    const text_detector *detector = &finder->detector;
    *maps = NULL;
    if (detector->enter)
        detector->enter(detector->network);
    ocrprep_input *input;
    ocrprep_status status =
        lap(watch, STAGE_PREHANDLE, detector_prehandle(detector, look, finder->pool, &input, error));
    if (status == OCRPREP_OK)
        status =
            lap(watch, STAGE_DETECTOR, detector_run(detector, input, finder->options.level, finder->pool, maps, error));
    ocrprep_input_free(input);
    if (detector->leave)
        detector->leave(detector->network);
    if (status == OCRPREP_OK && finder->trace.maps)
        status = finder->trace.maps(finder->trace.self, look, *maps, error);
    return status;
}
