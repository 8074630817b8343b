//! The arrays that cooperative matrices and vectors are loaded from and stored to. Each is followed by an offset.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Module, Operand, Scalar, Type, Value};

use crate::extension::Ext::EXT_shader_64bit_indexing;
use crate::parse::{Marks, Parser};
use crate::table::function::*;
use crate::table::gate::Gate;

const WIDE_OFFSETS: Gate = Gate::extension(&[EXT_shader_64bit_indexing]);

pub const ANY_ARRAY: Parameter = such_that(|module, ty| module.types.as_array(ty).is_some(), "T[]").mode(Mode::Pointer);
pub const ARRAY: Parameter = such_that(holds_numbers, "numbers[]").mode(Mode::Pointer);
/// [`check_array`] converts it.
pub const OFFSET: Parameter = INTEGER;

fn holds_numbers(module: &Module, ty: Type) -> bool {
    let element = module.types.as_array(ty).map_or(Type::VOID, |array| array.0);
    !element.is_matrix() && module.types.component(element).is_some_and(|scalar| scalar != Scalar::Bool)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

/// Checks the array that is argument `index`, in a buffer or in shared memory, and converts the offset after it.
pub fn check_array(parser: &mut Parser, call: &Call, index: usize, access: Access) {
    let array = *parser.node(parser.argument(call.arguments, index));
    let is_visible = matches!(
        array.class,
        Some(StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::Workgroup)
    );
    call.ensure(parser, is_visible, "takes an array in a buffer or in shared memory");
    let is_allowed = access == Access::Read || !array.marks.contains(Marks::READ_ONLY);
    call.ensure(parser, is_allowed, "cannot write to `readonly` memory");
    let is_wide = call.type_of(parser, index + 1).scalar().is_some_and(|scalar| scalar.bits() == 64);
    if !is_wide || parser.require(&WIDE_OFFSETS, call.token, "a 64-bit offset") {
        call.coerce(parser, index + 1, if is_wide { Type::of(Scalar::U64) } else { Type::U32 });
    }
}

/// [`check_array`] for the operations that shared memory lacks.
pub fn check_buffer(parser: &mut Parser, call: &Call, index: usize, access: Access) {
    let class = parser.node(parser.argument(call.arguments, index)).class;
    if call.ensure(parser, class != Some(StorageClass::Workgroup), "takes an array in a buffer, not in shared memory") {
        check_array(parser, call, index, access);
    }
}

/// [`check_array`] for an instruction that takes a pointer to the whole array, whose type must be final by now.
pub fn check_whole_array(parser: &mut Parser, call: &Call, index: usize, access: Access) {
    let array = parser.argument(call.arguments, index);
    if !parser.is_run_time_sized(array) {
        parser.require_sized(parser.node(array).ty, parser.node(array).token);
    }
    check_array(parser, call, index, access);
}

/// The pointer to the element of the second argument that the third selects.
pub const ELEMENT: Slot = Slot::With(|parser, _, values| {
    let array = parser.ir[values[1]];
    let (class, element) = (array.class().unwrap_or(StorageClass::Function), parser.ir.types.part(array.ty, 0));
    let start = parser.operand_stack.len();
    // The chain to the array is extended and not built on, since an array without a size changes its type later.
    if array.op == Op::AccessChain
        && let Some(position) = parser.ir.code.iter().rposition(|&value| value == values[1])
    {
        parser.ir.code.remove(position);
        parser.operand_stack.extend_from_slice(parser.ir.operands(values[1]));
    } else {
        parser.operand_stack.push(values[1].into());
    }
    parser.operand_stack.push(values[2].into());
    let pointer =
        parser.ir.pointer(Op::AccessChain, class, element.unwrap_or(Type::ERROR), &parser.operand_stack[start..]);
    parser.operand_stack.truncate(start);
    parser.ir[pointer].flags = array.flags & halfshade_ir::Flags::NON_UNIFORM;
    parser.operand_stack.push(pointer.into());
});

/// The memory operands for reading and for writing the second argument.
pub const READING: Slot = Slot::With(|parser, call, _: &[Value]| push_access(parser, call, Access::Read));
pub const WRITING: Slot = Slot::With(|parser, call, _: &[Value]| push_access(parser, call, Access::Write));

fn push_access(parser: &mut Parser, call: &Call, access: Access) {
    let (mask, scope) = parser.memory_access(parser.argument(call.arguments, 1), access == Access::Write);
    parser.operand_stack.push(Operand::literal(mask));
    parser.operand_stack.extend(scope.map(Operand::from));
}

pub fn check_load(parser: &mut Parser, call: &mut Call) {
    check_array(parser, call, 1, Access::Read);
}

pub fn check_store(parser: &mut Parser, call: &mut Call) {
    check_array(parser, call, 1, Access::Write);
}

/// Cooperative types come with the Vulkan memory model and the `StorageBuffer` class.
pub fn use_memory_model(parser: &mut Parser) {
    parser.wants_memory_model = true;
    parser.ir.storage_buffer_class = true;
}
