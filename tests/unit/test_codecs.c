#include "support/test.h"

#include "codecs/document.h"
#include "codecs/encode.h"
#include "codecs/huffman.h"
#include "codecs/npy.h"
#include "core/image.h"
#include "core/memory.h"
#include "core/threads.h"
#include "image/orient.h"

#include <stdlib.h>
#include <string.h>

static ocrprep_image *decode(const buffer *file)
{
    ocrprep_document *document;
    ocrprep_image *image;
    assert_ok(ocrprep_document_open_memory(file->data, file->size, NULL, &document, &test_error));
    ocrprep_page *record;
    assert_ok(ocrprep_page_new(NULL, 1, &record, &test_error));
    assert_ok(ocrprep_document_read_page(document, 1, &image, record, &test_error));
    assert_true(ocrprep_page_width(record) == image->width && ocrprep_page_height(record) == image->height);
    assert_null(ocrprep_page_warning(record, 0));
    ocrprep_page_free(record);
    ocrprep_document_free(document);
    return image;
}

/* Noise, in a view whose rows are padded. */
static void check_round_trip(ocrprep_encoding encoding, int width, int height, int channels, int tolerance)
{
    uint64_t seed = width;
    size_t stride = (size_t)width * channels + 5;
    uint8_t *pixels = malloc(stride * height);
    random_bytes(&seed, pixels, stride * height);
    buffer file = {0};
    assert_ok(image_encode((ocrprep_view){pixels, width, height, channels, stride}, encoding, 100, &file, &test_error));
    ocrprep_image *image = decode(&file);
    assert_true(image->width == width && image->height == height && image->channels == channels);
    for (int y = 0; y < height; y++)
        for (size_t i = 0; i < image->stride; i++)
            assert_in_range(abs(image_row(image, y)[i] - pixels[y * stride + i]), 0, tolerance);
    ocrprep_image_free(image);
    buffer_free(&file);
    free(pixels);
}

static void encoded_images_come_back(void **state)
{
    (void)state;
    for (int width = 1; width < 200; width += 33) {
        for (int channels = 1; channels <= 3; channels += 2) {
            check_round_trip(OCRPREP_PNG, width, 1 + width / 3, channels, 0);
            check_round_trip(OCRPREP_JPEG, width, 1 + width / 3, channels, 5);
        }
    }
}

/* Paper with specks: every length of a run of zeros, blocks that end anywhere in a byte, and a code for each rare byte.
 */
static void png_keeps_and_shrinks_a_plain_page(void **state)
{
    (void)state;
    enum { WIDTH = 1001, HEIGHT = 700 };
    static uint8_t pixels[HEIGHT * WIDTH];
    uint64_t seed = 1;
    for (int at = 0, gap = 1; at < HEIGHT * WIDTH; at += gap, gap = gap % 600 + 1)
        pixels[at] = (uint8_t)random_int(&seed, 1, 255);
    for (int height = 1; height <= HEIGHT; height += 69) {
        buffer file = {0};
        assert_ok(image_encode((ocrprep_view){pixels, WIDTH, height, 1, WIDTH}, OCRPREP_PNG, 0, &file, &test_error));
        ocrprep_image *image = decode(&file);
        assert_memory_equal(image->pixels, pixels, (size_t)WIDTH * height);
        assert_true(file.size < 400 + (size_t)WIDTH * height / 12);
        ocrprep_image_free(image);
        buffer_free(&file);
    }
}

/* Counts that double from each symbol to the next would give Huffman's own tree a level for each. */
static void a_huffman_code_is_complete_and_no_longer_than_asked(void **state)
{
    (void)state;
    enum { SYMBOLS = 30, LONGEST = 12 };
    uint32_t counts[SYMBOLS], room = 0;
    huffman_code codes[SYMBOLS];
    for (int i = 0; i < SYMBOLS; i++)
        counts[i] = 1U << i;
    huffman_make(counts, SYMBOLS, LONGEST, codes);
    for (int i = 0; i < SYMBOLS; i++) {
        assert_in_range(codes[i].length, 1, LONGEST);
        room += 1U << (LONGEST - codes[i].length);
    }
    assert_int_equal(room, 1U << LONGEST);
    assert_int_equal(codes[SYMBOLS - 1].length, 1);
}

static void a_caller_can_fill_and_encode_an_image(void **state)
{
    (void)state;
    ocrprep_image *image, *again;
    assert_ok(ocrprep_image_new(3, 2, 1, &image, &test_error));
    memcpy(ocrprep_image_pixels(image), (const uint8_t[]){1, 2, 3, 4, 5, 6}, 6);
    void *bytes;
    size_t size;
    assert_ok(ocrprep_image_encode(ocrprep_image_view(image), OCRPREP_PNG, 0, &bytes, &size, &test_error));
    assert_ok(image_decode(bytes, size, &again, &test_error));
    assert_memory_equal(again->pixels, image->pixels, 6);
    ocrprep_free(bytes);
    ocrprep_image_free(again);
    ocrprep_image_free(image);
}

static void what_cannot_be_written_is_an_error(void **state)
{
    (void)state;
    static const uint8_t pixels[70000];
    ocrprep_view dot = {pixels, 1, 1, 1, 1}, rgba = {pixels, 1, 1, 4, 4}, banner = {pixels, 70000, 1, 1, 70000};
    buffer file = {0};
    assert_fails(image_encode(rgba, OCRPREP_JPEG, 0, &file, &test_error), OCRPREP_UNSUPPORTED, "use PNG");
    assert_fails(image_encode(banner, OCRPREP_JPEG, 0, &file, &test_error), OCRPREP_UNSUPPORTED, "65500");
    assert_fails(image_encode(dot, OCRPREP_JPEG, 101, &file, &test_error), OCRPREP_BAD_ARGUMENT, "quality");
    assert_fails(ocrprep_image_save(dot, "dot.gif", &test_error), OCRPREP_BAD_ARGUMENT, ".png");
    assert_fails(ocrprep_image_save(dot, SOURCE_DIR "/absent/dot.png", &test_error), OCRPREP_IO, "dot.png");
}

static void points_follow_their_pixels(void **state)
{
    (void)state;
    static const uint8_t pixels[] = {0, 1, 2, 3, 4, 5};
    for (int orientation = 1; orientation <= 8; orientation++) {
        ocrprep_image *shown;
        assert_ok(image_reorient((ocrprep_view){pixels, 3, 2, 1, 3}, orientation, &shown, &test_error));
        page_facts facts = {shown->width, shown->height, 3, 2, orientation};
        for (int i = 0; i < 6; i++) {
            int x = i % 3, y = i / 3;
            ocrprep_point centre = stored_to_displayed(&facts, (ocrprep_point){x + 0.5F, y + 0.5F});
            assert_int_equal(image_row(shown, (int)centre.y)[(int)centre.x], i);
        }
        ocrprep_image_free(shown);
    }
}

enum { FRAME_COUNT = 60 };

static ocrprep_status read_frame(void *document, size_t turn, ocrprep_error *error)
{
    int index = (int)(turn * 37 % FRAME_COUNT);
    ocrprep_image *image;
    TRY(ocrprep_document_read_page(document, index + 1, &image, NULL, error));
    bool right = true;
    for (int x = 0; x < FRAME_COUNT; x++)
        right &= image->pixels[x] == (x <= index ? 0 : 255);
    ocrprep_image_free(image);
    return right ? OCRPREP_OK : FAIL(error, OCRPREP_BAD_DATA, "frame %d is wrong", index);
}

static void threads_read_frames_in_any_order(void **state)
{
    (void)state;
    buffer gif = {0};
    const uint8_t screen[] = {'G', 'I', 'F', '8', '9', 'a', FRAME_COUNT, 0, 1, 0, 0x80, 0, 0, 0, 0, 0, 9, 9, 9};
    buffer_add(&gif, screen, sizeof screen);
    for (int x = 0; x < FRAME_COUNT; x++) {
        const uint8_t black_dot[] = {',', x, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 1, 0};
        buffer_add(&gif, black_dot, sizeof black_dot);
    }
    buffer_add_char(&gif, ';');
    ocrprep_document *document;
    thread_pool *pool;
    assert_ok(ocrprep_document_open_memory(gif.data, gif.size, NULL, &document, &test_error));
    assert_ok(thread_pool_new(4, &pool, &test_error));
    assert_ok(parallel_for(pool, 3 * FRAME_COUNT, read_frame, document, &test_error));
    page_facts facts;
    assert_fails(document_probe(document, FRAME_COUNT + 1, &facts, &test_error), OCRPREP_BAD_ARGUMENT, "no page 61");
    thread_pool_free(pool);
    ocrprep_document_free(document);
    buffer_free(&gif);
}

static void page_lists_are_checked(void **state)
{
    (void)state;
    ocrprep_settings *settings = test_settings("");
    const char *const wrong[] = {"0", "-", "3-2", "1,", ",1", "1-2-3", "a", "1.5", "1 2"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_fails(ocrprep_settings_set(settings, "pages", wrong[i], &test_error), OCRPREP_BAD_ARGUMENT, "1-3,7");
    assert_ok(ocrprep_settings_set(settings, "pages", "1 - 3, 7, 10-", &test_error));
    ocrprep_settings_free(settings);
}

static ocrprep_status decode_npy(const char *header, size_t data_size, ocrprep_tensor **tensor)
{
    buffer file = {0};
    buffer_add(&file, "\x93NUMPY\1", 8);
    buffer_add(&file, (uint8_t[]){strlen(header), 0}, 2);
    buffer_add_text(&file, header);
    for (size_t i = 0; i < data_size; i++)
        buffer_add_char(&file, (char)(i % 2 ? i / 2 : 0));
    ocrprep_status status = npy_decode(file.data, file.size, tensor, &test_error);
    buffer_free(&file);
    return status;
}

static void npy_in_the_other_orders_is_rearranged(void **state)
{
    (void)state;
    ocrprep_tensor *tensor, *again;
    assert_ok(decode_npy("{'descr': '>u2', 'fortran_order': True, 'shape': (2, 3), }", 12, &tensor));
    const uint16_t values[] = {0, 2, 4, 1, 3, 5};
    buffer file = {0};
    assert_ok(npy_encode(tensor, &file, &test_error));
    assert_int_equal(file.size, 128 + sizeof values);
    assert_ok(npy_decode(file.data, file.size, &again, &test_error));
    assert_memory_equal(again->data, values, sizeof values);
    ocrprep_tensor_free(again);
    for (size_t size = 6; size < file.size; size++)
        assert_fails(npy_decode(file.data, size, &again, &test_error), OCRPREP_BAD_DATA, "ends early");
    ocrprep_tensor_free(tensor);
    buffer_free(&file);
}

#define NPY_HEADER(type, shape) "{'descr': " type ", 'fortran_order': False, 'shape': " shape "}"

static void bad_npy_headers_are_named(void **state)
{
    (void)state;
    ocrprep_tensor *tensor;
    assert_fails(decode_npy(NPY_HEADER("'|O'", "(1,)"), 8, &tensor), OCRPREP_UNSUPPORTED, "'|O'");
    assert_fails(decode_npy(NPY_HEADER("[('a', '<f4')]", "(1,)"), 4, &tensor), OCRPREP_UNSUPPORTED, "records");
    assert_fails(decode_npy(NPY_HEADER("'<f4'", "(-1,)"), 4, &tensor), OCRPREP_BAD_DATA, "shape");
    assert_fails(decode_npy(NPY_HEADER("'<f4'", "(1,)"), 8, &tensor), OCRPREP_BAD_DATA, "more than one array");
    assert_fails(decode_npy(NPY_HEADER("'<f4'", "(99999999999,)"), 4, &tensor), OCRPREP_BAD_DATA, "ends early");
    assert_fails(decode_npy(NPY_HEADER("'<f4'", "(4294967296, 4294967296)"), 0, &tensor), OCRPREP_BAD_DATA, "large");
    assert_fails(decode_npy(NPY_HEADER("'<f4'", "(1,1,1,1,1,1,1,1,1)"), 4, &tensor), OCRPREP_UNSUPPORTED, "8 axes");
    assert_fails(npy_decode("PK\3\4", 4, &tensor, &test_error), OCRPREP_NOT_IMAGE, ".npz");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(encoded_images_come_back),
        cmocka_unit_test(what_cannot_be_written_is_an_error),
        cmocka_unit_test(points_follow_their_pixels),
        cmocka_unit_test(threads_read_frames_in_any_order),
        cmocka_unit_test(page_lists_are_checked),
        cmocka_unit_test(npy_in_the_other_orders_is_rearranged),
        cmocka_unit_test(png_keeps_and_shrinks_a_plain_page),
        cmocka_unit_test(a_huffman_code_is_complete_and_no_longer_than_asked),
        cmocka_unit_test(a_caller_can_fill_and_encode_an_image),
        cmocka_unit_test(bad_npy_headers_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
