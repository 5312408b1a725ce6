#include "dataset/layouts/label_order.h"

#include <string.h>

#include "dataset/layouts/layout.h"

label_order label_order_of(const struct layout *chosen, const ocrprep_page *page)
{
    label_order order = {chosen && chosen->in_drawing_order};
    for (size_t i = 0; i < page->regions.count && order.is_drawn; i++)
        if (page->regions.items[i].text)
            bidi_count(&order.letters, page->regions.items[i].text);
    return order;
}

ocrprep_status label_to_layout(label_order *order, const char **text, ocrprep_error *error)
{
    if (!order->is_drawn || !*text || !bidi_has_right_to_left(*text))
        return OCRPREP_OK;
    buffer_truncate(&order->text, 0);
    TRY(bidi_to_drawn(*text, order->letters, &order->text, error));
    *text = order->text.data;
    return OCRPREP_OK;
}

/* How many bytes the two have in common at their starts and at their ends. */
static size_t shared_ends(const char *a, const char *b)
{
    size_t a_size = strlen(a), b_size = strlen(b), start = 0, end = 0;
    while (a[start] && a[start] == b[start])
        start++;
    while (end < a_size && end < b_size && a[a_size - 1 - end] == b[b_size - 1 - end])
        end++;
    return start + end;
}

/* Lists of format 1 are in logical order, so the text is taken to be in the order in which it is more like the old one.
 */
ocrprep_status label_from_layout(label_order *order, const char *before, const char **text, ocrprep_error *error)
{
    if (!order->is_drawn || !bidi_has_right_to_left(*text))
        return OCRPREP_OK;
    const char *drawn = before;
    TRY(label_to_layout(order, &drawn, error));
    if (strcmp(*text, drawn) == 0) {
        *text = before;
    } else if (shared_ends(*text, drawn) >= shared_ends(*text, before)) {
        buffer_truncate(&order->text, 0);
        TRY(bidi_to_logical(*text, order->letters, &order->text, NULL, NULL, error));
        *text = order->text.data;
    }
    return OCRPREP_OK;
}
