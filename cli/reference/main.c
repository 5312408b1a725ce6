#include <stdio.h>
#include <string.h>

#include "reference.h"

int main(int argc, char **argv)
{
    const char *form = argc == 2 ? argv[1] : "";
    if (strcmp(form, "bash") == 0) {
        print_bash_completion();
    } else if (strcmp(form, "zsh") == 0) {
        print_zsh_completion();
    } else if (strcmp(form, "man") != 0 || !print_manual()) {
        fprintf(stderr, "usage: print_reference bash | zsh | man < man/ocrprep.1\n");
        return EXIT_NOT_DONE;
    }
    return fflush(stdout) != 0 || ferror(stdout) ? EXIT_NOT_DONE : EXIT_DONE;
}
