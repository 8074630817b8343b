//! A module as text, for people who debug a front end or a pass.

use std::fmt::Write;

use crate::spv::Op;
use crate::{Annotation, Flags, Module, Operand, OperandKind, Type, TypeKind, Value};

/// The structs, globals, entry points and functions of a module. Constants are written where they are used.
pub fn dump(module: &Module) -> String {
    let mut notes = vec![String::new(); module.value_count()];
    for &(value, name) in &module.names {
        let _ = write!(notes[value.index()], " {:?}", module.text(name));
    }
    for &(value, annotation) in &module.annotations {
        notes[value.index()] += &decoration(module, annotation);
    }
    let mut text = String::new();
    structs(module, &mut text);
    let mut local = vec![false; module.value_count()];
    for value in module.functions.iter().flat_map(|function| module.body(function.value)) {
        local[value.index()] = true;
    }
    for value in (0..module.value_count() as u32).map(Value) {
        let is_variable = module[value].op == Op::Variable && !local[value.index()];
        if is_variable || (module[value].is_static() && !is_written_in_place(module, value)) {
            let _ = writeln!(text, "{}{}", instruction(module, value), notes[value.index()]);
        }
    }
    for entry in &module.entry_points {
        let _ = write!(text, "entry {:?} {:?} %{}", entry.model, module.text(entry.name), entry.function.0);
        if let Some(size) = entry.workgroup_size {
            let _ = write!(text, " size {}", operand(module, size.into()));
        }
        for &(mode, list) in &entry.modes {
            let _ = write!(text, " {mode:?}({})", operands(module, module.list(list)));
        }
        text.push('\n');
    }
    for function in module.functions.iter().map(|function| function.value) {
        let _ = writeln!(text, "{}{}", instruction(module, function), notes[function.index()]);
        let mut depth = 1usize;
        for &value in module.body(function) {
            let op = module[value].op;
            depth = depth.saturating_sub(matches!(op, Op::EndIf | Op::EndLoop | Op::EndSwitch).into());
            let level = depth.saturating_sub(matches!(op, Op::Else | Op::Continuing | Op::Case).into());
            // Unbounded indentation would make the text quadratic in the depth.
            let indent = 2 * level.min(40);
            let _ = writeln!(text, "{:indent$}{}{}", "", instruction(module, value), notes[value.index()]);
            depth += usize::from(matches!(op, Op::If | Op::Loop | Op::BeginSwitch));
        }
    }
    text
}

fn structs(module: &Module, text: &mut String) {
    for ty in (Type::ERROR.0..module.types.count() as u32).map(Type) {
        let Some(id) = module.types.as_struct(ty) else { continue };
        let keyword = if module.types.get_struct(id).block.is_some() { "block" } else { "struct" };
        let _ = writeln!(text, "{keyword} {}", type_name(module, ty));
        for member in module.types.members(id) {
            let _ = write!(text, "  {}: {}", module.text(member.name), type_name(module, member.ty));
            text.extend(module.types.annotations(member).iter().map(|&annotation| decoration(module, annotation)));
            text.push('\n');
        }
    }
}

fn decoration(module: &Module, annotation: Annotation) -> String {
    format!(" {:?}({})", annotation.decoration, operands(module, module.list(annotation.operands)))
}

/// One instruction, as `%7: F32 = FAdd %5, F32 1.0`.
pub(crate) fn instruction(module: &Module, value: Value) -> String {
    let instruction = &module[value];
    let ty = type_name(module, instruction.ty);
    let mut text = match instruction.class() {
        Some(class) => format!("%{}: *{class:?} {ty} = ", value.0),
        None if instruction.ty == Type::VOID && instruction.op != Op::Function => String::new(),
        None => format!("%{}: {ty} = ", value.0),
    };
    let _ = match module.default_bits(value) {
        Some(bits) => write!(text, "SpecConstant {}", number(instruction.ty, bits)),
        None => write!(text, "{:?} {}", instruction.op, operands(module, module.operands(value))),
    };
    text.truncate(text.trim_end().len());
    for (name, _) in instruction.flags.difference(Flags::CONSTANT | Flags::SPECIALIZATION).iter_names() {
        let _ = write!(text, " [{}]", name.to_lowercase());
    }
    text
}

fn is_written_in_place(module: &Module, value: Value) -> bool {
    module[value].is_constant() && module[value].ty.is_numeric() && module[value].op != Op::ConstantNull
}

fn operands(module: &Module, list: &[Operand]) -> String {
    list.iter().map(|&each| operand(module, each)).collect::<Vec<_>>().join(", ")
}

pub(crate) fn operand(module: &Module, operand: Operand) -> String {
    match operand.kind() {
        OperandKind::Literal(word) => word.to_string(),
        OperandKind::Type(ty) => type_name(module, ty),
        OperandKind::Value(value) | OperandKind::Inline(value) => match module.string_text(value) {
            Some(text) => format!("{text:?}"),
            None if is_written_in_place(module, value) => {
                format!("{} {}", type_name(module, module[value].ty), constant(module, value))
            }
            None => format!("%{}", value.0),
        },
    }
}

fn constant(module: &Module, value: Value) -> String {
    let parts = || module.operands(value).iter().map(|part| constant(module, part.value())).collect::<Vec<_>>();
    module.bits(value).map_or_else(|| format!("({})", parts().join(" ")), |bits| number(module[value].ty, bits))
}

fn number(ty: Type, bits: u64) -> String {
    match ty.scalar() {
        Some(scalar) if scalar.is_float() => format!("{:?}", scalar.decode(bits)),
        Some(scalar) if scalar.is_integer() => scalar.to_i128(bits).to_string(),
        _ => (bits != 0).to_string(),
    }
}

fn type_name(module: &Module, ty: Type) -> String {
    let value = |value: Value| module.bits(value).map_or_else(|| format!("%{}", value.0), |bits| bits.to_string());
    match (ty.scalar(), module.types.kind(ty)) {
        (Some(scalar), _) if ty.is_matrix() => format!("{scalar:?}x{}x{}", ty.columns(), ty.rows()),
        (Some(scalar), _) if ty.is_vector() => format!("{scalar:?}x{}", ty.rows()),
        (Some(scalar), _) => format!("{scalar:?}"),
        (_, TypeKind::Array { element, length }) => {
            format!("[{}]{}", length.map(value).unwrap_or_default(), type_name(module, element))
        }
        (_, TypeKind::Struct(id)) => format!("{}#{}", module.text(module.types.get_struct(id).name), id.index()),
        (_, TypeKind::Reference(id)) => format!("&{}", type_name(module, module.types.get_struct(id).ty)),
        (_, TypeKind::LongVector { component, length, .. }) => format!("vector<{component:?}, {}>", value(length)),
        (_, TypeKind::CooperativeMatrix(matrix)) => {
            let parameters = [matrix.scope, matrix.rows, matrix.columns].into_iter().chain(matrix.usage).map(value);
            format!("coopmat<{:?}, {}>", matrix.component, parameters.collect::<Vec<_>>().join(", "))
        }
        (_, TypeKind::Opaque { op, operands: list }) => {
            format!("{op:?}<{}>", operands(module, module.types.operands(list)))
        }
        (_, kind) => format!("{kind:?}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spv::{Decoration, StorageClass};
    use crate::{Builder, Scalar};

    #[test]
    fn shows_globals_constants_and_nesting() {
        let b = &mut Builder::default();
        let ty = Type::vector(Scalar::F16, 2);
        let output = b.global_variable(StorageClass::Output, ty, None);
        b.set_name(output, "color");
        b.decorate(output, Decoration::Location, &[3]);
        let (function, flag) = (b.declare_function(Type::VOID), b.specialization_constant(Scalar::Bool, 1));
        let half = b.splat_number(ty, 0.5);
        b.effect(Op::If, &[flag.into(), Operand::literal(0)]);
        b.effect(Op::Store, &[output.into(), half.into()]);
        b.effect(Op::EndIf, &[]);
        b.module.set_body(function, &b.code);
        let expected = "%0: *Output F16x2 = Variable \"color\" Location(3)\n%2: Bool = SpecConstant true\n\
            %1: Void = Function\n  If %2, 0\n    Store %0, F16x2 (0.5 0.5)\n  EndIf\n";
        assert_eq!(dump(b), expected);
    }
}
