/* PaddleOCR's detection labels, and the stricter form of them that its editor PPOCRLabel reads. */
#include <math.h>
#include <string.h>

#include "core/file.h"
#include "labels/fields/origin.h"
#include "labels/folders/ppocrlabel.h"
#include "labels/format.h"
#include "labels/syntax/json.h"

/* What PPOCRLabel puts in a box that nobody has transcribed, in English and in Chinese. */
#define UNTRANSCRIBED "TEMPORARY"
#define UNTRANSCRIBED_CHINESE "待识别"
/* PaddleOCR ignores a region with this text, as it does one with IGNORE_MARK. */
#define SECOND_IGNORE_MARK "*"
/* The origin tag of a proposal. It has a key of its own, since it no longer holds once the page has been confirmed. */
#define PROPOSAL_KEY "ocrprep_proposal"
/* What PaddleOCR's predict_system.py names its results. */
#define RESULTS_FILE "system_results.txt"

/* Also where spaces stand for the tab, so that the reader can say what is wrong. */
static bool recognise(const char *text)
{
    const char *tab = strchr(text, '\t'), *list = tab ? skip_space(tab) : strstr(text, " [");
    if (!list || (!tab && strchr("[{<", *text)))
        return false;
    return mentions_key(list, "points") || (*list == '[' && *skip_space(list + 1) == ']');
}

static bool is_untranscribed(const char *text)
{
    return strcmp(text, UNTRANSCRIBED) == 0 || strcmp(text, UNTRANSCRIBED_CHINESE) == 0;
}

static ocrprep_status read_origin(const label_file *file, const label_item *item, const json_t *object,
                                  ocrprep_region *region, ocrprep_error *error)
{
    const char *name = path_name(file->path);
    if (item->is_proposal || strcmp(name, RESULTS_FILE) == 0)
        TRY(label_set_guessed(region, error));
    if (strcmp(name, CONFIRMED_LABELS) != 0)
        TRY(label_apply_origin_tag(region, json_text_at(object, PROPOSAL_KEY), error));
    return label_apply_origin_tag(region, json_text_at(object, ORIGIN_KEY), error);
}

static ocrprep_status read_region(label_file *file, label_item *item, const json_t *object, ocrprep_error *error)
{
    ocrprep_region *region;
    TRY(label_add_region(file, item, STARTS_TOP_LEFT, &region, error));
    TRY(json_to_points(json_object_get(object, "points"), &region->outline, error));
    TRY(json_get_real(object, "score", &region->score, error));
    TRY(json_get_count(object, "ocrprep_page", &item->page->number, error));
    region->ignore = json_says_ignore(object);
    const char *type = json_text_at(object, json_object_get(object, "key_cls") ? "key_cls" : "label");
    TRY(label_set_type(region, type && strcmp(type, "None") != 0 ? type : NULL, error));

    const char *text = NULL;
    TRY(json_peek_text(object, "transcription", &text, error));
    if (!text || is_untranscribed(text))
        return OCRPREP_OK;
    TRY(label_set_marked_text(region, strcmp(text, SECOND_IGNORE_MARK) == 0 ? IGNORE_MARK : text, error));
    return read_origin(file, item, object, region, error);
}

static ocrprep_status read_line(label_file *file, ocrprep_error *error)
{
    char *fields[2];
    if (split_at_tabs(file->text, fields, 2) != 2)
        return FAIL(error, OCRPREP_BAD_DATA, "there is no tab between the image's path and its regions");
    label_item *item;
    json_t *regions;
    TRY(label_file_add_page(file, fields[0], &item, error));
    item->numbering = NUMBER_UNSTATED;
    item->is_proposal = strcasecmp(path_extension(file->path), path_extension(PROPOSED_LABELS)) == 0;
    TRY(json_parse(fields[1], strlen(fields[1]), &regions, NULL, error));
    ocrprep_status status = json_is_array(regions) ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "no list of regions");
    for (size_t i = 0; status == OCRPREP_OK && i < json_array_size(regions); i++)
        status = label_place(read_region(file, item, json_array_get(regions, i), error), "region", i, error);
    json_decref(regions);
    return status;
}

static void add_region(label_draft *draft, const ocrprep_region *region, int page, bool for_editor)
{
    buffer *out = &draft->out;
    json_escaping escaping = for_editor ? ESCAPE_KEYWORDS : ESCAPE_LEAST;
    const char *text = draft_marked_text(draft, region, for_editor ? UNTRANSCRIBED : "");
    if (text == region->text)
        draft->lost[FACT_MARK] += strcmp(text, SECOND_IGNORE_MARK) == 0 || (!for_editor && is_untranscribed(text));
    buffer_add_text(out, "{\"transcription\": ");
    json_add_escaped(out, text, escaping);
    buffer_add_text(out, ", \"points\": ");
    size_t count;
    const ocrprep_point *points = region_shape(region, &count);
    json_add_points(out, points, count);
    if (for_editor)
        buffer_add_text(out, ", \"difficult\": false");
    if (region->type) {
        buffer_add_text(out, ", \"key_cls\": ");
        json_add_escaped(out, region->type, escaping);
    }
    json_add_number_field(out, "score", region->score, SCORE_DECIMALS);
    json_add_number_field(out, "ocrprep_page", page > 1 ? page : NAN, 0);
    origin_tag tag;
    if (for_editor)
        json_add_text_field(out, PROPOSAL_KEY, origin_tag_of(region, &tag));
    else
        json_add_text_field(out, ORIGIN_KEY, origin_tag_if_needed(region, &tag));
    buffer_add_char(out, '}');
}

static void add_line(label_draft *draft, const ocrprep_page *page, const char *image, bool for_editor)
{
    /* PaddleOCR takes a path that starts with a bracket for a list of paths. */
    buffer_printf(&draft->out, "%s%s\t[", *image == '[' && !for_editor ? "./" : "",
                  draft_plain_text(draft, image, "\t\r\n"));
    for (size_t i = 0; i < page->regions.count; i++) {
        buffer_add_text(&draft->out, i ? ", " : "");
        add_region(draft, &page->regions.items[i], page->number, for_editor);
    }
    buffer_add_text(&draft->out, "]\n");
}

static void write_for_trainer(label_draft *draft, const ocrprep_page *page, const char *image)
{
    add_line(draft, page, image, false);
}

static void write_for_editor(label_draft *draft, const ocrprep_page *page, const char *image)
{
    add_line(draft, page, image, true);
}

#define PADDLE_HOLDS \
    (HOLDS_ANY_SHAPE | HOLDS(TEXT) | HOLDS(SCORE) | HOLDS(TYPE) | HOLDS(IGNORE) | HOLDS(EMPTY_PAGE) | HOLDS(ORIGIN))

const label_format paddle_format = {
    .name = "paddle",
    .summary = "PaddleOCR detection labels",
    .extensions = ".txt .cach ",
    .page_a_line = true,
    .recognise = recognise,
    .read = read_line,
    .file_name = "Label.txt",
    .holds = PADDLE_HOLDS,
    .write = write_for_trainer,
};

const label_format ppocrlabel_format = {
    .name = "ppocrlabel",
    .summary = "PPOCRLabel's proposals, for the folder that holds the images",
    .extensions = ".cach .txt ",
    .page_a_line = true,
    .recognise = recognise,
    .read = read_line,
    .file_name = "Cache.cach",
    .holds = PADDLE_HOLDS,
    .naming = NAMED_BY_FOLDER,
    .write = write_for_editor,
};
