//! Gives a texture that is only sampled with comparison the type of a depth image, as glslang does. Vulkan does not
//! mind, but tools that reflect or translate a module tell such textures by it.

use halfshade_ir::spv::Op;
use halfshade_ir::{Image, Map, Module, TypeKind, Value};

/// The variable of a texture, of a pointer into it, or of a value that is loaded from that.
fn texture_of(module: &Module, value: Value) -> Option<Value> {
    let is_texture = matches!(module.types.kind(module.types.without_arrays(module[value].ty)), TypeKind::Image(_));
    let pointer = if module[value].op == Op::Load { module.operands(value).first()?.as_value()? } else { value };
    Some(module.root(pointer)).filter(|&root| is_texture && module[root].op == Op::Variable)
}

pub fn mark_textures(module: &mut Module) {
    let code: Vec<Value> = module.functions.iter().flat_map(|function| module.body(function.value)).copied().collect();
    let mut is_compared: Map<Value, bool> = Map::default();
    for &user in code.iter().filter(|&&user| !matches!(module[user].op, Op::AccessChain | Op::Load)) {
        let compares = module[user].op == Op::SampledImage
            && matches!(module.types.kind(module[user].ty), TypeKind::SampledImage(image) if image.depth);
        for texture in module.operands(user).iter().filter_map(|operand| texture_of(module, operand.as_value()?)) {
            *is_compared.entry(texture).or_insert(true) &= compares;
        }
    }
    for value in code.into_iter().chain(module.interface.clone()) {
        if texture_of(module, value).is_some_and(|texture| is_compared.get(&texture) == Some(&true)) {
            module[value].ty =
                module.map_image(module[value].ty, |image| TypeKind::Image(Image { depth: true, ..image }));
        }
    }
}
