//! Inlining. A function with one call moves into its caller. One with several is optimized first, and copied if it
//! has come out small.

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Module, Operand, Type, Value};

use crate::Options;
use crate::values::Values;

/// SPIR-V's function control bits.
const INLINE: u32 = 1;
const DONT_INLINE: u32 = 2;
/// The most instructions of a function that is copied: for size, for speed, and where the source asks for it.
const COPIED_FOR_SIZE: usize = 2;
const COPIED_FOR_SPEED: usize = 10;
const COPIED_ON_REQUEST: usize = 200;
/// Inlining keeps well within SPIR-V's limit on nested control flow.
const MAX_DEPTH: u32 = 512;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Plan {
    #[default]
    Unreached,
    Keep,
    Move,
    Copy,
}

/// What decides whether a body can be inlined.
#[derive(Clone, Copy, Default)]
struct Shape {
    depth: u32,
    /// It returns before its end. Each such return becomes a `Break` out of a switch around the body.
    returns_early: bool,
    /// It returns from inside a loop or a switch, where a `Break` would not reach.
    returns_from_within: bool,
    has_loop_or_switch: bool,
    /// It ends the invocation, which the continuing part of a loop must not.
    terminates: bool,
}

#[derive(Clone, Copy, Default)]
struct Callee {
    uses: u32,
    plan: Plan,
    shape: Shape,
    /// How deeply its only call nests, with the functions above it inlined, and whether that is in a continuing part.
    site: (u32, bool),
}

/// A body that is being spliced in.
struct Splice {
    function: Value,
    next: usize,
    call: Option<Value>,
    /// Holds the result of a body that returns early.
    result: Option<Value>,
    wrapper: bool,
    copies: bool,
}

#[derive(Default)]
pub struct Calls {
    /// The functions to optimize, callees first.
    pub order: Vec<Value>,
    callees: Vec<Callee>,
    copied_size: usize,
    stack: Vec<Splice>,
    operands: Vec<Operand>,
}

/// Calls `visit` with each instruction, how deeply it nests, and the marker that opened each structure around it,
/// which for a loop's continuing part is `Continuing`.
fn walk(module: &Module, body: &[Value], open: &mut Vec<Op>, mut visit: impl FnMut(Value, &[Op])) {
    open.clear();
    for &value in body {
        match module[value].op {
            op @ (Op::If | Op::Loop | Op::BeginSwitch) => open.push(op),
            Op::Continuing => open.last_mut().into_iter().for_each(|op| *op = Op::Continuing),
            Op::EndIf | Op::EndLoop | Op::EndSwitch => _ = open.pop(),
            _ => {}
        }
        visit(value, open);
    }
}

/// A source-level debugger steps through each function, so none is inlined for one.
fn has_scopes(module: &Module) -> bool {
    module.debug.as_ref().is_some_and(|debug| debug.level != halfshade_ir::debug::DebugInfo::Lines)
}

fn shape_of(module: &Module, body: &[Value], open: &mut Vec<Op>) -> Shape {
    let mut shape = Shape::default();
    walk(module, body, open, |value, open| {
        shape.depth = shape.depth.max(open.len() as u32);
        match module[value].op {
            Op::Loop | Op::BeginSwitch => shape.has_loop_or_switch = true,
            Op::Return | Op::ReturnValue => {
                shape.returns_early |= Some(&value) != body.last();
                shape.returns_from_within |= open.iter().any(|&op| op != Op::If);
            }
            Op::Break | Op::Continue => {}
            op => shape.terminates |= op.is_jump(),
        }
    });
    shape
}

impl Calls {
    /// Counts the uses of each function that runs, and plans which move into their callers.
    pub fn analyze(&mut self, module: &Module, options: &Options) {
        self.copied_size = if options.for_size { COPIED_FOR_SIZE } else { COPIED_FOR_SPEED };
        self.order.clear();
        self.callees.clear();
        self.callees.resize(module.functions.len(), Callee::default());
        let uncalled = module
            .functions
            .iter()
            .map(|function| function.value)
            .filter(|&function| options.keep_uncalled && !module.body(function).is_empty());
        for root in module.entry_points.iter().map(|entry| entry.function).chain(uncalled) {
            self.visit(module, root);
        }
        let mut open = Vec::new();
        // Callers come before their callees, so each knows where it will stand.
        for index in (0..self.order.len()).rev() {
            let function = self.order[index];
            let (slot, body) = (module.function_index(function), module.body(function));
            let (callee, shape) = (self.callees[slot], shape_of(module, body, &mut open));
            let fits = callee.site.0 + shape.depth < MAX_DEPTH
                && !(callee.site.1 && shape.terminates)
                && !shape.returns_from_within;
            let moves = callee.uses == 1
                && fits
                && !has_scopes(module)
                && module.functions[slot].control & DONT_INLINE == 0
                && !body.is_empty();
            self.callees[slot] = Callee { plan: if moves { Plan::Move } else { Plan::Keep }, shape, ..callee };
            let (depth, continuing) =
                if moves { (callee.site.0 + u32::from(shape.returns_early), callee.site.1) } else { (0, false) };
            walk(module, body, &mut open, |value, open| {
                if module[value].op == Op::FunctionCall {
                    let called = module.function_index(module.operands(value)[0].value());
                    self.callees[called].site =
                        (depth + open.len() as u32, continuing || open.contains(&Op::Continuing));
                }
            });
        }
        let callees = &self.callees;
        self.order.retain(|&function| {
            callees[module.function_index(function)].plan == Plan::Keep && !module.body(function).is_empty()
        });
    }

    /// Appends the functions that `root` reaches in postorder. Any use but a call counts as two, so that it keeps them.
    fn visit(&mut self, module: &Module, root: Value) {
        let mut stack: Vec<(Value, usize)> = Vec::new();
        let mut found = vec![(root, 2)];
        loop {
            if let Some((function, uses)) = found.pop() {
                let callee = &mut self.callees[module.function_index(function)];
                callee.uses += uses;
                if std::mem::replace(&mut callee.plan, Plan::Keep) == Plan::Unreached {
                    stack.push((function, 0));
                }
                continue;
            }
            let Some((function, next)) = stack.last_mut() else { return };
            let body = module.body(*function);
            // Only calls and the operations of extensions take functions.
            let takes_functions =
                |&value: &Value| module[value].op == Op::FunctionCall || (4096..0xe000).contains(&module[value].op.0);
            let Some(offset) = body[*next..].iter().position(takes_functions) else {
                self.order.extend(stack.pop().map(|(function, _)| function));
                continue;
            };
            let user = body[*next + offset];
            *next += offset + 1;
            let functions = module
                .operands(user)
                .iter()
                .filter_map(|operand| operand.as_value())
                .filter(|&value| module[value].op == Op::Function);
            found.extend(functions.map(|function| (function, if module[user].op == Op::FunctionCall { 1 } else { 2 })));
        }
    }

    /// Decides whether a function, now that it is optimized, is copied into its callers.
    pub fn note_optimized(&mut self, module: &Module, values: &Values, function: Value) {
        let (slot, body) = (module.function_index(function), module.body(function));
        let most = match module.functions[slot].control {
            control if control & DONT_INLINE != 0 => return,
            control if control & INLINE != 0 => COPIED_ON_REQUEST,
            _ => self.copied_size,
        };
        let size = body
            .iter()
            .filter(|&&value| {
                !matches!(module[value].op, Op::FunctionParameter | Op::Return | Op::ReturnValue | Op::Locate)
            })
            .count();
        if size > most || has_scopes(module) || body.iter().any(|&value| values[value].pinned) {
            return;
        }
        let shape = shape_of(module, body, &mut Vec::new());
        // The simplifier reads no other `Phi` than that of an `If`.
        if !shape.has_loop_or_switch && !shape.terminates {
            self.callees[slot] = Callee { plan: Plan::Copy, shape, ..self.callees[slot] };
        }
    }

    /// Writes the body of a function to `out`, with the planned calls spliced in.
    pub fn expand(&mut self, module: &mut Module, values: &mut Values, function: Value, out: &mut Vec<Value>) {
        out.clear();
        self.stack.push(Splice { function, next: 0, call: None, result: None, wrapper: false, copies: false });
        while let Some(splice) = self.stack.last_mut() {
            let Some(&original) = module.body(splice.function).get(splice.next) else {
                self.finish(module, values, out);
                continue;
            };
            splice.next += 1;
            let (is_inlined, copies) = (splice.call.is_some(), splice.copies);
            let value = if copies { self.copy(module, values, original) } else { original };
            values.update_operands(module, value);
            match module[value].op {
                Op::FunctionCall => self.begin(module, values, value, out),
                Op::Return | Op::ReturnValue if is_inlined => self.leave(module, values, value, out),
                _ => out.push(value),
            }
        }
    }

    fn copy(&mut self, module: &mut Module, values: &mut Values, original: Value) -> Value {
        self.operands.clear();
        self.operands.extend_from_slice(module.operands(original));
        let instruction = module[original];
        let copy = match instruction.class() {
            Some(class) => module.add_pointer(instruction.op, class, instruction.ty, &self.operands),
            None => module.add(instruction.op, instruction.ty, Flags::empty(), &self.operands),
        };
        module[copy].flags = instruction.flags;
        values[original].replacement = Some(copy);
        copy
    }

    fn begin(&mut self, module: &mut Module, values: &mut Values, call: Value, out: &mut Vec<Value>) {
        let function = module.operands(call)[0].value();
        let Callee { plan, shape, .. } = self.callees[module.function_index(function)];
        if plan != Plan::Move && !(plan == Plan::Copy && values.may_grow(module.body(function).len())) {
            return out.push(call);
        }
        let count = module.operands(call).len() - 1;
        for index in 0..count {
            values[module.body(function)[index]].replacement = Some(module.operands(call)[index + 1].value());
        }
        let ty = module[call].ty;
        let result = (shape.returns_early && ty != Type::VOID)
            .then(|| module.add_pointer(Op::Variable, halfshade_ir::spv::StorageClass::Function, ty, &[]));
        out.extend(result);
        if shape.returns_early {
            let case = module.add(Op::Case, Type::VOID, Flags::empty(), &[Operand::literal(0)]);
            let operands = [module.i32(0).into(), Operand::literal(0), case.into()];
            out.extend([module.add(Op::BeginSwitch, Type::VOID, Flags::empty(), &operands), case]);
        }
        self.stack.push(Splice {
            function,
            next: count,
            call: Some(call),
            result,
            wrapper: shape.returns_early,
            copies: plan == Plan::Copy,
        });
    }

    fn leave(&mut self, module: &mut Module, values: &mut Values, jump: Value, out: &mut Vec<Value>) {
        let Some(&Splice { call: Some(call), result, wrapper, .. }) = self.stack.last() else { return };
        match (module.operands(jump).first().copied(), result) {
            (Some(returned), Some(variable)) => {
                out.push(module.add(Op::Store, Type::VOID, Flags::empty(), &[variable.into(), returned]))
            }
            (Some(returned), None) => values[call].replacement = Some(returned.value()),
            (None, _) => {}
        }
        if wrapper {
            out.push(module.add(Op::Break, Type::VOID, Flags::empty(), &[]));
        }
    }

    fn finish(&mut self, module: &mut Module, values: &mut Values, out: &mut Vec<Value>) {
        let Some(Splice { function, call: Some(call), result, wrapper, copies, .. }) = self.stack.pop() else { return };
        if wrapper {
            out.push(module.add(Op::EndSwitch, Type::VOID, Flags::empty(), &[]));
        }
        let ty = module[call].ty;
        if ty != Type::VOID && values[call].replacement.is_none() {
            let value = module.add(
                if result.is_some() { Op::Load } else { Op::Undef },
                ty,
                Flags::empty(),
                result.map(Operand::from).as_slice(),
            );
            out.push(value);
            values[call].replacement = Some(value);
        }
        if copies {
            for &value in module.body(function) {
                values[value].replacement = None;
            }
        } else {
            module.set_body(function, &[]);
        }
    }
}
