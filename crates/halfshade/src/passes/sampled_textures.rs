//! Turns each texture into a combined image sampler, and removes the samplers.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::Op;
use halfshade_ir::{Module, Operand, Type, TypeKind, Value};

pub(super) fn run(module: &mut Module) -> Result<(), Diagnostic> {
    let mut is_plain = true;
    for variable in std::mem::take(&mut module.interface) {
        let ty = module[variable].ty;
        is_plain &=
            !module.types.contents(ty).opaque || module.types.as_struct(module.types.without_arrays(ty)).is_none();
        if !is_sampler(module, ty) {
            module[variable].ty = combined(module, ty);
            module.interface.push(variable);
        }
    }
    // Each value keeps its identity, so its users need no change.
    super::rewrite(module, |module, _, value, body| {
        let (op, ty) = (module[value].op, module[value].ty);
        let first = module.operands(value).first().copied();
        match (op, first) {
            _ if is_sampler(module, ty) => return,
            (Op::Declare, _) if is_sampler(module, module[module.operands(value)[1].value()].ty) => return,
            _ if module[value].class().is_some() => module[value].ty = combined(module, ty),
            (Op::Load, Some(pointer)) if combined(module, ty) != ty => {
                let both = module.add(Op::Load, module[pointer.value()].ty, module[value].flags, &[pointer]);
                body.push(both);
                replace(module, value, Op::Image, ty, both.into());
            }
            (Op::SampledImage, Some(texture)) => match origin(module, texture.value()) {
                Some(load) => replace(module, value, Op::Load, module[load].ty, module.operands(load)[0]),
                None => is_plain = false,
            },
            // A shadow sampler's type was its constructor's, and is now its texture's.
            (Op::Image, Some(both)) => {
                if let TypeKind::SampledImage(image) = module.types.kind(module[both.value()].ty) {
                    module[value].ty = module.types.intern(TypeKind::Image(image));
                }
            }
            (Op::FunctionCall, _) => {
                let mut operands = module.operands(value).to_vec();
                operands.retain(|one| one.as_value().is_none_or(|one| !is_sampler(module, module[one].ty)));
                module.set_operands(value, &operands);
            }
            _ => {}
        }
        body.push(value);
    });
    let message = "only textures that are plain uniforms, or arrays of them, can be made combined image samplers";
    if is_plain { Ok(()) } else { Err(Diagnostic::error(None, message)) }
}

fn replace(module: &mut Module, value: Value, op: Op, ty: Type, operand: Operand) {
    (module[value].op, module[value].ty) = (op, ty);
    module.set_operands(value, &[operand]);
}

/// The load of the combined image sampler that a texture value was taken from.
fn origin(module: &Module, mut value: Value) -> Option<Value> {
    while matches!(module[value].op, Op::Image | Op::CopyObject) {
        value = module.operands(value)[0].value();
    }
    (module[value].op == Op::Load).then_some(value)
}

fn is_sampler(module: &Module, ty: Type) -> bool {
    matches!(module.types.kind(module.types.without_arrays(ty)), TypeKind::Sampler { .. })
}

/// The type with a combined image sampler in place of its texture, if it is a texture or an array of them.
fn combined(module: &mut Module, ty: Type) -> Type {
    module.map_image(ty, |image| if image.storage { TypeKind::Image(image) } else { TypeKind::SampledImage(image) })
}
