/* Whatever is read as .npy must survive being written and read again. */
#include "codecs/npy.h"
#include "core/image.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ocrprep_tensor *tensor, *again;
    if (npy_decode(data, size, &tensor, NULL) != OCRPREP_OK)
        return 0;
    buffer file = {0};
    if (npy_encode(tensor, &file, NULL) || npy_decode(file.data, file.size, &again, NULL) ||
        again->count != tensor->count ||
        memcmp(again->data, tensor->data, tensor->count * ocrprep_type_size(tensor->type)) != 0)
        abort();
    buffer_free(&file);
    ocrprep_tensor_free(again);
    ocrprep_tensor_free(tensor);
    return 0;
}
