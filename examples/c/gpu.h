/* The least Vulkan that runs one workgroup over one buffer. A failure ends the process, which frees what was made. */
#pragma once

#include <vulkan/vulkan.h>

typedef struct Gpu {
    VkBool32 half_storage, half_arithmetic;
    VkPhysicalDevice physical;
    VkDevice device;
    uint32_t family;
} Gpu;

/* The first Vulkan 1.2 device, with all the features that it has. */
Gpu gpu_open(void);

/* Runs a compute shader with `data` as its binding 0. */
void gpu_run(const Gpu* gpu, const uint32_t* code, size_t code_size, void* data, size_t size);
