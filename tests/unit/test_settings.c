#include "settings/settings.h"
#include "support/test.h"

#include <string.h>

static void set(ocrprep_settings *settings, const char *name, const char *value, setting_rank rank)
{
    assert_ok(settings_set(settings, NULL, name, value, rank, &test_error));
}

static void the_higher_rank_wins_in_any_order(void **state)
{
    (void)state;
    for (setting_rank first = RANK_PIPELINE; first <= RANK_CALLER; first++) {
        for (setting_rank second = RANK_PIPELINE; second <= RANK_CALLER; second++) {
            ocrprep_settings *settings = test_settings("");
            assert_int_equal(settings_rank(settings, "size"), RANK_DEFAULT);
            set(settings, "size", "100", first);
            set(settings, "size", "200", second);
            assert_int_equal(settings->search.size, first > second ? 100 : 200);
            assert_int_equal(settings_rank(settings, "size"), first > second ? first : second);
            ocrprep_settings_free(settings);
        }
    }
}

static void a_list_grows_within_a_rank_and_is_replaced_by_a_higher(void **state)
{
    (void)state;
    size_t index = 0;
    while (setting_row(index)->type != SETTING_LIST || setting_row(index)->check)
        index++;
    const char *name = setting_row(index)->info.name;
    ocrprep_settings *settings = test_settings("");
    set(settings, name, "a", RANK_PIPELINE);
    set(settings, name, "b", RANK_CALLER);
    set(settings, name, "c", RANK_PIPELINE);
    set(settings, name, "d", RANK_CALLER);
    const text_list *texts = settings_texts(settings, index);
    assert_int_equal(texts->count, 2);
    assert_string_equal(texts->items[0], "b");
    assert_string_equal(ocrprep_settings_get(settings, name), "d");
    ocrprep_settings_free(settings);
}

static void a_copy_keeps_values_and_ranks_and_stands_alone(void **state)
{
    (void)state;
    ocrprep_settings *original = test_settings("weights=a.bin"), *copy;
    set(original, "size", "100", RANK_MODEL);
    assert_ok(settings_copy(original, &copy, &test_error));
    ocrprep_settings_free(original);
    assert_string_equal(copy->search.weights, "a.bin");
    assert_int_equal(copy->search.size, 100);
    assert_int_equal(settings_rank(copy, "size"), RANK_MODEL);
    ocrprep_settings_free(copy);
}

static void a_value_has_one_spelling(void **state)
{
    (void)state;
    ocrprep_settings *settings = test_settings("level=WORD upright=No size=1e3 min_score=.50");
    assert_string_equal(ocrprep_settings_get(settings, "level"), "word");
    assert_string_equal(ocrprep_settings_get(settings, "upright"), "false");
    assert_string_equal(ocrprep_settings_get(settings, "size"), "1000");
    assert_string_equal(ocrprep_settings_get(settings, "min-score"), "0.5");
    assert_null(ocrprep_settings_get(settings, "scale"));
    assert_null(ocrprep_settings_get(settings, "nonsense"));
    ocrprep_settings_free(settings);
}

static void a_refusal_gives_the_cause_and_keeps_the_old_value(void **state)
{
    (void)state;
    ocrprep_settings *settings = test_settings("size=32");
    assert_fails(ocrprep_settings_set(settings, "size", "31", &test_error), OCRPREP_BAD_ARGUMENT,
                 "size: '31' is not a whole number from 32");
    assert_fails(ocrprep_settings_set(settings, "size", NULL, &test_error), OCRPREP_BAD_ARGUMENT, "needs a name");
    assert_int_equal(settings->search.size, 32);
    assert_fails(ocrprep_settings_set(settings, "treshold", "1", &test_error), OCRPREP_BAD_ARGUMENT,
                 "did you mean 'threshold'?");
    assert_fails(settings_set(settings, "crop", "level", "word", RANK_PIPELINE, &test_error), OCRPREP_BAD_ARGUMENT,
                 "belongs in the section 'detect'");
    /* A pipeline file cannot say where to write. */
    assert_fails(settings_set(settings, "detect", "output", "x", RANK_PIPELINE, &test_error), OCRPREP_BAD_ARGUMENT,
                 "unknown setting");
    ocrprep_settings_free(settings);
}

static void the_rows_are_consistent(void **state)
{
    (void)state;
    const setting *row;
    for (size_t i = 0; (row = setting_row(i)); i++) {
        assert_int_equal(strspn(row->info.name, "abcdefghijklmnopqrstuvwxyz0123456789-"), strlen(row->info.name));
        assert_true(strlen(row->info.help) > 0);
        assert_int_equal(row->type == SETTING_SWITCH, !row->info.value_name);
        assert_true(row->type != SETTING_CHOICE || row->info.choices);
        for (size_t j = 0; j < i; j++)
            assert_string_not_equal(setting_row(j)->info.name, row->info.name);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_higher_rank_wins_in_any_order),
        cmocka_unit_test(a_list_grows_within_a_rank_and_is_replaced_by_a_higher),
        cmocka_unit_test(a_copy_keeps_values_and_ranks_and_stands_alone),
        cmocka_unit_test(a_value_has_one_spelling),
        cmocka_unit_test(a_refusal_gives_the_cause_and_keeps_the_old_value),
        cmocka_unit_test(the_rows_are_consistent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
