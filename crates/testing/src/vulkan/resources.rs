//! Makes a job's buffers, images and samplers, and moves their contents between the host and the device.

use ash::vk;

use super::{Image, Kind, Number, Resource, Role, Run, Shape, TARGET_SIZE, Texel};
use crate::Result;

/// A resource on the device. Each has a mapped buffer: for an image, the one that its texels pass through.
pub(super) struct Bound {
    pub binding: u32,
    pub role: Role,
    pub buffer: vk::Buffer,
    pub view: vk::ImageView,
    pub sampler: vk::Sampler,
    mapped: *mut u8,
    size: usize,
    image: vk::Image,
    levels: Vec<vk::BufferImageCopy>,
}

pub(super) const TARGET_FORMAT: vk::Format = vk::Format::R32G32B32A32_SFLOAT;

impl Run<'_> {
    pub fn upload(&mut self, resources: &[Resource]) -> Result<Vec<Bound>> {
        let size = |resource: &Resource| resource.data.iter().map(|number| number.size).sum();
        let bound: Vec<Bound> =
            resources.iter().map(|it| self.bind(it.binding, it.role, size(it))).collect::<Result<_>>()?;
        for (resource, own) in resources.iter().zip(&bound) {
            let bytes = self.bytes(&resource.data, &bound)?;
            // `bind` mapped as many bytes.
            unsafe { own.mapped.copy_from_nonoverlapping(bytes.as_ptr(), own.size) };
        }
        Ok(bound)
    }

    /// The colour target, which starts as zeros.
    pub fn target(&mut self) -> Result<Bound> {
        let image = Image { size: [TARGET_SIZE, TARGET_SIZE, 1], ..Image::default() };
        let target = self.bind(0, Role::Image(image), (TARGET_SIZE * TARGET_SIZE * 16) as usize)?;
        unsafe { target.mapped.write_bytes(0, target.size) };
        Ok(target)
    }

    /// The bytes of numbers, with the addresses of buffers filled in.
    pub fn bytes(&self, numbers: &[Number], bound: &[Bound]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for mut number in numbers.iter().copied() {
            if number.kind == Kind::Address {
                let is_meant = |it: &&Bound| matches!(it.role, Role::Storage) && u64::from(it.binding) == number.bits;
                let buffer = bound.iter().find(is_meant).ok_or(format!("{number} is not a storage buffer"))?.buffer;
                let info = vk::BufferDeviceAddressInfo::default().buffer(buffer);
                number.bits = unsafe { self.device.get_buffer_device_address(&info) };
            }
            bytes.extend(number.bytes());
        }
        Ok(bytes)
    }

    pub fn download(&self, it: &Bound) {
        if !it.levels.is_empty() {
            let layout = vk::ImageLayout::GENERAL;
            unsafe { self.device.cmd_copy_image_to_buffer(self.commands, it.image, layout, it.buffer, &it.levels) }
        }
    }

    pub fn read(&self, resource: &Bound) -> Vec<u8> {
        // The memory stays mapped until the run is dropped.
        unsafe { std::slice::from_raw_parts(resource.mapped, resource.size) }.to_vec()
    }

    fn allocate(&mut self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> Result<vk::DeviceMemory> {
        let suits = |(index, it): (u32, &vk::MemoryType)| {
            (needs.memory_type_bits >> index & 1 != 0 && it.property_flags.contains(flags)).then_some(index)
        };
        let index = (0..).zip(self.owner.memory.memory_types_as_slice()).find_map(suits).ok_or("no memory suits")?;
        let mut address = vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        Ok(self.own(
            unsafe { self.device.allocate_memory(&info.push_next(&mut address), None) }?,
            ash::Device::free_memory,
        ))
    }

    fn bind(&mut self, binding: u32, role: Role, size: usize) -> Result<Bound> {
        use vk::BufferUsageFlags as Usage;
        let device = self.device;
        let usage = Usage::STORAGE_BUFFER | Usage::UNIFORM_BUFFER | Usage::VERTEX_BUFFER | Usage::SHADER_DEVICE_ADDRESS;
        let info = vk::BufferCreateInfo::default().usage(usage | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let buffer = unsafe { device.create_buffer(&info.size(size.max(1) as u64), None) }?;
        self.own(buffer, ash::Device::destroy_buffer);
        let flags = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let memory = self.allocate(unsafe { device.get_buffer_memory_requirements(buffer) }, flags)?;
        unsafe { device.bind_buffer_memory(buffer, memory, 0) }?;
        let mapped = unsafe { device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()) }?.cast();
        let (image, view, sampler, levels) = Default::default();
        let mut bound = Bound { binding, role, buffer, view, sampler, mapped, size, image, levels };
        match role {
            Role::Sampler => bound.sampler = self.sampler(Image::default())?,
            Role::Image(image) => {
                bound.sampler = self.sampler(image)?;
                self.image(image, &mut bound)?;
            }
            _ => {}
        }
        Ok(bound)
    }

    fn sampler(&mut self, image: Image) -> Result<vk::Sampler> {
        let filter = if image.linear { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(image.texel == Texel::Depth)
            .compare_op(vk::CompareOp::LESS);
        Ok(self.own(unsafe { self.device.create_sampler(&info, None) }?, ash::Device::destroy_sampler))
    }

    /// Makes the image, and records the copy of its texels from the buffer.
    fn image(&mut self, image: Image, bound: &mut Bound) -> Result {
        use vk::{ImageAspectFlags as Aspect, ImageUsageFlags as Usage};
        let (device, [width, height, count]) = (self.device, image.size);
        let colour = Usage::STORAGE | Usage::COLOR_ATTACHMENT;
        let (format, texel_size, aspect, usage) = match image.texel {
            Texel::Float => (TARGET_FORMAT, 16, Aspect::COLOR, colour),
            Texel::OneFloat => (vk::Format::R32_SFLOAT, 4, Aspect::COLOR, colour),
            Texel::Half => (vk::Format::R16G16B16A16_SFLOAT, 8, Aspect::COLOR, colour),
            Texel::OneHalf => (vk::Format::R16_SFLOAT, 2, Aspect::COLOR, colour),
            Texel::Signed => (vk::Format::R32_SINT, 4, Aspect::COLOR, colour),
            Texel::Unsigned => (vk::Format::R32_UINT, 4, Aspect::COLOR, colour),
            Texel::Depth => (vk::Format::D32_SFLOAT, 4, Aspect::DEPTH, Usage::empty()),
        };
        let (depth, layers, image_type) = match image.shape {
            Shape::Volume => (count, 1, vk::ImageType::TYPE_3D),
            Shape::Line => (1, 1, vk::ImageType::TYPE_1D),
            _ => (1, count, vk::ImageType::TYPE_2D),
        };
        let mut offset = 0;
        for level in 0..=width.max(height).max(depth).max(1).ilog2() {
            let [width, height, depth] = [width, height, depth].map(|size| (size >> level).max(1));
            if offset < bound.size as u64 {
                let part =
                    vk::ImageSubresourceLayers::default().aspect_mask(aspect).mip_level(level).layer_count(layers);
                let copy = vk::BufferImageCopy::default().buffer_offset(offset).image_subresource(part);
                bound.levels.push(copy.image_extent(vk::Extent3D { width, height, depth }));
                offset += u64::from(width * height * depth * layers * texel_size);
            }
        }
        if offset != bound.size as u64 || offset == 0 {
            return Err(format!("the data of image {} does not fill whole levels", bound.binding).into());
        }
        let (view_type, flags) = match image.shape {
            Shape::Line => (vk::ImageViewType::TYPE_1D, Default::default()),
            Shape::Flat => (vk::ImageViewType::TYPE_2D, Default::default()),
            Shape::Array => (vk::ImageViewType::TYPE_2D_ARRAY, Default::default()),
            Shape::Cube => (vk::ImageViewType::CUBE, vk::ImageCreateFlags::CUBE_COMPATIBLE),
            Shape::Volume => (vk::ImageViewType::TYPE_3D, Default::default()),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(image_type)
            .format(format)
            .extent(bound.levels[0].image_extent)
            .mip_levels(bound.levels.len() as u32)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | Usage::SAMPLED | Usage::TRANSFER_SRC | Usage::TRANSFER_DST);
        let handle = self.own(unsafe { device.create_image(&info, None) }?, ash::Device::destroy_image);
        let memory = self.allocate(unsafe { device.get_image_memory_requirements(handle) }, Default::default())?;
        unsafe { device.bind_image_memory(handle, memory, 0) }?;
        let all =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(info.mip_levels).layer_count(layers);
        let info =
            vk::ImageViewCreateInfo::default().image(handle).view_type(view_type).format(format).subresource_range(all);
        bound.view = self.own(unsafe { device.create_image_view(&info, None) }?, ash::Device::destroy_image_view);
        bound.image = handle;

        let (layout, stages) = (vk::ImageLayout::GENERAL, vk::PipelineStageFlags::ALL_COMMANDS);
        let barrier = vk::ImageMemoryBarrier::default().image(handle).subresource_range(all).new_layout(layout);
        let barrier = [barrier.dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)];
        unsafe {
            device.cmd_pipeline_barrier(self.commands, stages, stages, Default::default(), &[], &[], &barrier);
            device.cmd_copy_buffer_to_image(self.commands, bound.buffer, handle, layout, &bound.levels);
        }
        Ok(())
    }
}
