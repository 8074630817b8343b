/* Picks the best precision variant of a shader for the device, runs it and checks the result.
   Each argument names a feature to do without, such as shaderFloat16. */

#include <stdio.h>
#include <string.h>

#include "gpu.h"
#include "square.spv.h"

enum { COUNT = 16 };

typedef union Data {
    float floats[COUNT];
    uint16_t halves[COUNT];
} Data;

/* Exact for the whole numbers from 1 to 2048. */
static void set(Data* data, int is_half, int index, float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    if (is_half) data->halves[index] = (uint16_t)((bits >> 13) - ((127 - 15) << 10));
    else data->floats[index] = number;
}

static void offer(char* features, const char* name, VkBool32 present, char** without)
{
    while (*without && strcmp(*without, name) != 0) without++;
    if (present && !*without) strcat(strcat(features, name), " ");
}

int main(int argc, char** argv)
{
    Gpu gpu = gpu_open();
    char features[64] = "";
    offer(features, "storageBuffer16BitAccess", gpu.half_storage, argv + (argc > 0));
    offer(features, "shaderFloat16", gpu.half_arithmetic, argv + (argc > 0));
    const halfshade_module* module = square_spv_select("fp32", features);
    if (!module) return puts("no variant suits the device"), 1;

    /* Every variant but the first keeps vectors as halves. */
    int is_half = strcmp(module->variant, "fp32") != 0;
    Data data = {{0}}, squares = {{0}};
    for (int i = 0; i < COUNT; i++) {
        set(&data, is_half, i, (float)(i + 1));
        set(&squares, is_half, i, (float)((i + 1) * (i + 1)));
    }
    gpu_run(&gpu, module->code, module->size, &data, sizeof data);
    int is_right = memcmp(&data, &squares, sizeof data) == 0;
    printf("%s: the squares are %s\n", module->variant, is_right ? "right" : "wrong");
    return !is_right;
}
