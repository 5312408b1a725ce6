/* Lays out a network's weights for the kernels. */
#include "net/network.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/hash.h"
#include "core/memory.h"

static conv_layer layer_shape(const network *net, int index)
{
    const map_recipe *map = &net->recipe.maps[index];
    int inputs = net->recipe.maps[map->source].channels;
    return (conv_layer){
        .size = map->size,
        .stride = map->stride,
        .inputs = inputs,
        .in_pitch = map->source ? conv_pitch(net->kernels, inputs) : inputs,
        .out_pitch = conv_pitch(net->kernels, map->channels),
        .relu = map->relu,
        .reads_picture = map->source == 0,
    };
}

/* Floats for a layer's bias and packed weights. */
static size_t stored_size(const network *net, const conv_layer *layer)
{
    return conv_aligned(layer->out_pitch) + conv_aligned(net->kernels->packed_size(layer));
}

/* Stores the layer at `*next`, and moves that on. */
static void store_layer(const network *net, conv_layer *layer, const float *plain, const float *bias, float **next)
{
    float *packed = *next + conv_aligned(layer->out_pitch);
    net->kernels->pack(layer, plain, packed);
    layer->weights = packed;
    layer->bias = memcpy(*next, bias, layer->out_pitch * sizeof *bias);
    *next += stored_size(net, layer);
}

/* Turns plain weights, in place, into those for a picture whose channels are all equal. */
static void sum_inputs(const conv_layer *layer, float *plain)
{
    int pitch = layer->out_pitch;
    for (int tap = 0; tap < layer->size * layer->size; tap++) {
        for (int output = 0; output < pitch; output++) {
            float sum = 0;
            for (int input = 0; input < layer->inputs; input++)
                sum += plain[(tap * layer->inputs + input) * pitch + output];
            plain[tap * pitch + output] = sum;
        }
    }
}

void network_load(network *net, const float *gains)
{
    float *plain = net->weights->floats + net->stored_size;
    float bias[WEIGHTS_MOST_CHANNELS];
    float *next = net->weights->floats;
    for (int i = 1; i < net->recipe.count; i++) {
        const map_recipe *map = &net->recipe.maps[i];
        conv_layer *layer = &net->layers[i];
        if (map->kind != MAP_CONVOLUTION)
            continue;
        weights_decode(&map->numbers, layer->out_pitch, i == net->recipe.count - 1 ? gains : NULL, plain, bias);
        store_layer(net, layer, plain, bias, &next);
        if (i == 1) {
            sum_inputs(layer, plain);
            store_layer(net, &net->grey_layer, plain, bias, &next);
        }
    }
}

ocrprep_status network_allocate(network *net, const network_recipe *recipe, const conv_kernels *kernels,
                                ocrprep_error *error)
{
    *net = (network){.kernels = kernels, .recipe = *recipe};
    net->grey_layer = layer_shape(net, 1);
    net->grey_layer.inputs = net->grey_layer.in_pitch = 1;
    net->stored_size = stored_size(net, &net->grey_layer);
    size_t largest = 0;
    for (int i = 1; i < recipe->count; i++) {
        if (recipe->maps[i].kind != MAP_CONVOLUTION)
            continue;
        const conv_layer *layer = &net->layers[i];
        net->layers[i] = layer_shape(net, i);
        net->stored_size += stored_size(net, layer);
        largest = MAX(largest, conv_plain_size(layer));
        net->scratch_size = MAX(net->scratch_size, conv_aligned(kernels->scratch_size(layer)));
    }
    net->weights = work_block_new(net->stored_size + largest);
    return net->weights ? OCRPREP_OK : FAIL_MEMORY(error);
}

void network_release(network *net)
{
    free(net->weights);
    net->weights = NULL;
}

uint64_t network_fingerprint(const uint8_t *bytes, size_t size)
{
    return hash_bytes(bytes, size, CONV_ARITHMETIC_VERSION);
}
