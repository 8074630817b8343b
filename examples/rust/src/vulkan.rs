//! The least Vulkan that runs one workgroup over one buffer. The process's end frees what it makes.

use ash::vk;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

pub struct Gpu {
    pub half_storage: bool,
    pub half_arithmetic: bool,
    _library: ash::Entry,
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    family: u32,
}

impl Gpu {
    /// The first Vulkan 1.2 device, with all the features that it has.
    pub fn open() -> Result<Gpu> {
        // SAFETY: each call gets handles that were just made, and structures that outlive it.
        unsafe {
            let library = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_2);
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let is_new = |&it: &_| instance.get_physical_device_properties(it).api_version >= vk::API_VERSION_1_2;
            let physical =
                instance.enumerate_physical_devices()?.into_iter().find(is_new).ok_or("no Vulkan 1.2 device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let computes = |it: &vk::QueueFamilyProperties| it.queue_flags.contains(vk::QueueFlags::COMPUTE);
            let family = families.iter().position(computes).ok_or("no queue computes")? as u32;

            let mut v11 = vk::PhysicalDeviceVulkan11Features::default();
            let mut v12 = vk::PhysicalDeviceVulkan12Features::default();
            let mut features = vk::PhysicalDeviceFeatures2::default().push_next(&mut v11).push_next(&mut v12);
            instance.get_physical_device_features2(physical, &mut features);
            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).push_next(&mut features);
            Ok(Gpu {
                device: instance.create_device(physical, &info, None)?,
                half_storage: v11.storage_buffer16_bit_access == vk::TRUE,
                half_arithmetic: v12.shader_float16 == vk::TRUE,
                memory: instance.get_physical_device_memory_properties(physical),
                family,
                _library: library,
            })
        }
    }

    /// Runs a compute shader with `data` as its binding 0.
    pub fn run(&self, words: &[u32], data: &mut [u8]) -> Result<()> {
        let (device, size, ty) = (&self.device, data.len() as u64, vk::DescriptorType::STORAGE_BUFFER);
        // SAFETY: as above. The mapping has `size` bytes, and the device is idle when they are touched.
        unsafe {
            let info = vk::BufferCreateInfo::default().size(size).usage(vk::BufferUsageFlags::STORAGE_BUFFER);
            let buffer = device.create_buffer(&info, None)?;
            let needs = device.get_buffer_memory_requirements(buffer);
            let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
            let suits = |&index: &u32| {
                needs.memory_type_bits >> index & 1 != 0
                    && self.memory.memory_types[index as usize].property_flags.contains(flags)
            };
            let index = (0..self.memory.memory_type_count).find(suits).ok_or("no memory suits")?;
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
            let memory = device.allocate_memory(&info, None)?;
            device.bind_buffer_memory(buffer, memory, 0)?;
            let mapped = device.map_memory(memory, 0, size, Default::default())?.cast::<u8>();
            mapped.copy_from(data.as_ptr(), data.len());

            let compute = vk::ShaderStageFlags::COMPUTE;
            let bindings = [vk::DescriptorSetLayoutBinding::default()
                .descriptor_type(ty)
                .descriptor_count(1)
                .stage_flags(compute)];
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            let set_layouts = [device.create_descriptor_set_layout(&info, None)?];
            let layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts), None)?;
            let module = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(words), None)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module).name(c"main");
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout);
            let pipeline =
                device.create_compute_pipelines(Default::default(), &[info], None).map_err(|error| error.1)?[0];

            let sizes = [vk::DescriptorPoolSize { ty, descriptor_count: 1 }];
            let pool = device.create_descriptor_pool(
                &vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes),
                None,
            )?;
            let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&set_layouts);
            let sets = device.allocate_descriptor_sets(&info)?;
            let range = [vk::DescriptorBufferInfo { buffer, offset: 0, range: size }];
            let write = vk::WriteDescriptorSet::default().dst_set(sets[0]).descriptor_type(ty).buffer_info(&range);
            device.update_descriptor_sets(&[write], &[]);

            let pool = device
                .create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(self.family), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, pipeline);
            device.cmd_bind_descriptor_sets(commands, vk::PipelineBindPoint::COMPUTE, layout, 0, &sets, &[]);
            device.cmd_dispatch(commands, 1, 1, 1);
            let barrier = vk::MemoryBarrier::default()
                .src_access_mask(vk::AccessFlags::SHADER_WRITE)
                .dst_access_mask(vk::AccessFlags::HOST_READ);
            let (from, to) = (vk::PipelineStageFlags::COMPUTE_SHADER, vk::PipelineStageFlags::HOST);
            device.cmd_pipeline_barrier(commands, from, to, Default::default(), &[barrier], &[], &[]);
            device.end_command_buffer(commands)?;
            let queue = device.get_device_queue(self.family, 0);
            device.queue_submit(queue, &[vk::SubmitInfo::default().command_buffers(&[commands])], vk::Fence::null())?;
            device.queue_wait_idle(queue)?;
            mapped.copy_to(data.as_mut_ptr(), data.len());
        }
        Ok(())
    }
}
