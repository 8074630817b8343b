//! Gives resources their sets and bindings, and inputs and outputs their locations, where the source names none.

mod bindings;
mod locations;
mod ranges;

use halfshade_ir::spv::{Decoration, StorageClass};
use halfshade_ir::{Annotation, Module, Value};
pub use locations::location_count;

use crate::Options;
use crate::parse::{Parser, Variable};

/// One of the shader's own resources, inputs or outputs, with what the source says about it.
#[derive(Clone, Copy)]
struct Stated {
    variable: Variable,
    set: Option<u32>,
    /// With its place among the module's annotations.
    binding: Option<(u32, usize)>,
    location: Option<u32>,
    builtin: bool,
}

pub fn assign(parser: &mut Parser, options: &Options) {
    let blank =
        |&id| Stated { variable: *parser.variable(id), set: None, binding: None, location: None, builtin: false };
    let mut stated: Vec<Stated> = parser.interface.declared.iter().map(blank).collect();
    for (place, &(value, annotation)) in parser.ir.annotations.iter().enumerate() {
        let Ok(index) = stated.binary_search_by_key(&value, |one| one.variable.value) else { continue };
        let word = parser.ir.list(annotation.operands).first().and_then(|&operand| parser.ir.literal_word(operand));
        match annotation.decoration {
            Decoration::DescriptorSet => stated[index].set = word,
            Decoration::Binding => stated[index].binding = word.map(|binding| (binding, place)),
            Decoration::Location => stated[index].location = word,
            Decoration::BuiltIn => stated[index].builtin = true,
            _ => {}
        }
    }
    if options.target.is_vulkan() {
        stated.iter().for_each(|one| check_for_vulkan(parser, one));
    }
    bindings::assign(parser, options, &stated);
    locations::assign(parser, options, &stated);
    if options.target.is_vulkan() {
        drop_idle_locations(parser, &stated);
    }
}

/// Shaders that also serve OpenGL give their samplers a `location`, which Vulkan forbids in a module.
fn drop_idle_locations(parser: &mut Parser, stated: &[Stated]) {
    let mut idle = Vec::new();
    for &Stated { variable: Variable { value, token, .. }, .. } in stated.iter().filter(|one| one.location.is_some()) {
        if bindings::is_descriptor(&parser.ir, value)
            || parser.ir[value].class() == Some(StorageClass::TaskPayloadWorkgroupEXT)
        {
            parser.warning(token, "the `location` of this variable has no effect in Vulkan".into());
            idle.push(value);
        }
    }
    if !idle.is_empty() {
        parser
            .ir
            .annotations
            .retain(|(value, it)| it.decoration != Decoration::Location || idle.binary_search(value).is_err());
    }
}

/// Refuses the declarations that GLSL has and Vulkan's SPIR-V lacks.
fn check_for_vulkan(parser: &mut Parser, one: &Stated) {
    let Variable { value, token, .. } = one.variable;
    let (ty, types) = (parser.ir[value].ty, &parser.ir.types);
    let is_descriptor = bindings::is_descriptor(&parser.ir, value);
    let (message, hint) = if !is_descriptor {
        return;
    } else if types.as_array(ty).is_some_and(|(element, _)| types.as_array(element).is_some()) {
        ("Vulkan has no arrays of arrays of descriptors", "use one dimension, and compute the index")
    } else if types.as_struct(types.without_arrays(ty)).is_some() && parser.block_of(ty).is_none() {
        ("a struct cannot hold an opaque type in Vulkan", "declare each member as a uniform of its own")
    } else {
        return;
    };
    parser.error_with_hint(token, message, hint);
}

/// A decoration with a number that was worked out for a variable.
fn number(parser: &mut Parser, one: &Stated, decoration: Decoration, number: u64) -> Annotation {
    let word = u32::try_from(number).unwrap_or_else(|_| {
        parser
            .error(one.variable.token, format!("its binding or location, {number}, exceeds the limit of {}", u32::MAX));
        0
    });
    parser.ir.annotation(decoration, &[word])
}

/// A run-time array counts as one element, and a specialized length as its default.
fn array_length(module: &Module, length: Option<Value>) -> u64 {
    length.and_then(|length| module.default_integer(length)).map_or(1, |length| length.max(1) as u64)
}
