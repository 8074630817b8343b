//! Barriers, with the scopes and semantics of GL_KHR_memory_scope_semantics, and split barriers
//! (GLSL 4.60 §8.16 and §8.17).

use halfshade_ir::spv::Op;
pub use halfshade_ir::spv::scope::{DEVICE, INVOCATION, QUEUE_FAMILY, SHADER_CALL, SUBGROUP, WORKGROUP};
pub use halfshade_ir::spv::semantics::{ACQUIRE, ACQUIRE_RELEASE, BUFFER_MEMORY, IMAGE_MEMORY, RELEASE, SHARED_MEMORY};
use halfshade_ir::spv::semantics::{COUNTER_MEMORY, MAKE_AVAILABLE, MAKE_VISIBLE, OUTPUT_MEMORY, VOLATILE};
use halfshade_ir::{Scalar, Stage, Type, Value};

use crate::extension::Ext::*;
use crate::parse::Parser;
use crate::table::Table;
use crate::table::function::*;
use crate::table::gate::{Gate, Stages};
use crate::table::variable::{VariableRow, constant};

pub const ALL_MEMORY: u32 = BUFFER_MEMORY | SHARED_MEMORY | COUNTER_MEMORY | IMAGE_MEMORY;

pub const SCOPED: &Gate = &Gate::extension(&[KHR_memory_scope_semantics]);
const MEMORY: Gate = Gate::since(420, 310).or(&[ARB_shader_image_load_store, ARB_compute_shader]);
const FENCE: FunctionRow = family(&MEMORY).row("", VOID, &[], op(Op::MemoryBarrier));

const fn fence(name: &'static str, operands: &'static [Slot]) -> FunctionRow {
    FENCE.named(name, op(Op::MemoryBarrier)).operands(operands)
}

const SPLIT: Gate = Gate::extension(&[EXT_split_barrier]).stages(Stages::COMPUTE);

/// One half of `barrier()`.
const fn split(name: &'static str, half: Op) -> FunctionRow {
    family(&SPLIT).row(name, VOID, &[], op(half))
}

const fn scoped(name: &'static str, value: u32) -> VariableRow {
    constant(name, Type::I32, value as i64, SCOPED)
}

pub const TABLE: Table = Table {
    variables: &[
        scoped("gl_ScopeDevice", DEVICE),
        scoped("gl_ScopeWorkgroup", WORKGROUP),
        scoped("gl_ScopeSubgroup", SUBGROUP),
        scoped("gl_ScopeInvocation", INVOCATION),
        scoped("gl_ScopeQueueFamily", QUEUE_FAMILY),
        scoped("gl_ScopeShaderCallEXT", SHADER_CALL),
        scoped("gl_SemanticsRelaxed", 0),
        scoped("gl_SemanticsAcquire", ACQUIRE),
        scoped("gl_SemanticsRelease", RELEASE),
        scoped("gl_SemanticsAcquireRelease", ACQUIRE_RELEASE),
        scoped("gl_SemanticsMakeAvailable", MAKE_AVAILABLE),
        scoped("gl_SemanticsMakeVisible", MAKE_VISIBLE),
        scoped("gl_SemanticsVolatile", VOLATILE),
        scoped("gl_StorageSemanticsNone", 0),
        scoped("gl_StorageSemanticsBuffer", BUFFER_MEMORY),
        scoped("gl_StorageSemanticsShared", SHARED_MEMORY),
        scoped("gl_StorageSemanticsImage", IMAGE_MEMORY),
        scoped("gl_StorageSemanticsOutput", OUTPUT_MEMORY),
    ],
    functions: &[
        family(&Gate::ALWAYS.stages(Stages::WORKGROUP.union(Stages::TESS_CONTROL)))
            .row("barrier", VOID, &[], Recipe::Custom(barrier))
            .check(check_barrier),
        fence("memoryBarrier", &[Slot::DeviceScope, Slot::Constant(ALL_MEMORY | ACQUIRE_RELEASE)]),
        fence("memoryBarrierBuffer", &[Slot::DeviceScope, Slot::Constant(BUFFER_MEMORY | ACQUIRE_RELEASE)]),
        fence("memoryBarrierImage", &[Slot::DeviceScope, Slot::Constant(IMAGE_MEMORY | ACQUIRE_RELEASE)]),
        fence("memoryBarrierAtomicCounter", &[Slot::DeviceScope, Slot::Constant(COUNTER_MEMORY | ACQUIRE_RELEASE)])
            .gate(&MEMORY.opengl()),
        fence("memoryBarrierShared", &[Slot::DeviceScope, Slot::Constant(SHARED_MEMORY | ACQUIRE_RELEASE)])
            .gate(&MEMORY.stages(Stages::WORKGROUP)),
        fence("groupMemoryBarrier", &[Slot::Constant(WORKGROUP), Slot::Constant(ALL_MEMORY | ACQUIRE_RELEASE)])
            .gate(&MEMORY.stages(Stages::WORKGROUP)),
        scoped_barrier("controlBarrier", &[SCOPE, SCOPE, SCOPE, SCOPE], Op::ControlBarrier),
        scoped_barrier("memoryBarrier", &[SCOPE, SCOPE, SCOPE], Op::MemoryBarrier),
        split("controlBarrierArrive", Op::ControlBarrierArriveEXT).operands(&[
            Slot::Constant(WORKGROUP),
            Slot::Constant(WORKGROUP),
            Slot::Constant(SHARED_MEMORY | RELEASE),
        ]),
        split("controlBarrierWait", Op::ControlBarrierWaitEXT).operands(&[
            Slot::Constant(WORKGROUP),
            Slot::Constant(WORKGROUP),
            Slot::Constant(SHARED_MEMORY | ACQUIRE),
        ]),
        scoped_barrier("controlBarrierArrive", &[SCOPE, SCOPE, SCOPE, SCOPE], Op::ControlBarrierArriveEXT).gate(&SPLIT),
        scoped_barrier("controlBarrierWait", &[SCOPE, SCOPE, SCOPE, SCOPE], Op::ControlBarrierWaitEXT).gate(&SPLIT),
    ],
    ..Table::EMPTY
};

/// A scope or a set of semantics.
pub const SCOPE: Parameter = INT.mode(Mode::Constant);

/// A barrier that takes its scopes, and then its storage classes and its semantics.
pub const fn scoped_barrier(name: &'static str, parameters: &'static [Parameter], op: Op) -> FunctionRow {
    family(SCOPED).row(name, VOID, parameters, Recipe::Custom(explicit_barrier)).data(op.0 as u32).check(
        |parser, call| {
            let count = call.arguments.len as usize;
            check_semantics(parser, call, count - 3, count - 2, Op(call.row.data as u16));
            if count == 4 {
                check_execution_scope(parser, call);
            }
        },
    )
}

impl Parser {
    /// Whether the next statement is in `main`, outside control flow and before any `return`.
    pub fn is_always_reached(&self) -> bool {
        self.functions.is_in_entry_point() && self.flow.branches == 0 && !self.flow.has_returned
    }
}

fn refuse_specialized(parser: &mut Parser, call: &Call) {
    // An argument that is no constant at all has been reported.
    if parser.errors == 0 {
        parser.error(call.token, "a scope or semantics cannot be a specialization constant");
    }
}

/// Checks the first argument, which says who waits for whom.
fn check_execution_scope(parser: &mut Parser, call: &Call) {
    let Some(scope) = call.bits_of(parser, 0) else { return refuse_specialized(parser, call) };
    let has_workgroups = Stages::WORKGROUP.union(Stages::TESS_CONTROL).has(parser.dialect.stage);
    let fault = match scope as u32 {
        scope if !(DEVICE..=SHADER_CALL).contains(&scope) => "the execution scope is not a `gl_Scope` value",
        _ if !parser.dialect.target.is_vulkan() => return,
        SUBGROUP => return,
        WORKGROUP if has_workgroups => return,
        _ if has_workgroups => "in Vulkan, the execution scope must be `gl_ScopeWorkgroup` or `gl_ScopeSubgroup`",
        _ => "in Vulkan, the execution scope must be `gl_ScopeSubgroup` in this stage",
    };
    parser.error(call.token, fault);
}

fn check_barrier(parser: &mut Parser, call: &mut Call) {
    if parser.dialect.stage == Stage::TessControl {
        let is_plain = parser.is_always_reached();
        parser.ensure(is_plain, call.token, "in a tessellation control shader, `barrier()` must be in `main`, outside control flow and before any `return`");
    }
}

fn barrier(parser: &mut Parser, _: &Call, _: &[Value]) -> Value {
    let (scope, semantics) = match parser.dialect.stage {
        Stage::TessControl if parser.ir.vulkan_memory_model => (WORKGROUP, OUTPUT_MEMORY | ACQUIRE_RELEASE),
        Stage::TessControl => (INVOCATION, 0),
        _ => (WORKGROUP, SHARED_MEMORY | ACQUIRE_RELEASE),
    };
    let operands = [WORKGROUP, scope, semantics].map(|word| parser.ir.u32(word).into());
    parser.ir.effect(Op::ControlBarrier, &operands)
}

/// The one operand that SPIR-V makes of the storage classes and the semantics.
pub fn joined_semantics(parser: &mut Parser, storage: Value, semantics: Value) -> Value {
    let joined = parser.ir.binary(Op::BitwiseOr, Type::I32, storage, semantics);
    parser.ir.convert(joined, Scalar::U32)
}

fn explicit_barrier(parser: &mut Parser, call: &Call, values: &[Value]) -> Value {
    let (start, scopes) = (parser.operand_stack.len(), values.len() - 2);
    let semantics = joined_semantics(parser, values[scopes], values[scopes + 1]);
    parser
        .operand_stack
        .extend(values[..scopes].iter().chain([&semantics]).map(|&value| halfshade_ir::Operand::from(value)));
    parser.emit_from_stack(Op(call.row.data as u16), Type::VOID, start)
}

/// Checks the memory scope at argument `scope`, the storage classes at `index` and the semantics after it, for the instruction `op`.
pub fn check_semantics(parser: &mut Parser, call: &Call, scope: usize, index: usize, op: Op) {
    let word = |index| call.bits_of(parser, index).map(|bits| bits as u32);
    let (Some(scope), Some(storage), Some(semantics)) = (word(scope), word(index), word(index + 1)) else {
        return refuse_specialized(parser, call);
    };
    let needs_model = semantics & (MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0 || storage & OUTPUT_MEMORY != 0;
    let order = semantics & (ACQUIRE | RELEASE | ACQUIRE_RELEASE);
    let is_barrier = matches!(
        op,
        Op::MemoryBarrier | Op::ControlBarrier | Op::ControlBarrierArriveINTEL | Op::ControlBarrierWaitINTEL
    );
    let faults = [
        (!(DEVICE..=SHADER_CALL).contains(&scope), "this is not a `gl_Scope` value"),
        (semantics & !(order | MAKE_AVAILABLE | MAKE_VISIBLE | VOLATILE) != 0, "these are not `gl_Semantics` bits"),
        (
            storage & !(BUFFER_MEMORY | SHARED_MEMORY | IMAGE_MEMORY | OUTPUT_MEMORY) != 0,
            "these are not `gl_StorageSemantics` bits",
        ),
        (order.count_ones() > 1, "only one of acquire, release and acquire-release can be given"),
        (
            matches!(op, Op::AtomicStore | Op::ControlBarrierArriveINTEL) && order & !RELEASE != 0,
            "this operation cannot acquire",
        ),
        (
            matches!(op, Op::AtomicLoad | Op::ControlBarrierWaitINTEL) && order & !ACQUIRE != 0,
            "this operation cannot release",
        ),
        (op == Op::MemoryBarrier && order == 0, "a memory barrier must acquire or release"),
        (order != 0 && storage == 0, "acquiring or releasing needs a storage class"),
        (order == 0 && storage != 0, "storage classes need semantics that acquire or release"),
        (semantics & MAKE_AVAILABLE != 0 && order & !ACQUIRE == 0, "`gl_SemanticsMakeAvailable` needs a release"),
        (semantics & MAKE_VISIBLE != 0 && order & !RELEASE == 0, "`gl_SemanticsMakeVisible` needs an acquire"),
        (semantics & VOLATILE != 0 && is_barrier, "a barrier cannot be volatile"),
    ];
    if let Some(&(_, fault)) = faults.iter().find(|fault| fault.0) {
        parser.error(call.token, fault);
    }
    parser.wants_memory_model |= needs_model || scope == QUEUE_FAMILY;
}

/// A failed comparison can ask for no more than a successful one, whose storage classes are argument `index`.
pub fn check_unequal_semantics(parser: &mut Parser, call: &Call, index: usize) {
    let [Some(storage), Some(equal), Some(unequal_storage), Some(unequal)] =
        [0, 1, 2, 3].map(|offset| call.bits_of(parser, index + offset).map(|bits| bits as u32))
    else {
        return;
    };
    let granted = if equal & ACQUIRE_RELEASE != 0 { equal | ACQUIRE } else { equal };
    let fits = unequal & !granted == 0 && unequal_storage & !storage == 0 && (equal ^ unequal) & VOLATILE == 0;
    parser.ensure(
        fits,
        call.token,
        "the semantics of a failed comparison must be among those of a successful one, and as volatile",
    );
}
