//! Atomic operations on memory, images and counters (GLSL 4.60 §8.10 to §8.12), for every type that has them.

use halfshade_ir::spv::semantics::VOLATILE;
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Operand, Scalar, ScalarSet, Type, TypeKind, Value};

use super::barrier::{SCOPE, SCOPED, check_semantics, check_unequal_semantics, joined_semantics};
use super::image;
use crate::extension::Ext::*;
use crate::parse::{Marks, Parser, Precision};
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, NEVER};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Add,
    Min,
    Max,
    And,
    Or,
    Xor,
    Exchange,
    CompareSwap,
    Load,
    Store,
}

use Operation::*;

impl Operation {
    fn of(call: &Call) -> Operation {
        [Add, Min, Max, And, Or, Xor, Exchange, CompareSwap, Load, Store][call.row.data as usize]
    }

    fn op(self, scalar: Scalar) -> Op {
        ByKind(match self {
            Add => [Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd, Op::Nop],
            Min => [Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin, Op::Nop],
            Max => [Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax, Op::Nop],
            And => [Op::AtomicAnd; 4],
            Or => [Op::AtomicOr; 4],
            Xor => [Op::AtomicXor; 4],
            Exchange => [Op::AtomicExchange; 4],
            CompareSwap => [Op::AtomicCompareExchange; 4],
            Load => [Op::AtomicLoad; 4],
            Store => [Op::AtomicStore; 4],
        })
        .pick(scalar)
    }

    /// How many values it takes.
    fn operands(self) -> usize {
        match self {
            Load => 0,
            CompareSwap => 2,
            _ => 1,
        }
    }

    /// How many scopes and semantics its explicit form takes.
    fn controls(self) -> usize {
        if self == CompareSwap { 5 } else { 3 }
    }

    const fn takes_floats(self) -> bool {
        !matches!(self, And | Or | Xor | CompareSwap)
    }
}

const INTEGERS: ScalarSet = ScalarSet::of(&[Scalar::I32, Scalar::U32, Scalar::I64, Scalar::U64]);
const TARGET: Parameter = T.mode(Mode::Pointer);
const HALF_VECTORS: Gate = Gate::extension(&[NV_shader_atomic_fp16_vector]);
const COUNTER: Parameter =
    such_that(|module, ty| module.types.kind(ty) == TypeKind::AtomicCounter, "atomic_uint").mode(Mode::Pointer);

const fn memory(name: &'static str, operation: Operation, parameters: &'static [Parameter]) -> FunctionRow {
    let scalars = if operation.takes_floats() { INTEGERS.or(ScalarSet::FLOATS) } else { INTEGERS };
    let result = if matches!(operation, Store) { VOID } else { T };
    let row = family(&const { Gate::since(430, 310).or(&[ARB_shader_storage_buffer_object, ARB_compute_shader]) });
    let row = row.over(scalars).shapes(Shapes::SCALAR).precision(ResultPrecision::FirstArgument).data(operation as u32);
    row.row(name, result, parameters, Recipe::Custom(on_memory)).check(check_memory)
}

const fn plain(name: &'static str, operation: Operation) -> FunctionRow {
    memory(name, operation, &[TARGET, T])
}

const fn explicit(name: &'static str, operation: Operation) -> FunctionRow {
    memory(name, operation, &[TARGET, T, SCOPE, SCOPE, SCOPE]).gate(SCOPED)
}

const fn halves(row: FunctionRow) -> FunctionRow {
    row.only(Scalar::F16).shapes(Shapes::VEC2.union(Shapes::VEC4))
}

const fn on_images(name: &'static str, operation: Operation) -> FunctionRow {
    let row = family(&const { Gate::since(420, 320).or(&[OES_shader_image_atomic, ARB_shader_image_load_store]) });
    row.row(name, VOID, const { &[image::IMAGE.mode(Mode::Pointer), REST] }, Recipe::Custom(on_image))
        .data(operation as u32)
        .highp()
        .check(check_image)
}

const fn counter(name: &'static str, op: Op, parameters: &'static [Parameter], gate: &'static Gate) -> FunctionRow {
    family(gate)
        .row(name, UINT, parameters, Recipe::Custom(on_counter))
        .data(op.0 as u32)
        .precision(ResultPrecision::Fixed(Precision::High))
}

const COUNTERS: &Gate = &Gate::ALWAYS.opengl();
const COUNTER_OPS: &Gate = &Gate::since(460, NEVER).opengl();
const COUNTER_OPS_ARB: &Gate = &Gate::extension(&[ARB_shader_atomic_counter_ops]).opengl();

macro_rules! table {
    ($($name:literal $operation:ident $counter_op:ident,)*; $($rows:expr,)*) => {
        &[
            $(
                plain(concat!("atomic", $name), $operation),
                explicit(concat!("atomic", $name), $operation),
                on_images(concat!("imageAtomic", $name), $operation),
                counter(concat!("atomicCounter", $name), Op::$counter_op, &[COUNTER, UINT], COUNTER_OPS),
                counter(concat!("atomicCounter", $name, "ARB"), Op::$counter_op, &[COUNTER, UINT], COUNTER_OPS_ARB),
            )*
            $($rows,)*
        ]
    };
}

pub const TABLE: Table = Table {
    functions: table! {
        "Add" Add AtomicIAdd,
        "Min" Min AtomicUMin,
        "Max" Max AtomicUMax,
        "And" And AtomicAnd,
        "Or" Or AtomicOr,
        "Xor" Xor AtomicXor,
        "Exchange" Exchange AtomicExchange,
        ;
        halves(plain("atomicAdd", Add)),
        halves(plain("atomicMin", Min)),
        halves(plain("atomicMax", Max)),
        halves(plain("atomicExchange", Exchange)),
        memory("atomicCompSwap", CompareSwap, &[TARGET, T, T]),
        memory("atomicCompSwap", CompareSwap, &[TARGET, T, T, SCOPE, SCOPE, SCOPE, SCOPE, SCOPE]).gate(SCOPED),
        memory("atomicLoad", Load, &[TARGET, SCOPE, SCOPE, SCOPE]).gate(SCOPED),
        explicit("atomicStore", Store),
        on_images("imageAtomicCompSwap", CompareSwap),
        on_images("imageAtomicLoad", Load).gate(SCOPED),
        on_images("imageAtomicStore", Store).gate(SCOPED),
        counter("atomicCounter", Op::AtomicLoad, &[COUNTER], COUNTERS),
        counter("atomicCounterIncrement", Op::AtomicIIncrement, &[COUNTER], COUNTERS),
        counter("atomicCounterDecrement", Op::AtomicIDecrement, &[COUNTER], COUNTERS),
        counter("atomicCounterSubtract", Op::AtomicISub, &[COUNTER, UINT], COUNTER_OPS),
        counter("atomicCounterSubtractARB", Op::AtomicISub, &[COUNTER, UINT], COUNTER_OPS_ARB),
        counter("atomicCounterCompSwap", Op::AtomicCompareExchange, &[COUNTER, UINT, UINT], COUNTER_OPS),
        counter("atomicCounterCompSwapARB", Op::AtomicCompareExchange, &[COUNTER, UINT, UINT], COUNTER_OPS_ARB),
    },
    ..Table::EMPTY
};

/// Checks that the shader has the extension for this operation on a `ty`, and the semantics from argument `controls` on.
fn check_operation(parser: &mut Parser, call: &Call, ty: Type, controls: usize, is_image: bool) {
    let (operation, scalar) = (Operation::of(call), ty.scalar().unwrap_or(Scalar::I32));
    let gate = match scalar {
        _ if ty.is_vector() => &HALF_VECTORS,
        Scalar::I64 | Scalar::U64 if !is_image && call.arguments.len as usize == controls => {
            &const { Gate::extension(&[EXT_shader_atomic_int64, NV_shader_atomic_int64]) }
        }
        Scalar::F32 if is_image && operation == Exchange => &Gate::ALWAYS,
        Scalar::F32 | Scalar::F64 if !matches!(operation, Min | Max) => {
            &const { Gate::extension(&[EXT_shader_atomic_float]) }
        }
        Scalar::F16 | Scalar::F32 | Scalar::F64 => &const { Gate::extension(&[EXT_shader_atomic_float2]) },
        _ => &Gate::ALWAYS,
    };
    if !gate.is_open(&parser.dialect) {
        parser.require(gate, call.token, &format!("`{}` on a `{}`", call.row.name, parser.spell(ty)));
    }
    if call.arguments.len as usize > controls {
        check_semantics(parser, call, controls, controls + 1, operation.op(scalar));
        if operation == CompareSwap {
            check_semantics(parser, call, controls, controls + 3, Op::AtomicLoad);
            check_unequal_semantics(parser, call, controls + 1);
        }
    }
}

fn check_memory(parser: &mut Parser, call: &mut Call) {
    let (operation, target) = (Operation::of(call), parser.argument(call.arguments, 0));
    let node = *parser.node(target);
    let is_shared = matches!(
        node.class,
        Some(
            StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer
                | StorageClass::Workgroup
                | StorageClass::TaskPayloadWorkgroupEXT
        )
    );
    if parser.ensure(is_shared, node.token, "an atomic operation needs a member of a buffer or a `shared` variable")
        && operation != Load
    {
        parser.check_writable(target, node.token);
    }
    check_operation(parser, call, call.generic, 1 + operation.operands(), false);
}

fn check_image(parser: &mut Parser, call: &mut Call) {
    use halfshade_ir::spv::ImageFormat;
    let (operation, node) = (Operation::of(call), *parser.node(parser.argument(call.arguments, 0)));
    let image = image::image_of(parser, call);
    let ty = match image.format {
        ImageFormat::R32i | ImageFormat::R32ui | ImageFormat::R64i | ImageFormat::R64ui => Type::of(image.sampled_type),
        ImageFormat::R32f if operation.takes_floats() && image.sampled_type == Scalar::F32 => Type::F32,
        ImageFormat::Rg16f if matches!(operation, Add | Min | Max | Exchange) => Type::vector(Scalar::F16, 2),
        ImageFormat::Rgba16f if matches!(operation, Add | Min | Max | Exchange) => Type::vector(Scalar::F16, 4),
        _ => return parser.error_about(call.token, "cannot work on an image of this format"),
    };
    let mut wanted = image::address_types(image);
    wanted.extend(std::iter::repeat_n(ty, operation.operands()));
    let controls = 1 + wanted.len();
    if call.arguments.len as usize > controls || matches!(operation, Load | Store) {
        parser.require(SCOPED, call.token, "an atomic operation with a scope");
        wanted.extend(std::iter::repeat_n(Type::I32, operation.controls()));
    }
    if !image::convert_arguments(parser, call, &wanted) {
        return;
    }
    for index in controls..call.arguments.len as usize {
        parser.static_integer(parser.argument(call.arguments, index), "a scope or a set of semantics");
    }
    parser.ensure(
        operation == Load || !node.marks.contains(Marks::READ_ONLY),
        node.token,
        "a `readonly` image cannot be written",
    );
    parser.ensure(
        operation == Store || !node.marks.contains(Marks::WRITE_ONLY),
        node.token,
        "a `writeonly` image cannot be read",
    );
    (call.scalar, call.generic) = (ty.scalar().unwrap_or(Scalar::I32), ty);
    call.result = if operation == Store { Type::VOID } else { ty };
    check_operation(parser, call, ty, controls, true);
}

/// `values` are the operation's own, and then its scope and semantics if it has any.
fn atomic(parser: &mut Parser, call: &Call, pointer: Value, values: &[Value]) -> Value {
    let operation = Operation::of(call);
    let (data, controls) = values.split_at(operation.operands());
    let scope = controls.first().copied().unwrap_or_else(|| parser.device_scope());
    let is_volatile = parser.ir.vulkan_memory_model
        && parser.node(parser.argument(call.arguments, 0)).marks.contains(Marks::VOLATILE);
    let start = parser.operand_stack.len();
    parser.operand_stack.extend([Operand::from(pointer), scope.into()]);
    for pair in 0..1 + usize::from(operation == CompareSwap) {
        let mut semantics = parser.ir.u32(if is_volatile { VOLATILE } else { 0 });
        if let Some(&[storage, order]) = controls.get(1 + 2 * pair..3 + 2 * pair) {
            let stated = joined_semantics(parser, storage, order);
            semantics = parser.ir.binary(Op::BitwiseOr, Type::U32, stated, semantics);
        }
        parser.operand_stack.push(semantics.into());
    }
    // SPIR-V takes the new value before the one to compare with.
    parser.operand_stack.extend(data.iter().rev().map(|&value| Operand::from(value)));
    parser.emit_from_stack(operation.op(call.scalar), call.result, start)
}

fn on_memory(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    atomic(parser, call, values[0], &values[1..])
}

fn on_image(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let multisampled = image::image_of(parser, call).multisampled;
    let sample = if multisampled { values[2] } else { parser.ir.u32(0) };
    let texel = parser.ir.pointer(
        Op::ImageTexelPointer,
        StorageClass::Image,
        call.generic,
        &[values[0].into(), values[1].into(), sample.into()],
    );
    parser.ir[texel].flags = parser.node(parser.argument(call.arguments, 0)).flags() & halfshade_ir::Flags::NON_UNIFORM;
    atomic(parser, call, texel, &values[2 + usize::from(multisampled)..])
}

fn on_counter(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (op, start) = (Op(call.row.data as u16), parser.operand_stack.len());
    if !matches!(op, Op::AtomicLoad | Op::AtomicIIncrement | Op::AtomicIDecrement) {
        parser.ir.require(halfshade_ir::spv::Capability::AtomicStorageOps);
    }
    let (scope, relaxed) = (parser.device_scope(), parser.ir.u32(0));
    let semantics = std::iter::repeat_n(&relaxed, 1 + usize::from(op == Op::AtomicCompareExchange));
    parser.operand_stack.extend(
        [values[0], scope].iter().chain(semantics).chain(values[1..].iter().rev()).map(|&value| Operand::from(value)),
    );
    let old = parser.emit_from_stack(op, Type::U32, start);
    if op != Op::AtomicIDecrement {
        return old;
    }
    // GLSL's decrement yields the new value.
    let one = parser.ir.u32(1);
    parser.ir.binary(Op::ISub, Type::U32, old, one)
}
