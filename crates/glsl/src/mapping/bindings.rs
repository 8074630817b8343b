//! Descriptor sets and bindings: defaults, shifts and automatic numbers.

use halfshade_ir::spv::{Decoration, Dim, Op, StorageClass};
use halfshade_ir::{Map, Module, Stage, Type, TypeKind, Value};

use super::Stated;
use super::ranges::Ranges;
use crate::parse::{Parser, Storage, Variable};
use crate::{Options, ResourceClass};

/// A variable that takes a binding.
struct Resource<'a> {
    stated: &'a Stated,
    class: Option<ResourceClass>,
    set: u32,
    shift: u64,
    /// How many numbers it takes.
    count: u64,
}

pub fn assign(parser: &mut Parser, options: &Options, stated: &[Stated]) {
    let mut taken: Map<(u32, Option<ResourceClass>), Ranges> = Map::default();
    let counter = |resource: &Resource| (resource.set, resource.class.filter(|_| options.bindings_per_class));
    let mut unbound = Vec::new();
    for one in stated {
        let Some(resource) = describe(parser, options, one) else {
            // Once glslang maps anything, it puts OpenGL's plain uniforms and atomic counters in a set as well,
            // and gives a struct a binding.
            let maps = options.auto_map_bindings || options.auto_map_locations;
            if maps && !options.target.is_vulkan() && one.variable.storage == Storage::Uniform && one.set.is_none() {
                parser.ir.decorate(one.variable.value, Decoration::DescriptorSet, &[0]);
                if parser.ir.types.as_struct(parser.ir.types.without_arrays(parser.ir[one.variable.value].ty)).is_some()
                {
                    parser.ir.decorate(one.variable.value, Decoration::Binding, &[0]);
                }
            }
            continue;
        };
        if !options.relax_set_binding_limits {
            check_limits(parser, one);
        }
        if one.set.is_none() {
            parser.ir.decorate(one.variable.value, Decoration::DescriptorSet, &[resource.set]);
        }
        let Some((binding, place)) = one.binding else {
            unbound.push(resource);
            continue;
        };
        let binding = u64::from(binding) + resource.shift;
        if resource.shift != 0 {
            parser.ir.annotations[place].1 = super::number(parser, one, Decoration::Binding, binding);
        }
        if options.auto_map_bindings {
            taken.entry(counter(&resource)).or_default().take(binding, resource.count);
        }
    }
    if unbound.is_empty() {
        return;
    }
    let live = live_values(&parser.ir);
    // As in glslang, those that state a set are numbered first.
    unbound.sort_by_key(|resource| resource.stated.set.is_none());
    for resource in unbound {
        let Variable { value, token, .. } = resource.stated.variable;
        if !options.auto_map_bindings {
            let hint = "add `layout(binding = N)`, or number the resources automatically";
            parser.error_with_hint(token, "this resource has no binding", hint);
            continue;
        }
        let ranges = taken.entry(counter(&resource)).or_default();
        let binding = if live[value.index()] { ranges.take_free(resource.shift, resource.count) } else { 0 };
        let annotation = super::number(parser, resource.stated, Decoration::Binding, binding);
        parser.ir.annotations.push((value, annotation));
    }
}

/// Numbers past these are most often slips, so they need an option.
fn check_limits(parser: &mut Parser, stated: &Stated) {
    for (name, number, most) in [("set", stated.set, 62), ("binding", stated.binding.map(|binding| binding.0), 65534)] {
        if number.is_some_and(|number| number > most) {
            let message = format!("this `{name}` is past the limit of {most}");
            parser.error_with_hint(stated.variable.token, message, "`--relax-set-binding-limits` lifts the limit");
        }
    }
}

pub fn is_descriptor(module: &Module, variable: Value) -> bool {
    match module[variable].class() {
        Some(StorageClass::Uniform | StorageClass::StorageBuffer) => true,
        Some(StorageClass::UniformConstant | StorageClass::TileAttachmentQCOM) => {
            module.types.contents(module[variable].ty).opaque
        }
        _ => false,
    }
}

fn describe<'a>(parser: &Parser, options: &Options, stated: &'a Stated) -> Option<Resource<'a>> {
    let (module, value) = (&parser.ir.module, stated.variable.value);
    if !is_descriptor(module, value) {
        return None;
    }
    let class = class_of(module, options, &stated.variable);
    if class == Some(ResourceClass::Sampler) && options.auto_sampled_textures {
        return None;
    }
    let fits = |stage: Option<Stage>| stage.is_none_or(|stage| stage == parser.dialect.stage);
    let set = stated.set.or_else(|| options.default_sets.iter().rfind(|row| fits(row.0)).map(|row| row.1)).unwrap_or(0);
    let shifts = options.binding_shifts.iter().filter(|shift| Some(shift.class) == class && fits(shift.stage));
    let shift = shifts.filter(|shift| shift.set.is_none_or(|only| only == set)).max_by_key(|shift| shift.set.is_some());
    // An array takes one binding in Vulkan, and one for each element in OpenGL.
    let count = if options.target.is_vulkan() { 1 } else { element_count(module, module[value].ty) };
    Some(Resource { stated, class, set, shift: shift.map_or(0, |shift| shift.amount.into()), count })
}

fn element_count(module: &Module, ty: Type) -> u64 {
    let Some((element, length)) = module.types.as_array(ty) else { return 1 };
    super::array_length(module, length).saturating_mul(element_count(module, element))
}

fn class_of(module: &Module, options: &Options, variable: &Variable) -> Option<ResourceClass> {
    Some(match module.types.kind(module.types.without_arrays(module[variable.value].ty)) {
        TypeKind::Sampler { .. } => ResourceClass::Sampler,
        TypeKind::SampledImage(_) => ResourceClass::CombinedSampler,
        TypeKind::Image(image) if !image.storage && options.auto_sampled_textures => ResourceClass::CombinedSampler,
        TypeKind::Image(image) if image.storage && image.dim != Dim::SubpassData => ResourceClass::Image,
        TypeKind::Image(_) => ResourceClass::Texture,
        TypeKind::Opaque { op: Op::TypeAccelerationStructureKHR, .. } => ResourceClass::AccelerationStructure,
        TypeKind::Struct(_) if variable.storage == Storage::Buffer => ResourceClass::StorageBuffer,
        TypeKind::Struct(id) if module.types.get_struct(id).block.is_some() => ResourceClass::UniformBuffer,
        _ => return None,
    })
}

/// The values that the entry point's code refers to, through calls too.
fn live_values(module: &Module) -> Vec<bool> {
    let mut live = vec![false; module.value_count()];
    let mut pending: Vec<Value> = module.entry_points.iter().map(|entry| entry.function).collect();
    while let Some(function) = pending.pop() {
        let operands = module.body(function).iter().flat_map(|&value| module.operands(value));
        for operand in operands.filter_map(|operand| operand.as_value()) {
            if !std::mem::replace(&mut live[operand.index()], true) && module[operand].op == Op::Function {
                pending.push(operand);
            }
        }
    }
    live
}
