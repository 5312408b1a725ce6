#include "ocrprep/core.h"

const char *ocrprep_version(void)
{
    return VERSION;
}
