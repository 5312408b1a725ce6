/* Applies --min-score to the scores as the passes before have left them. */
#include "detect/passes/passes.h"

ocrprep_status apply_min_score(text_page *page, ocrprep_error *error)
{
    (void)error;
    for (text_box *text = page->boxes.items; text < page->boxes.items + page->boxes.count; text++) {
        if (text->score < page->options->min_score)
            text->state = BOX_NEAR_MISS;
        else if (text->is_clean) /* a near miss on a cluttered ground needs the verifier's word as well */
            text->state = BOX_KEPT;
    }
    return OCRPREP_OK;
}
