//! Makes a job's descriptors and pipeline, and records its dispatch or draw.

use std::slice::from_ref;

use ash::vk;

use super::resources::{Bound, TARGET_FORMAT};
use super::{Job, Role, Run, Shaders, TARGET_SIZE};
use crate::Result;

fn descriptor_type(role: Role) -> Option<vk::DescriptorType> {
    Some(match role {
        Role::Attribute => return None,
        Role::Storage => vk::DescriptorType::STORAGE_BUFFER,
        Role::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
        Role::Sampler => vk::DescriptorType::SAMPLER,
        Role::Image(image) if image.storage => vk::DescriptorType::STORAGE_IMAGE,
        Role::Image(image) if image.separate => vk::DescriptorType::SAMPLED_IMAGE,
        Role::Image(_) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
    })
}

impl Run<'_> {
    pub fn execute(&mut self, shaders: Shaders, job: &Job, bound: &[Bound], target: &Bound) -> Result {
        let (device, commands, all) = (self.device, self.commands, vk::ShaderStageFlags::ALL);
        let (set_layout, set) = self.descriptors(bound)?;
        let push_range = [vk::PushConstantRange::default().stage_flags(all).size(128)];
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(from_ref(&set_layout));
        let layout = unsafe { device.create_pipeline_layout(&info.push_constant_ranges(&push_range), None) }?;
        self.own(layout, ash::Device::destroy_pipeline_layout);
        let mut pushed = self.bytes(&job.push_constants, bound)?;
        pushed.resize(push_range[0].size as usize, 0);
        unsafe { device.cmd_push_constants(commands, layout, all, 0, &pushed) };

        let (mut entries, mut data) = (Vec::new(), Vec::new());
        for &(constant_id, value) in &job.constants {
            entries.push(vk::SpecializationMapEntry { constant_id, offset: data.len() as u32, size: value.size });
            data.extend(value.bytes());
        }
        let constants = vk::SpecializationInfo::default().map_entries(&entries).data(&data);
        let mut stage = |stage, code| -> Result<_> {
            let module =
                unsafe { device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(code), None) }?;
            let info = vk::PipelineShaderStageCreateInfo::default().stage(stage).name(c"main");
            Ok(info.module(self.own(module, ash::Device::destroy_shader_module)).specialization_info(&constants))
        };
        match shaders {
            Shaders::Compute(code) => {
                let info = vk::ComputePipelineCreateInfo::default().stage(stage(vk::ShaderStageFlags::COMPUTE, code)?);
                let made = unsafe { device.create_compute_pipelines(Default::default(), &[info.layout(layout)], None) };
                self.activate(vk::PipelineBindPoint::COMPUTE, made.map_err(|failure| failure.1)?[0], layout, set);
                let [x, y, z] = job.groups.unwrap_or([1; 3]);
                unsafe { device.cmd_dispatch(commands, x, y, z) };
            }
            Shaders::Graphics { vertex, fragment } => {
                let stages =
                    [stage(vk::ShaderStageFlags::VERTEX, vertex)?, stage(vk::ShaderStageFlags::FRAGMENT, fragment)?];
                let attributes: Vec<&Bound> = bound.iter().filter(|it| matches!(it.role, Role::Attribute)).collect();
                let pipeline = self.graphics_pipeline(&stages, layout, &attributes)?;
                self.activate(vk::PipelineBindPoint::GRAPHICS, pipeline, layout, set);
                self.draw(&attributes, target);
            }
        }
        Ok(())
    }

    fn activate(
        &mut self,
        point: vk::PipelineBindPoint,
        pipeline: vk::Pipeline,
        layout: vk::PipelineLayout,
        set: vk::DescriptorSet,
    ) {
        self.own(pipeline, ash::Device::destroy_pipeline);
        unsafe {
            self.device.cmd_bind_pipeline(self.commands, point, pipeline);
            self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, &[set], &[]);
        }
    }

    fn descriptors(&mut self, bound: &[Bound]) -> Result<(vk::DescriptorSetLayout, vk::DescriptorSet)> {
        let device = self.device;
        let described = || bound.iter().filter_map(|it| Some((it, descriptor_type(it.role)?)));
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL);
        let bindings: Vec<_> = described().map(|(it, ty)| one.binding(it.binding).descriptor_type(ty)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let layout = unsafe { device.create_descriptor_set_layout(&info, None) }?;
        self.own(layout, ash::Device::destroy_descriptor_set_layout);
        let sizes: Vec<_> = described().map(|(_, ty)| vk::DescriptorPoolSize { ty, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(1).pool_sizes(&sizes);
        let pool =
            self.own(unsafe { device.create_descriptor_pool(&info, None) }?, ash::Device::destroy_descriptor_pool);
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(from_ref(&layout));
        let set = unsafe { device.allocate_descriptor_sets(&info) }?[0];
        for (it, ty) in described() {
            let buffer = [vk::DescriptorBufferInfo { buffer: it.buffer, offset: 0, range: vk::WHOLE_SIZE }];
            let image_layout = vk::ImageLayout::GENERAL;
            let image = [vk::DescriptorImageInfo { sampler: it.sampler, image_view: it.view, image_layout }];
            // The type of the descriptor decides which of the two Vulkan reads.
            let write = vk::WriteDescriptorSet::default().buffer_info(&buffer).image_info(&image);
            unsafe {
                device.update_descriptor_sets(&[write.dst_set(set).dst_binding(it.binding).descriptor_type(ty)], &[])
            };
        }
        Ok((layout, set))
    }

    fn graphics_pipeline(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo],
        layout: vk::PipelineLayout,
        attributes: &[&Bound],
    ) -> Result<vk::Pipeline> {
        let describe = |it: &&Bound| {
            let attribute = vk::VertexInputAttributeDescription::default().location(it.binding).binding(it.binding);
            let binding = vk::VertexInputBindingDescription::default().binding(it.binding).stride(16);
            (attribute.format(vk::Format::R32G32B32A32_SFLOAT), binding)
        };
        let (attributes, bindings): (Vec<_>, Vec<_>) = attributes.iter().map(describe).unzip();
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_attribute_descriptions(&attributes)
            .vertex_binding_descriptions(&bindings);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewports = [vk::Viewport::default().width(TARGET_SIZE as f32).height(TARGET_SIZE as f32).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewports(&viewports).scissors(&[AREA]);
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let writes = [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&writes);
        let mut rendering = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&[TARGET_FORMAT]);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .layout(layout)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&samples)
            .color_blend_state(&blend)
            .push_next(&mut rendering);
        let made = unsafe { self.device.create_graphics_pipelines(Default::default(), &[info], None) };
        Ok(made.map_err(|failure| failure.1)?[0])
    }

    fn draw(&self, attributes: &[&Bound], target: &Bound) {
        let attachment = vk::RenderingAttachmentInfo::default().image_view(target.view);
        let attachments = [attachment.image_layout(vk::ImageLayout::GENERAL)];
        let info = vk::RenderingInfo::default().render_area(AREA).layer_count(1).color_attachments(&attachments);
        unsafe {
            for it in attributes {
                self.device.cmd_bind_vertex_buffers(self.commands, it.binding, &[it.buffer], &[0]);
            }
            self.device.cmd_begin_rendering(self.commands, &info);
            self.device.cmd_draw(self.commands, 3, 1, 0, 0);
            self.device.cmd_end_rendering(self.commands);
        }
    }
}

const AREA: vk::Rect2D = vk::Rect2D {
    offset: vk::Offset2D { x: 0, y: 0 },
    extent: vk::Extent2D { width: TARGET_SIZE, height: TARGET_SIZE },
};
