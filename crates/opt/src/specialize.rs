//! Bakes specialization constants: they become constants, and so does every expression on them alone.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{Decoration, Op};
use halfshade_ir::{Flags, Module, Scalar, Value};

/// The constants that `key` stands for: all that have the id which it is, or the id of the constant that it names.
fn find(module: &Module, key: &str) -> Vec<Value> {
    let ids = module.annotations.iter().filter(|(_, annotation)| annotation.decoration == Decoration::SpecId);
    let ids = ids.filter_map(|&(value, annotation)| {
        Some((value, module.literal_word(*module.list(annotation.operands).first()?)?))
    });
    let named =
        module.names.iter().find(|&&(value, name)| module[value].op == Op::SpecConstant && module.text(name) == key);
    let id = key
        .parse()
        .ok()
        .or_else(|| ids.clone().find(|&(value, _)| Some(value) == named.map(|named| named.0)).map(|(_, id)| id));
    ids.filter(|&(_, own)| Some(own) == id).map(|(value, _)| value).collect()
}

/// Gives constants the values of `settings`, each a name or an id with a number, `true` or `false`.
pub fn specialize(module: &mut Module, settings: &[(String, String)]) -> Result<(), Diagnostic> {
    let mut baked = Vec::new();
    for (key, text) in settings {
        let constants = find(module, key);
        if constants.is_empty() {
            return Err(Diagnostic::error(None, format!("the shader has no specialization constant `{key}`"))
                .with_hint("give its name or its id"));
        }
        for constant in constants {
            let scalar = module[constant].ty.scalar().unwrap_or(Scalar::U32);
            let bits = scalar.parse(text).ok_or_else(|| {
                Diagnostic::error(None, format!("`{text}` is no value for `{key}`, which is a {scalar:?}"))
            })?;
            baked.push((constant, module.constant(scalar, bits)));
        }
    }
    for (constant, value) in baked {
        module.redefine_constant(constant, value);
    }
    for value in module.values() {
        let instruction = module[value];
        if instruction.flags.contains(Flags::SPECIALIZATION) && instruction.op != Op::SpecConstant {
            module.refold(value);
        }
    }
    let (mut annotations, mut interface) =
        (std::mem::take(&mut module.annotations), std::mem::take(&mut module.interface));
    annotations
        .retain(|&(value, annotation)| annotation.decoration != Decoration::SpecId || !module[value].is_constant());
    interface.retain(|&value| !module[value].is_constant());
    (module.annotations, module.interface) = (annotations, interface);
    check_sizes(module)
}

/// The front end has checked the sizes only for the default values.
fn check_sizes(module: &Module) -> Result<(), Diagnostic> {
    let lengths = module.types.all().filter_map(|ty| module.types.as_array(ty)?.1);
    let workgroups = module
        .entry_points
        .iter()
        .filter_map(|entry| entry.workgroup_size)
        .flat_map(|size| module.operands(size))
        .map(|part| part.value());
    match lengths.chain(workgroups).filter_map(|size| module.integer(size)).find(|&size| size < 1) {
        Some(size) => Err(Diagnostic::error(
            None,
            format!("with these constants, an array or the workgroup has a size of {size}"),
        )),
        None => Ok(()),
    }
}
