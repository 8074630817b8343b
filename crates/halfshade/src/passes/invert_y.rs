//! Negates the y of `gl_Position` where the shader hands it on, so that the shader itself reads what it wrote.

use halfshade_ir::spv::{BuiltIn, Decoration, ExecutionModel, Op, StorageClass};
use halfshade_ir::{Annotation, Flags, Module, Operand, Type, Value};

/// For the entry point with this index.
pub(super) fn run(module: &mut Module, index: usize) {
    let (main, model) = (module.entry_points[index].function, module.entry_points[index].model);
    if !matches!(model, ExecutionModel::Vertex | ExecutionModel::TessellationEvaluation | ExecutionModel::Geometry) {
        return;
    }
    let Some(path) = path_to_y(module, index) else { return };
    let negate = |module: &mut Module, body: &mut Vec<Value>| {
        let pointer = module.add_pointer(Op::AccessChain, StorageClass::Output, Type::F32, &path);
        let y = module.add(Op::Load, Type::F32, Flags::empty(), &[pointer.into()]);
        let negated = module.add(Op::FNegate, Type::F32, Flags::empty(), &[y.into()]);
        let store = module.add(Op::Store, Type::VOID, Flags::empty(), &[pointer.into(), negated.into()]);
        body.extend([pointer, y, negated, store]);
    };
    let emits = model == ExecutionModel::Geometry;
    super::rewrite(module, |module, function, value, body| match module[value].op {
        // Drivers keep outputs across an emit, and shaders rely on it, so the sign is put back.
        Op::EmitVertex | Op::EmitStreamVertex => {
            negate(module, body);
            body.push(value);
            negate(module, body);
        }
        Op::Return if function == main && !emits => {
            negate(module, body);
            body.push(value);
        }
        _ => body.push(value),
    });
    if !emits {
        let mut body = module.body(main).to_vec();
        negate(module, &mut body);
        module.set_body(main, &body);
    }
}

/// The operands of an access chain to the y of the position output, if the shader has one.
fn path_to_y(module: &mut Module, entry: usize) -> Option<Vec<Operand>> {
    let is_position = |annotation: &Annotation| {
        annotation.decoration == Decoration::BuiltIn
            && module.literal_word(module.list(annotation.operands)[0]) == Some(BuiltIn::Position.0.into())
    };
    let bodies = module.functions.iter().flat_map(|function| module.body(function.value));
    let stores = bodies.filter(|&&value| module[value].op == Op::Store);
    let written = stores.map(|&store| module.root(module.operands(store)[0].value()));
    let written =
        written.filter(|root| module.entry_points[entry].variables.as_ref().is_none_or(|own| own.contains(root)));
    let (variable, member) =
        written.filter(|&root| module[root].class() == Some(StorageClass::Output)).find_map(|root| {
            match module.types.as_struct(module[root].ty) {
                Some(block) => {
                    let mut members = module.types.members(block).iter();
                    Some((
                        root,
                        Some(members.position(|member| module.types.annotations(member).iter().any(is_position))?),
                    ))
                }
                None => {
                    module.annotations.iter().any(|(on, one)| *on == root && is_position(one)).then_some((root, None))
                }
            }
        })?;
    let indices = member.into_iter().chain([1]).map(|index| module.i32(index as i32).into());
    Some(std::iter::once(variable.into()).chain(indices).collect())
}
