/* All of libocrprep. Each of these headers also stands alone; `man libocrprep` gives an overview. */
#ifndef OCRPREP_OCRPREP_H
#define OCRPREP_OCRPREP_H

#include "argminmax.h"
#include "batch.h"
#include "check.h"
#include "codecs.h"
#include "core.h"
#include "draw.h"
#include "export.h"
#include "image.h"
#include "image_process.h"
#include "labels.h"
#include "lines.h"
#include "operators.h"
#include "page.h"
#include "pipeline.h"
#include "preprocess_info.h"
#include "queue.h"
#include "read.h"
#include "settings.h"
#include "stages.h"
#include "store.h"

#endif
