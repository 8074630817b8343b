//! The backward sweep: drops what is unused, counts uses, and finds how far each value's text may be moved.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Module, Value};

use super::plan::Frame;
use super::{Form, Plan, Reach, implied_value, phis_after, splat_of};
use crate::table::{self, Effect};

/// The positions of the nearest instructions of each kind that follow.
#[derive(Clone, Copy)]
struct Ahead {
    /// A marker or a jump.
    control: u32,
    /// The start of a loop or of its step.
    repeat: u32,
    /// Anything that writes.
    write: u32,
    /// A write to a buffer or an image, any two of which may be the same memory.
    buffer_write: u32,
    /// What may change any memory but the function's own.
    clobber: u32,
    read: u32,
    outer_read: u32,
}

/// Whether a value has no text of its own, so that each use repeats its operands: a pointer or a resource.
pub(super) fn is_transparent(module: &Module, value: Value) -> bool {
    let instruction = &module[value];
    instruction.class().is_some() || (!instruction.ty.is_numeric() && module.types.contents(instruction.ty).opaque)
}

/// Whether a call may write anything.
pub(super) fn call_writes(module: &Module, reach: &Reach, call: Value) -> bool {
    let operands = module.operands(call);
    reach.has_effects(module, operands[0].value()) || operands.iter().any(|one| is_writable(module, one.value()))
}

fn is_writable(module: &Module, argument: Value) -> bool {
    module[argument].class().is_some_and(|class| class != StorageClass::UniformConstant)
}

impl Plan {
    pub(super) fn count_uses(&mut self, module: &Module, reach: &Reach, body: &[Value]) {
        let never = u32::MAX;
        let mut ahead = Ahead {
            control: never,
            repeat: never,
            write: never,
            buffer_write: never,
            clobber: never,
            read: never,
            outer_read: never,
        };
        // The latest run of what may be loads and stores that copy arguments back, and what lies ahead without it.
        let (mut copies, mut past_copies) = (0..0, ahead);
        // Here `marker` is where the current region ends, and `condition` where the step of its loop starts.
        let mut frame = Frame { marker: never, ..Frame::default() };
        for (position, &value) in body.iter().enumerate().rev() {
            let (position, op) = (position as u32, module[value].op);
            let effect = table::effect(op);
            if effect == Effect::Control {
                ahead.control = position;
                ahead.repeat = if matches!(op, Op::Loop | Op::Continuing) { position } else { ahead.repeat };
                self.follow_structure(module, body, position, &mut frame);
            } else if self[value].form == Form::Silent {
                continue;
            } else if self[value].uses == 0 && effect != Effect::Writes && !matches!(op, Op::Store | Op::FunctionCall) {
                self[value].form = Form::Silent;
                continue;
            } else if op == Op::Variable || !is_transparent(module, value) {
                self.place_in_region(module, body, value, &frame);
            }
            match op {
                Op::Store if copies.start == position + 1 => copies.start = position.saturating_sub(1),
                Op::Store => (copies, past_copies) = (position.saturating_sub(1)..position + 1, ahead),
                Op::FunctionCall => {
                    let dropped = self.pass_variables(module, reach, body, position as usize);
                    ahead = if copies == (position + 1..position + 1 + 2 * dropped) { past_copies } else { ahead };
                }
                _ => {}
            }
            match op {
                Op::Variable | Op::FunctionParameter => continue,
                _ if effect == Effect::None && is_transparent(module, value) => self[value].expiry = never,
                _ => self[value].expiry = self.expiry(module, reach, value, position, &mut ahead),
            }
            self.use_operands(module, value, position);
        }
        while let Some(global) = self.written.pop() {
            self[global].expiry = 0;
        }
    }

    fn follow_structure(&mut self, module: &Module, body: &[Value], position: u32, frame: &mut Frame) {
        let value = body[position as usize];
        match module[value].op {
            op @ (Op::EndIf | Op::EndLoop | Op::EndSwitch) => {
                self.frames.push(*frame);
                *frame = Frame { opener: self[value].link, marker: position, ..Frame::default() };
                if op == Op::EndIf {
                    self.use_merged(module, body, position);
                }
            }
            Op::Else | Op::Case => frame.marker = position,
            Op::Continuing => frame.condition = Some(position),
            Op::If | Op::Loop | Op::BeginSwitch => *frame = self.frames.pop().unwrap_or_default(),
            _ => {}
        }
    }

    /// A `Phi` is assigned at the end of each arm, or before the `If` for an arm that is not there.
    fn use_merged(&mut self, module: &Module, body: &[Value], end: u32) {
        let start = self[body[end as usize]].link;
        let (opener, middle) = (body[start as usize], self[body[start as usize]].link);
        for phi in phis_after(module, body, end as usize) {
            if self[phi].uses > 0 {
                self.add_use(module.operands(phi)[0].value(), 1, middle, middle);
                if implied_value(module, opener, phi).is_none() {
                    let at = if middle == end { start } else { end };
                    self.add_use(module.operands(phi)[1].value(), 1, at, at);
                }
            }
        }
    }

    /// Finds the declarations that HLSL's scopes would hide from their uses.
    fn place_in_region(&mut self, module: &Module, body: &[Value], value: Value, frame: &Frame) {
        let fact = self[value];
        match module[value].op {
            Op::Store => self[value].link = frame.marker,
            Op::Variable if fact.last > frame.marker => return self[value].form = Form::Hoisted,
            Op::Variable => {
                let first = body[fact.first as usize];
                let is_initialized = module[first].op == Op::Store
                    && module.operands(first)[0] == value.into()
                    && self[first].link == frame.marker;
                self[value].form = if is_initialized { Form::Silent } else { Form::Declared };
                self[first].form = if is_initialized { Form::Declared } else { self[first].form };
            }
            _ => {}
        }
        if frame.condition.is_some_and(|step| fact.last > step) {
            self[value].crosses = true;
            self[body[frame.opener as usize]].crosses = true;
        }
    }

    /// The last position at which the instruction could run in place of its own. Notes what it reads and writes.
    fn expiry(&mut self, module: &Module, reach: &Reach, value: Value, position: u32, ahead: &mut Ahead) -> u32 {
        let (op, operands) = (module[value].op, module.operands(value));
        let outer = ahead.control.min(ahead.write);
        match (op, table::effect(op)) {
            (Op::Load, _) => {
                let root = module.root(operands[0].value());
                let own = if self[root].expiry == 0 { u32::MAX } else { self[root].expiry };
                ahead.read = position;
                let change = match module[root].class() {
                    Some(StorageClass::Function) => {
                        self[value].link = own;
                        return own.min(ahead.repeat);
                    }
                    Some(
                        StorageClass::Input
                        | StorageClass::Uniform
                        | StorageClass::UniformConstant
                        | StorageClass::PushConstant,
                    ) => return ahead.repeat,
                    Some(StorageClass::StorageBuffer) => ahead.buffer_write,
                    _ => own,
                };
                ahead.outer_read = position;
                return change.min(ahead.clobber).min(ahead.repeat);
            }
            (Op::Store, _) => self.note_write(module, operands[0].value(), position, ahead),
            (Op::FunctionCall, _) if call_writes(module, reach, value) => {
                let mut read = ahead.outer_read;
                for argument in operands.iter().map(|one| one.value()).filter(|&one| is_writable(module, one)) {
                    self.note_write(module, argument, position, ahead);
                    read = ahead.read;
                }
                (ahead.write, ahead.clobber) = (position, position);
                return outer.min(read);
            }
            (Op::Phi, _) => return outer.min(ahead.read),
            (Op::FunctionCall, _) | (_, Effect::Pinned) => {
                (ahead.read, ahead.outer_read) = (position, position);
                return outer;
            }
            (_, Effect::Writes) => (ahead.write, ahead.clobber) = (position, position),
            _ => {}
        }
        ahead.repeat
    }

    fn note_write(&mut self, module: &Module, pointer: Value, position: u32, ahead: &mut Ahead) {
        let root = module.root(pointer);
        ahead.write = position;
        match module[root].class() {
            Some(StorageClass::StorageBuffer) => return ahead.buffer_write = position,
            Some(StorageClass::Function) => {}
            _ if self[root].expiry == 0 => self.written.push(root),
            _ => {}
        }
        self[root].expiry = position;
    }

    fn use_operands(&mut self, module: &Module, value: Value, position: u32) {
        let (instruction, mut operands) = (&module[value], module.operands(value));
        let (mut count, mut last) = (1, position);
        match instruction.op {
            Op::Phi | Op::Case => return,
            Op::BeginSwitch => operands = &operands[..1],
            Op::CompositeConstruct if splat_of(module, value).is_some() => operands = &operands[..1],
            Op::VectorShuffle if operands[0] == operands[1] => operands = &operands[..1],
            Op::AccessChain | Op::ImageTexelPointer => (count, last) = (self[value].uses, self[value].last),
            // A combined image sampler is two resources, each of which is indexed.
            _ if is_transparent(module, value) => (count, last) = (2, self[value].last.max(position)),
            Op::Select if !instruction.ty.is_numeric() => count = 2,
            op if table::repeats_operands(op) => count = 2,
            _ => {}
        }
        for operand in operands.iter().filter_map(|operand| operand.as_value()) {
            self.add_use(operand, count, position, last);
        }
    }

    #[inline]
    fn add_use(&mut self, value: Value, count: u8, first: u32, last: u32) {
        let fact = &mut self[value];
        fact.uses = (fact.uses + count).min(2);
        fact.first = first;
        fact.last = fact.last.max(last);
    }
}
