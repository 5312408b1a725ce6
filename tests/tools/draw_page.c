/*
 * Draws a page from commands on standard input, saves it as PNM, and prints each text's ink corners.
 *
 *     draw_page WIDTH HEIGHT CHANNELS FILE
 *     text RED GREEN BLUE FONT SIZE X Y ANGLE SPACING RADIUS WIDTH TEXT
 *     box RED GREEN BLUE X Y WIDTH HEIGHT
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/canvas.h"

static bool obey(ocrprep_image *page, char *line)
{
    line[strcspn(line, "\n")] = '\0';
    char kind[8], font[16];
    pen style = {.font = font};
    int used, x, y, width, height;
    if (sscanf(line, "%7s %hhu %hhu %hhu%n", kind, &style.colour[0], &style.colour[1], &style.colour[2], &used) != 4)
        return false;
    line += used;
    if (strcmp(kind, "box") == 0 && sscanf(line, "%d %d %d %d", &x, &y, &width, &height) == 4) {
        canvas_box(page, x, y, width, height, style.colour);
        return true;
    }
    if (sscanf(line, "%15s %f %f %f %f %f %f %f %n", font, &style.size, &style.x, &style.y, &style.angle,
               &style.spacing, &style.radius, &style.width, &used) != 8)
        return false;
    ocrprep_point ink[4];
    canvas_text(page, style, line + used, ink);
    for (int i = 0; i < 4; i++)
        printf("%g %g%c", ink[i].x, ink[i].y, i < 3 ? ' ' : '\n');
    return true;
}

static bool save(const ocrprep_image *page, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P%d\n%d %d\n255\n", page->channels == 1 ? 5 : 6, page->width, page->height);
    bool written = fwrite(page->pixels, page->stride, page->height, file) == (size_t)page->height;
    return fclose(file) == 0 && written;
}

int main(int argc, char **argv)
{
    if (argc != 5)
        return EXIT_FAILURE;
    ocrprep_image *page = canvas_new(atoi(argv[1]), atoi(argv[2]), atoi(argv[3]));
    bool fine = true;
    for (char line[4096]; fine && fgets(line, sizeof line, stdin);)
        fine = obey(page, line);
    fine = fine && save(page, argv[4]);
    ocrprep_image_free(page);
    return fine ? EXIT_SUCCESS : EXIT_FAILURE;
}
