//! The declarations of resources and global variables.

use halfshade_ir::spv::{BuiltIn, ImageFormat, StorageClass};
use halfshade_ir::{Type, TypeKind, Value};

use super::Printer;
use crate::analysis::{Global, Placed, Resource, is_plain_block};
use crate::names::{Id, Kind};
use crate::{Register, RegisterClass, Slot};

impl Printer<'_> {
    /// All are named before any is declared, so that they keep their names ahead of types and constants.
    pub(super) fn declare_globals(&mut self) {
        let (module, reach, resources) = (self.module, self.reach, self.resources);
        for (place, global) in reach.globals.iter().enumerate() {
            let first = resources.of_global[place].map_or(place, |index| resources.all[index].resource.global);
            self.b.ids[global.value.index()] =
                if first == place { self.name_global(global) } else { self.b.ids[reach.globals[first].value.index()] };
        }
        for &Placed { resource, register } in &resources.all {
            let variable = reach.globals[resource.global].value;
            let mut name = self.b.ids[variable.index()];
            if resource.class == RegisterClass::Sampler && self.combined_image(module[variable].ty).is_some() {
                name = self.name_sampler(variable, Kind::Global);
            }
            self.b.registers.push((name, resource.slot, resource.class, register));
        }
        for (index, &Placed { resource, register }) in resources.all.iter().enumerate() {
            self.position = reach.globals[resource.global].position;
            self.declare(|printer| printer.resource(resource, register, printer.b.registers[index].0));
        }
        for (global, _) in reach.globals.iter().zip(&resources.of_global).filter(|(_, resource)| resource.is_none()) {
            self.position = global.position;
            self.declare_variable(global);
        }
    }

    pub(super) fn name_sampler(&mut self, texture: Value, kind: Kind) -> Id {
        let name = match self.b.ids[texture.index()] {
            name if name.as_temporary().is_some() => self.temporary(),
            name => self.b.names.claim_after(name, "_sampler", kind),
        };
        self.b.samplers.insert(texture, name);
        name
    }

    /// A block without a name is called after its only member, or else after its type.
    fn name_global(&mut self, global: &Global) -> Id {
        let (module, types) = (self.module, &self.module.types);
        let Some(id) = types.as_struct(types.without_arrays(module[global.value].ty)) else {
            return self.claim(global.value, "global", Kind::Global);
        };
        if self.is_split(global.value) {
            for (index, member) in types.members(id).iter().enumerate() {
                let is_position = global.decorations.of_member(module, member).builtin == Some(BuiltIn::Position);
                if global.uses_member(index)
                    || is_position
                    || global.decorations.of_member(module, member).builtin.is_none()
                {
                    let name = self.b.names.claim(&[module.text(member.name)], Kind::Global);
                    self.b.block_members.insert((global.value, index), name);
                }
            }
            return Id::default();
        }
        let is_pushed = module[global.value].class() == Some(StorageClass::PushConstant);
        let name = match types.members(id) {
            [only] if !is_pushed => module.text(only.name),
            _ => module.text(types.get_struct(id).name),
        };
        self.claim(global.value, if name.is_empty() { "global" } else { name }, Kind::Global)
    }

    /// Whether this is a block of inputs or outputs without a name, whose members are variables to the user.
    pub(super) fn is_split(&self, variable: Value) -> bool {
        let types = &self.module.types;
        matches!(self.module[variable].class(), Some(StorageClass::Input | StorageClass::Output))
            && self.reach.name(self.module, variable).is_empty()
            && types.as_block(self.module[variable].ty).is_some()
    }

    /// The name and the type of a member of such a block, if it is declared.
    pub(super) fn block_member(&self, variable: Value, index: usize) -> Option<(Id, Type)> {
        if self.b.block_members.is_empty() {
            return None;
        }
        let name = *self.b.block_members.get(&(variable, index))?;
        Some((name, self.module.types.part(self.module[variable].ty, index as u32)?))
    }

    pub(super) fn resource_of(&self, pointer: Value) -> Option<Resource> {
        let index = self.resources.of_global[self.reach.place(self.module.root(pointer))?]?;
        Some(self.resources.all[index].resource)
    }

    fn declare_variable(&mut self, global: &Global) {
        let (module, variable) = (self.module, global.value);
        let (ty, initializer) = (module[variable].ty, module.operands(variable).first().map(|first| first.value()));
        let storage = match module[variable].class() {
            Some(StorageClass::Input) if self.is_parameter(global) => return,
            Some(StorageClass::Input | StorageClass::Output | StorageClass::Private) => "static ",
            Some(StorageClass::Workgroup) if initializer.is_some() => {
                return self.refuse("an initializer of a shared variable");
            }
            Some(StorageClass::Workgroup) if module.types.as_block(ty).is_some() => {
                return self.refuse("a shared block, which overlaps the others");
            }
            Some(StorageClass::Workgroup) => "groupshared ",
            Some(class) => return self.refuse(format_args!("a variable of the storage class `{class:?}`")),
            None => return,
        };
        let declare = |printer: &mut Self, name: Id, ty: Type| {
            printer.declare(|printer| {
                put!(printer, storage);
                printer.declarator(ty, name);
                if let Some(initializer) = initializer {
                    put!(printer, " = ");
                    printer.initializer(initializer);
                }
                put!(printer, ";");
            })
        };
        match module.types.as_struct(ty).filter(|_| self.is_split(variable)) {
            Some(id) => (0..module.types.members(id).len())
                .for_each(|index| _ = self.block_member(variable, index).map(|(name, ty)| declare(self, name, ty))),
            None => declare(self, self.b.ids[variable.index()], ty),
        }
    }

    fn register(&mut self, class: RegisterClass, register: Register) {
        put!(self, " : register(", class.letter(), register.index, ", space", register.space, ")");
    }

    fn resource(&mut self, resource: Resource, register: Register, name: Id) {
        let (module, variable) = (self.module, self.reach.globals[resource.global].value);
        let (whole, ty) = (module[variable].ty, module.types.without_arrays(module[variable].ty));
        match resource.slot {
            Slot::WorkgroupCount => return self.workgroup_count(register, name),
            Slot::PushConstants => self.vulkan_attribute(format_args!("push_constant")),
            Slot::Binding { set, binding } if register != (Register { space: set, index: binding }) => {
                self.vulkan_attribute(format_args!("binding({binding}, {set})"))
            }
            Slot::Binding { .. } => {}
        }
        let image = match module.types.kind(ty) {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image),
            _ => None,
        };
        // DXC takes this attribute on no array, and Vulkan binds the two halves to one descriptor without it too.
        if self.combined_image(ty).is_some() && whole == ty {
            self.vulkan_attribute(format_args!("combinedImageSampler"));
        }
        if let Some(format) = image.map(|image| image.format).filter(|&format| format != ImageFormat::Unknown) {
            // DXC's names are SPIR-V's in lower case.
            let start = self.out.len();
            self.vulkan_attribute(format_args!("image_format(\"{format:?}\")"));
            self.out[start + "VK".len()..].make_ascii_lowercase();
            if format == ImageFormat::R11fG11fB10f {
                self.out.replace_range(start.., "VK(image_format(\"r11g11b10f\")) ");
            }
        }
        put!(
            self,
            if resource.coherent && resource.class == RegisterClass::UnorderedAccess {
                "globallycoherent "
            } else {
                ""
            }
        );
        match (resource.class, image) {
            (RegisterClass::Sampler, Some(image)) => self.sampler_type(image.depth),
            (RegisterClass::Sampler, _) | (_, Some(_)) => put!(self, ty),
            (RegisterClass::ShaderResource, _) => put!(self, "ByteAddressBuffer"),
            (RegisterClass::UnorderedAccess, _) => put!(self, "RWByteAddressBuffer"),
            _ if resource.slot == Slot::PushConstants
                && !resource.is_shared
                && is_plain_block(module, &mut self.b.layouts, ty) =>
            {
                self.plain_block = Some(variable);
                put!(self, "ConstantBuffer<", ty, ">");
            }
            // Only a `ConstantBuffer` can be an array or hold push constants, and it needs a struct.
            _ if resource.slot == Slot::PushConstants || whole != ty => {
                let words = self.b.names.claim_after(name, "_words", Kind::Type);
                self.declare(|printer| {
                    put!(printer, "struct ", words, " {\n    uint4 words[", resource.rows, "];\n};")
                });
                put!(self, "ConstantBuffer<", words, ">");
            }
            _ => {
                put!(self, "cbuffer ", self.b.names.claim_after(name, "_buffer", Kind::Global));
                self.register(resource.class, register);
                return put!(self, " {\n    uint4 ", name, "[", resource.rows, "];\n};");
            }
        }
        put!(self, " ", name);
        self.dimensions(whole);
        self.register(resource.class, register);
        put!(self, ";");
    }

    fn workgroup_count(&mut self, register: Register, name: Id) {
        let builtin = u32::from(BuiltIn::NumWorkgroups.0);
        put!(
            self,
            "#ifdef __spirv__\n[[vk::ext_builtin_input(",
            builtin,
            ")]] static const uint3 ",
            name,
            ";\n#else\n"
        );
        put!(self, "cbuffer ", self.b.names.claim_after(name, "_buffer", Kind::Global));
        self.register(RegisterClass::ConstantBuffer, register);
        put!(self, " {\n    uint3 ", name, ";\n};\n#endif");
    }
}
