/* The Vulkan calls behind gpu.h. */

#include "gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))
#define CALL(call) REQUIRE((call) >= VK_SUCCESS)
#define INFO(type, name, ...) (&(type){.sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__})

Gpu gpu_open(void)
{
    Gpu gpu = {0};
    VkInstance instance;
    VkApplicationInfo* application = INFO(VkApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_2);
    CALL(vkCreateInstance(INFO(VkInstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application), NULL,
                          &instance));
    VkPhysicalDevice devices[16];
    uint32_t count = 16;
    CALL(vkEnumeratePhysicalDevices(instance, &count, devices));
    while (count--) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(devices[count], &properties);
        if (properties.apiVersion >= VK_API_VERSION_1_2) gpu.physical = devices[count];
    }
    REQUIRE(gpu.physical);
    VkQueueFamilyProperties families[16];
    count = 16;
    vkGetPhysicalDeviceQueueFamilyProperties(gpu.physical, &count, families);
    while (gpu.family < count && !(families[gpu.family].queueFlags & VK_QUEUE_COMPUTE_BIT)) gpu.family++;
    REQUIRE(gpu.family < count);

    VkPhysicalDeviceVulkan12Features v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
    VkPhysicalDeviceVulkan11Features v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
    VkPhysicalDeviceFeatures2 features = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
    vkGetPhysicalDeviceFeatures2(gpu.physical, &features);
    gpu.half_storage = v11.storageBuffer16BitAccess;
    gpu.half_arithmetic = v12.shaderFloat16;
    VkDeviceQueueCreateInfo* queue = INFO(VkDeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                          .queueFamilyIndex = gpu.family, .pQueuePriorities = &(float){1});
    VkDeviceCreateInfo* info = INFO(VkDeviceCreateInfo, DEVICE_CREATE_INFO, .pNext = &features,
                                    .queueCreateInfoCount = 1, .pQueueCreateInfos = queue);
    CALL(vkCreateDevice(gpu.physical, info, NULL, &gpu.device));
    return gpu;
}

static void* map_new_buffer(const Gpu* gpu, size_t size, VkBuffer* buffer)
{
    CALL(vkCreateBuffer(gpu->device, INFO(VkBufferCreateInfo, BUFFER_CREATE_INFO, .size = size,
                                          .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT), NULL, buffer));
    VkMemoryRequirements needs;
    VkPhysicalDeviceMemoryProperties kinds;
    vkGetBufferMemoryRequirements(gpu->device, *buffer, &needs);
    vkGetPhysicalDeviceMemoryProperties(gpu->physical, &kinds);
    /* Vulkan promises a buffer one such kind. */
    uint32_t kind = 0, flags = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    while (!(needs.memoryTypeBits >> kind & 1) || (kinds.memoryTypes[kind].propertyFlags & flags) != flags) kind++;
    VkDeviceMemory memory;
    CALL(vkAllocateMemory(gpu->device, INFO(VkMemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size,
                                            .memoryTypeIndex = kind), NULL, &memory));
    CALL(vkBindBufferMemory(gpu->device, *buffer, memory, 0));
    void* mapped;
    CALL(vkMapMemory(gpu->device, memory, 0, size, 0, &mapped));
    return mapped;
}

void gpu_run(const Gpu* gpu, const uint32_t* code, size_t code_size, void* data, size_t size)
{
    VkDevice device = gpu->device;
    VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkBuffer buffer;
    void* mapped = memcpy(map_new_buffer(gpu, size, &buffer), data, size);

    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
    VkDescriptorSetLayout set_layout;
    CALL(vkCreateDescriptorSetLayout(device, INFO(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                  .bindingCount = 1, .pBindings = &binding), NULL, &set_layout));
    VkPipelineLayout layout;
    CALL(vkCreatePipelineLayout(device, INFO(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO,
                                             .setLayoutCount = 1, .pSetLayouts = &set_layout), NULL, &layout));
    VkPipelineShaderStageCreateInfo* stage = INFO(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main");
    CALL(vkCreateShaderModule(device, INFO(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, .codeSize = code_size,
                                           .pCode = code), NULL, &stage->module));
    VkPipeline pipeline;
    CALL(vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, INFO(VkComputePipelineCreateInfo,
                                  COMPUTE_PIPELINE_CREATE_INFO, .stage = *stage, .layout = layout), NULL, &pipeline));

    VkDescriptorPoolSize pool_size = {type, 1};
    VkDescriptorPool sets;
    CALL(vkCreateDescriptorPool(device, INFO(VkDescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, .maxSets = 1,
                                             .poolSizeCount = 1, .pPoolSizes = &pool_size), NULL, &sets));
    VkDescriptorSet set;
    CALL(vkAllocateDescriptorSets(device, INFO(VkDescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO,
                                  .descriptorPool = sets, .descriptorSetCount = 1, .pSetLayouts = &set_layout), &set));
    VkDescriptorBufferInfo range = {buffer, 0, size};
    vkUpdateDescriptorSets(device, 1, INFO(VkWriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstSet = set,
                           .descriptorCount = 1, .descriptorType = type, .pBufferInfo = &range), 0, NULL);

    VkCommandPool pool;
    CALL(vkCreateCommandPool(device, INFO(VkCommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = gpu->family), NULL, &pool));
    VkCommandBuffer commands;
    CALL(vkAllocateCommandBuffers(device, INFO(VkCommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO,
                                               .commandPool = pool, .commandBufferCount = 1), &commands));
    CALL(vkBeginCommandBuffer(commands, INFO(VkCommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO, .flags = 0)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, NULL);
    vkCmdDispatch(commands, 1, 1, 1);
    VkMemoryBarrier* barrier = INFO(VkMemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                    .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, barrier, 0,
                         NULL, 0, NULL);
    CALL(vkEndCommandBuffer(commands));
    VkQueue queue;
    vkGetDeviceQueue(device, gpu->family, 0, &queue);
    CALL(vkQueueSubmit(queue, 1, INFO(VkSubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands),
                       VK_NULL_HANDLE));
    CALL(vkQueueWaitIdle(queue));
    memcpy(data, mapped, size);
}
