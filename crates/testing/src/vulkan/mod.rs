//! Runs SPIR-V on a Vulkan 1.3 device: what a job is made of, and the device that all jobs share.
//!
//! Every `unsafe` block here calls Vulkan with handles that the enclosing [`Device`] or [`Run`] keeps alive. Modules
//! must be valid, since a driver may crash on others.
#![allow(unsafe_code)]

mod pipeline;
mod resources;

use std::collections::BTreeMap;
use std::env;
use std::sync::{LazyLock, Mutex, PoisonError};

use ash::vk;

use crate::Result;
pub use crate::number::{Kind, Number};

/// The width and height of the colour target, whose texels are four 32-bit floats.
pub const TARGET_SIZE: u32 = 4;

#[derive(Clone, Copy)]
pub enum Shaders<'a> {
    Compute(&'a [u32]),
    /// Draws one triangle.
    Graphics {
        vertex: &'a [u32],
        fragment: &'a [u32],
    },
}

#[derive(Clone, Default)]
pub struct Job {
    pub resources: Vec<Resource>,
    pub push_constants: Vec<Number>,
    /// The values of specialization constants, by id.
    pub constants: Vec<(u32, Number)>,
    /// One workgroup, unless set.
    pub groups: Option<[u32; 3]>,
}

#[derive(Clone)]
pub struct Resource {
    /// In set 0. For an attribute, its location.
    pub binding: u32,
    pub role: Role,
    pub data: Vec<Number>,
}

#[derive(Clone, Copy)]
pub enum Role {
    Storage,
    Uniform,
    /// A `vec4` for each vertex.
    Attribute,
    /// Takes the nearest texel.
    Sampler,
    /// Has as many levels as its data fills.
    Image(Image),
}

#[derive(Clone, Copy, Default)]
pub struct Image {
    /// The width, the height, and the depth or the number of layers.
    pub size: [u32; 3],
    pub shape: Shape,
    pub texel: Texel,
    pub storage: bool,
    /// Bound without a sampler.
    pub separate: bool,
    pub linear: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Shape {
    #[default]
    Flat,
    Array,
    Cube,
    Line,
    Volume,
}

/// Four 32-bit floats, or as the name says.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Texel {
    #[default]
    Float,
    OneFloat,
    /// Four 16-bit floats.
    Half,
    OneHalf,
    Signed,
    Unsigned,
    /// Its sampler passes a reference that is less.
    Depth,
}

/// What the buffers and images hold after a job.
pub struct Outcome {
    pub resources: BTreeMap<u32, Vec<u8>>,
    pub target: Vec<u8>,
}

pub struct Device {
    _library: ash::Entry,
    device: ash::Device,
    memory: vk::PhysicalDeviceMemoryProperties,
    family: u32,
    queue: Mutex<vk::Queue>,
}

/// The system's loader, or else one that was installed beside a program on `PATH`.
fn load() -> Result<ash::Entry> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut beside = env::split_paths(&path).map(|folder| folder.join("../lib/libvulkan.so.1"));
    unsafe { ash::Entry::load() }
        .or_else(|error| beside.find_map(|library| unsafe { ash::Entry::load_from(library) }.ok()).ok_or(error))
        .map_err(|error| format!("cannot load Vulkan: {error}").into())
}

impl Device {
    /// The device whose name contains `HALFSHADE_DEVICE`. Without that variable, lavapipe or else the first.
    pub fn shared() -> Result<&'static Device> {
        static DEVICE: LazyLock<Result<Device>> = LazyLock::new(Device::open);
        DEVICE.as_ref().map_err(|error| format!("no Vulkan device: {error}").into())
    }

    fn open() -> Result<Device> {
        let library = load()?;
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let info = vk::InstanceCreateInfo::default().application_info(&application);
        let instance = unsafe { library.create_instance(&info, None) }?;
        let wanted = env::var("HALFSHADE_DEVICE").unwrap_or_default();
        let (physical, _) = unsafe { instance.enumerate_physical_devices() }?
            .into_iter()
            .map(|device| (device, unsafe { instance.get_physical_device_properties(device) }))
            .filter(|(_, it)| it.device_name_as_c_str().is_ok_and(|name| name.to_string_lossy().contains(&wanted)))
            .filter(|(_, it)| it.api_version >= vk::API_VERSION_1_3)
            .min_by_key(|(_, it)| it.device_type != vk::PhysicalDeviceType::CPU)
            .ok_or(format!("none has version 1.3 and `{wanted}` in its name"))?;
        let families = unsafe { instance.get_physical_device_queue_family_properties(physical) };
        let both = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
        let family = families.iter().position(|it| it.queue_flags.contains(both)).ok_or("no queue draws")? as u32;

        let available = unsafe { instance.enumerate_device_extension_properties(physical) }?;
        let (mut v11, mut v12, mut v13) = Default::default();
        let mut features = vk::PhysicalDeviceFeatures2::default()
            .push_next::<vk::PhysicalDeviceVulkan11Features>(&mut v11)
            .push_next::<vk::PhysicalDeviceVulkan12Features>(&mut v12)
            .push_next::<vk::PhysicalDeviceVulkan13Features>(&mut v13);
        let mut extensions = Vec::new();
        macro_rules! optional {
            ($($name:ident $features:ident,)*) => {$(
                let mut more = vk::$features::default();
                if available.iter().any(|it| it.extension_name_as_c_str() == Ok(vk::$name)) {
                    extensions.push(vk::$name.as_ptr());
                    features = features.push_next(&mut more);
                }
            )*};
        }
        optional! {
            KHR_SHADER_SUBGROUP_ROTATE_NAME PhysicalDeviceShaderSubgroupRotateFeaturesKHR,
            KHR_COOPERATIVE_MATRIX_NAME PhysicalDeviceCooperativeMatrixFeaturesKHR,
            KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_NAME PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR,
            EXT_SHADER_ATOMIC_FLOAT_NAME PhysicalDeviceShaderAtomicFloatFeaturesEXT,
            EXT_SHADER_ATOMIC_FLOAT2_NAME PhysicalDeviceShaderAtomicFloat2FeaturesEXT,
        }
        unsafe { instance.get_physical_device_features2(physical, &mut features) };
        // An access out of bounds must be the shader's own to prevent.
        features.features.robust_buffer_access = vk::FALSE;
        let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
        let mut info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        info = info.push_next(&mut features);
        let device = unsafe { instance.create_device(physical, &info, None) }?;
        let memory = unsafe { instance.get_physical_device_memory_properties(physical) };
        let queue = Mutex::new(unsafe { device.get_device_queue(family, 0) });
        Ok(Device { _library: library, device, memory, family, queue })
    }

    /// Runs a job to its end. Many threads may call this at once.
    pub fn run(&self, shaders: Shaders, job: &Job) -> Result<Outcome> {
        let mut run = Run::begin(self)?;
        let bound = run.upload(&job.resources)?;
        let target = run.target()?;
        run.barrier();
        run.execute(shaders, job, &bound, &target)?;
        run.barrier();
        bound.iter().chain([&target]).for_each(|resource| run.download(resource));
        run.barrier();
        run.submit()?;
        let readable = bound.iter().filter(|it| !matches!(it.role, Role::Attribute));
        Ok(Outcome { resources: readable.map(|it| (it.binding, run.read(it))).collect(), target: run.read(&target) })
    }
}

/// One job's commands, and the objects that are destroyed after it.
struct Run<'a> {
    owner: &'a Device,
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
    objects: Vec<Box<dyn FnOnce() + 'a>>,
}

/// The method of `ash::Device` that destroys a `T`.
type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks>);

impl<'a> Run<'a> {
    fn begin(owner: &'a Device) -> Result<Run<'a>> {
        let device = &owner.device;
        let mut run = Run { owner, device, commands: vk::CommandBuffer::null(), objects: Vec::new() };
        let info = vk::CommandPoolCreateInfo::default().queue_family_index(owner.family);
        let pool = run.own(unsafe { device.create_command_pool(&info, None) }?, ash::Device::destroy_command_pool);
        let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
        run.commands = unsafe { device.allocate_command_buffers(&info) }?[0];
        unsafe { device.begin_command_buffer(run.commands, &Default::default()) }?;
        Ok(run)
    }

    fn own<T: Copy + 'a>(&mut self, object: T, destroy: Destroy<T>) -> T {
        let device = self.device;
        self.objects.push(Box::new(move || unsafe { destroy(device, object, None) }));
        object
    }

    /// Makes everything so far visible to everything that follows, and to the host.
    fn barrier(&self) {
        let barrier = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::MEMORY_WRITE)
            .dst_access_mask(vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let (all, host) = (vk::PipelineStageFlags::ALL_COMMANDS, vk::PipelineStageFlags::HOST);
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, all, all | host, Default::default(), &[barrier], &[], &[])
        }
    }

    fn submit(&self) -> Result {
        let (queue, commands) = (self.owner.queue.lock().unwrap_or_else(PoisonError::into_inner), [self.commands]);
        unsafe {
            self.device.end_command_buffer(self.commands)?;
            self.device.queue_submit(
                *queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                vk::Fence::null(),
            )?;
            Ok(self.device.queue_wait_idle(*queue)?)
        }
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        self.objects.drain(..).rev().for_each(|destroy| destroy());
    }
}
