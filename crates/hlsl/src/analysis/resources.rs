//! Gives each resource a register. Vulkan lets resources share a binding and keeps a whole array in one; Direct3D
//! does neither.

use halfshade_ir::layout::{Layout, Layouts, Rule};
use halfshade_ir::spv::{BuiltIn, Dim, StorageClass};
use halfshade_ir::{Map, Module, Scalar, Type, TypeKind};

use super::reach::Users;
use super::{Global, Reach};
use crate::{Message, Options, Register, RegisterClass, Slot};

/// The space of the constant buffers that have no binding in the source.
const OWN_SPACE: u32 = 999;
/// How far a resource is moved, in spaces, each time that its register is taken.
const ALIAS_STEP: u32 = 1000;
const MAX_ALIASES: u32 = 64;
/// Direct3D's limit on a constant buffer, in bytes.
const MAX_CONSTANT_BUFFER: u64 = 65536;

/// One declaration in the HLSL.
#[derive(Clone, Copy)]
pub struct Resource {
    /// The place in [`Reach::globals`] of the first variable that it stands for.
    pub global: usize,
    pub slot: Slot,
    pub class: RegisterClass,
    /// The length of an array of resources, 0 if it has none, or else 1.
    pub count: u32,
    /// Of a constant buffer: how many `uint4` it holds.
    pub rows: u32,
    pub coherent: bool,
    /// Whether it stands for more than one variable.
    pub is_shared: bool,
    users: Users,
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub resource: Resource,
    pub register: Register,
}

#[derive(Default)]
pub struct Resources {
    /// The sampler of a combined image sampler follows its texture.
    pub all: Vec<Placed>,
    /// By place in [`Reach::globals`]: the place in `all`.
    pub of_global: Vec<Option<usize>>,
    pub warnings: Vec<Message>,
    layouts: Layouts,
    buffers: Map<(Slot, bool, u32), usize>,
    order: Vec<usize>,
    open: Vec<(usize, u32)>,
    /// Once a resource has to move: for each class and space in use, the space that its resources come from.
    origins: Map<(RegisterClass, u32), u32>,
}

/// The layout of a buffer, or of each in an array.
pub fn block_layout(module: &Module, ty: Type) -> Layout {
    let block = module.types.as_block(module.types.without_arrays(ty));
    Layout::new(block.and_then(|block| block.rule).unwrap_or(Rule::Std430))
}

/// Whether Vulkan's and HLSL's rules put each member of a block where it lies, so that it can be declared as it is.
pub fn is_plain_block(module: &Module, layouts: &mut Layouts, ty: Type) -> bool {
    let Some(id) = module.types.as_struct(ty) else { return false };
    let mut next = 0;
    module.types.members(id).iter().zip(layouts.offsets(module, id, block_layout(module, ty))).all(
        |(member, &offset)| {
            let size = u64::from(member.ty.rows()) * 4;
            let is_word = matches!(member.ty.scalar(), Some(Scalar::I32 | Scalar::U32 | Scalar::F32));
            let is_next = std::mem::replace(&mut next, offset + size) == offset;
            is_word && !member.ty.is_matrix() && is_next && offset % size.next_power_of_two() == 0
        },
    )
}

impl Resources {
    pub fn run(&mut self, module: &Module, reach: &Reach, options: &Options) -> Result<(), Message> {
        self.all.clear();
        self.of_global.clear();
        self.warnings.clear();
        self.layouts.clear();
        self.buffers.clear();
        for (place, global) in reach.globals.iter().enumerate() {
            let resource =
                self.describe(module, place, global).map_err(|fault| Message::new(global.position, fault))?;
            let index = resource.map(|resource| self.add(module, global, resource));
            self.of_global.push(index);
        }
        for Placed { resource, register } in &mut self.all {
            let mapped = |class| options.registers.get(&(resource.slot, class)).copied();
            *register = mapped(Some(resource.class)).or_else(|| mapped(None)).unwrap_or(match resource.slot {
                Slot::Binding { set, binding } => Register { space: set, index: binding },
                Slot::PushConstants => Register { space: OWN_SPACE, index: 0 },
                Slot::WorkgroupCount => Register { space: OWN_SPACE, index: 1 },
            });
        }
        self.separate(module, reach)
    }

    fn describe(&mut self, module: &Module, place: usize, global: &Global) -> Result<Option<Resource>, String> {
        let (whole, decorations) = (module[global.value].ty, global.decorations);
        let (ty, count) = match module.types.as_array(whole) {
            Some((element, length)) => (element, length.and_then(|length| module.default_integer(length)).unwrap_or(0)),
            None => (whole, 1),
        };
        let members = module.types.as_struct(ty).map_or(&[][..], |id| module.types.members(id));
        let members = || members.iter().map(|member| decorations.of_member(module, member));
        let mut slot = Slot::Binding { set: decorations.set, binding: decorations.binding.unwrap_or(0) };
        let class = match (module[global.value].class(), module.types.kind(ty)) {
            (Some(StorageClass::Input), _) if decorations.builtin == Some(BuiltIn::NumWorkgroups) => {
                slot = Slot::WorkgroupCount;
                RegisterClass::ConstantBuffer
            }
            (Some(StorageClass::PushConstant), _) => {
                slot = Slot::PushConstants;
                RegisterClass::ConstantBuffer
            }
            (Some(StorageClass::Uniform), TypeKind::Struct(_)) => RegisterClass::ConstantBuffer,
            (Some(StorageClass::StorageBuffer), TypeKind::Struct(_)) if members().all(|member| member.read_only) => {
                RegisterClass::ShaderResource
            }
            (Some(StorageClass::StorageBuffer), TypeKind::Struct(_)) => RegisterClass::UnorderedAccess,
            (Some(StorageClass::UniformConstant), TypeKind::Sampler { .. }) => RegisterClass::Sampler,
            (Some(StorageClass::UniformConstant), TypeKind::Image(image) | TypeKind::SampledImage(image)) => {
                if image.storage { RegisterClass::UnorderedAccess } else { RegisterClass::ShaderResource }
            }
            (Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant), _) => {
                return Err("HLSL's resources are buffers, textures and samplers, and arrays of one dimension".into());
            }
            _ => return Ok(None),
        };
        let mut rows = 0;
        if class == RegisterClass::ConstantBuffer && slot != Slot::WorkgroupCount {
            let size = self.layouts.extent(module, ty, block_layout(module, ty)).size;
            if module.types.contents(ty).runtime_array || size > MAX_CONSTANT_BUFFER {
                return Err(format!("this uniform buffer is over HLSL's limit of {MAX_CONSTANT_BUFFER} bytes"));
            }
            rows = size.div_ceil(16).max(1) as u32;
        }
        let coherent = decorations.coherent || members().any(|member| member.coherent);
        Ok(Some(Resource {
            global: place,
            slot,
            class,
            count: count as u32,
            rows,
            coherent,
            is_shared: false,
            users: global.users,
        }))
    }

    /// A buffer is untyped, so all views of one that an entry point uses become one declaration. So do
    /// the push constants of all entry points, since DXC takes only one such block.
    fn add(&mut self, module: &Module, global: &Global, resource: Resource) -> usize {
        let (index, class) = (self.all.len(), module[global.value].class());
        if matches!(class, Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::PushConstant)) {
            let key = (resource.slot, class == Some(StorageClass::Uniform), resource.count);
            if let Some(&known) = self.buffers.get(&key)
                && let first = &mut self.all[known].resource
                && (first.users & resource.users != 0 || resource.slot == Slot::PushConstants)
            {
                first.class = first.class.max(resource.class);
                first.rows = first.rows.max(resource.rows);
                first.coherent |= resource.coherent;
                first.is_shared = true;
                first.users |= resource.users;
                return known;
            }
            self.buffers.insert(key, index);
        }
        let register = Register { space: 0, index: 0 };
        self.all.push(Placed { resource, register });
        let kind = module.types.kind(module.types.without_arrays(module[global.value].ty));
        if matches!(kind, TypeKind::SampledImage(image) if image.dim != Dim::Buffer) {
            self.all.push(Placed { resource: Resource { class: RegisterClass::Sampler, ..resource }, register });
        }
        index
    }

    /// Moves each resource whose registers an entry point already uses to a higher space, which no other uses.
    fn separate(&mut self, module: &Module, reach: &Reach) -> Result<(), Message> {
        let Resources { all, order, open, origins, warnings, .. } = self;
        let key = |placed: &Placed| (placed.resource.class, placed.register.space, placed.register.index);
        order.clear();
        order.extend(0..all.len());
        order.sort_unstable_by_key(|&index| (key(&all[index]), index));
        open.clear();
        origins.clear();
        for &index in order.iter() {
            let Placed { resource, register } = all[index];
            open.retain(|&(other, step)| {
                let (class, space, first) = key(&all[other]);
                let count = all[other].resource.count;
                (class, space - step * ALIAS_STEP) == (resource.class, register.space)
                    && (count == 0 || register.index - first < count)
            });
            let rivals = open.iter().filter(|&&(other, _)| all[other].resource.users & resource.users != 0);
            let taken = rivals.fold(0u64, |taken, &(_, step)| taken | 1 << step);
            if taken & 1 != 0 && origins.is_empty() {
                origins.extend(all.iter().map(key).map(|(class, space, _)| ((class, space), space)));
            }
            let free = (0..MAX_ALIASES).filter(|step| taken >> step & 1 == 0).find_map(|step| {
                let space = register.space.checked_add(step * ALIAS_STEP)?;
                (step == 0 || *origins.entry((resource.class, space)).or_insert(register.space) == register.space)
                    .then_some((step, space))
            });
            let global = &reach.globals[resource.global];
            let Some((step, space)) = free else {
                let message = format!("more than the limit of {MAX_ALIASES} resources share one register");
                return Err(Message::new(global.position, message));
            };
            all[index].register.space = space;
            open.push((index, step));
            if step > 0 {
                let (name, letter) = (reach.name(module, global.value), resource.class.letter());
                let message = format!(
                    "`{name}` is in space {space}, since another resource has register {letter}{} of space {}",
                    register.index, register.space
                );
                let hint = "in Direct3D, resources cannot share a register, and an array takes one for each element";
                warnings.push(Message { hint: Some(hint.into()), ..Message::new(global.position, message) });
            }
        }
        Ok(())
    }
}
