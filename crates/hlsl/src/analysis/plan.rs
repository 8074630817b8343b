//! The plan of one function: for each instruction, whether it is written inline, as a temporary or as a statement.
//!
//! Three sweeps make it, none of which recurses: this file links the markers, `uses` goes backward to count uses and
//! to find how far each value may be moved, and `forms` goes forward to decide.

use halfshade_ir::spv::Op;
use halfshade_ir::{Module, Operand, Type, Value};

use super::Reach;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// It has a name, or is a constant: a parameter or a global.
    #[default]
    Named,
    /// Nothing is written where it stands.
    Silent,
    /// It is written where it is used.
    Inline,
    /// It is declared where it stands. For a `Store`, it declares its variable.
    Declared,
    /// It is assigned where it stands, and declared at the top of the function.
    Hoisted,
    Statement,
    /// A `Store` of a parameter to the variable that is its only use: the two share a name.
    Parameter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LoopForm {
    /// `for` or `while`: the step fits in the header.
    #[default]
    For,
    DoWhile,
    /// No `continue` skips anything, so the step follows the body.
    Open,
    /// The step comes first, behind a flag that skips it in the first round.
    Gated,
}

#[derive(Clone, Copy, Default)]
pub struct Fact {
    pub form: Form,
    /// How often its text would be written, up to 2.
    pub(super) uses: u8,
    /// How deeply its inline text nests.
    pub(super) depth: u8,
    /// Its inline text is a name with selectors, which costs nothing to repeat.
    pub(super) is_cheap: bool,
    /// Its inline text has effects or involves other invocations, so it must be evaluated whatever a condition says.
    pub is_pinned: bool,
    /// Its inline text reads a buffer.
    pub(super) reads_buffer: bool,
    /// It is made in the body of a loop and used in the step. Of a `Loop`: it has such a value.
    pub(super) crosses: bool,
    /// Of a `Phi`: it is written as `?:`, `&&` or `||`. Of a `Loop`: it has a `Continue`.
    pub flag: bool,
    pub loop_form: LoopForm,
    /// The positions of its first and last uses.
    pub(super) first: u32,
    pub(super) last: u32,
    /// The last position at which its text still has its value. Of a variable: the next write, or 0.
    pub(super) expiry: u32,
    /// Of a marker: the position of the next one of its structure, and for the last one, of the first. Of a `Phi`:
    /// that of its `If`. Of a `Store`: where its region ends. Of a `Load` of a local variable: its next write.
    pub link: u32,
}

/// A structure that a sweep is inside of.
#[derive(Clone, Copy, Default)]
pub(super) struct Frame {
    /// The positions of its first marker and of its latest.
    pub opener: u32,
    pub marker: u32,
    /// The position of the `Loop` of the innermost loop.
    pub inner_loop: u32,
    /// How many statements, and how many that a `for` header cannot hold, came before the latest marker.
    pub statements: u32,
    pub bulky: u32,
    /// The position of a declaration that a `for` could take in.
    pub declaration: Option<u32>,
    pub condition: Option<u32>,
}

/// The positions of a loop's `EndLoop`, and of the declaration and the `While` that its header holds.
#[derive(Clone, Copy)]
pub struct Header {
    pub end: u32,
    pub declaration: Option<u32>,
    pub condition: Option<u32>,
}

#[derive(Default)]
pub struct Plan {
    pub(super) facts: Vec<Fact>,
    /// The values and variables that the current function declares at its top.
    pub hoisted: Vec<Value>,
    /// The temporaries of the current function that stand for one of its variables.
    pub aliases: Vec<(Value, Value)>,
    /// Of each loop, in the order of their ends.
    pub(super) headers: Vec<Header>,
    pub(super) frames: Vec<Frame>,
    /// The globals whose `expiry` the current function has set.
    pub(super) written: Vec<Value>,
}

impl std::ops::Index<Value> for Plan {
    type Output = Fact;

    #[inline]
    fn index(&self, value: Value) -> &Fact {
        &self.facts[value.index()]
    }
}

impl std::ops::IndexMut<Value> for Plan {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Fact {
        &mut self.facts[value.index()]
    }
}

impl Plan {
    pub fn reset(&mut self, module: &Module) {
        self.facts.clear();
        self.facts.resize(module.value_count(), Fact::default());
    }

    pub fn run(&mut self, module: &Module, reach: &Reach, body: &[Value]) {
        self.hoisted.clear();
        self.aliases.clear();
        self.headers.clear();
        self.link_markers(module, body);
        self.count_uses(module, reach, body);
        self.choose_forms(module, reach, body);
    }

    /// Of the loop that ends at a position.
    pub fn header(&self, end: usize) -> Header {
        self.headers[self.headers.partition_point(|header| (header.end as usize) < end)]
    }

    /// Whether the instruction at a position in a loop's step adds a constant to an `int`, and the loop's condition
    /// keeps that from overflowing.
    pub fn is_bounded(&self, module: &Module, body: &[Value], at: usize, condition: Operand) -> bool {
        let inline = |operand: Operand| {
            let value = operand.as_value().filter(|&value| self[value].form == Form::Inline)?;
            Some((module[value].op, module.operands(value)))
        };
        let (Op::Store, &[counter, next]) = (module[body[at]].op, module.operands(body[at])) else { return false };
        let (Some((change, &[old, amount])), Some((test, &[tested, bound]))) = (inline(next), inline(condition)) else {
            return false;
        };
        let reads = |operand: Operand| inline(operand) == Some((Op::Load, &[counter]));
        if module[counter.value()].ty != Type::I32 || !reads(old) || !reads(tested) {
            return false;
        }
        let (least, most) = (i128::from(i32::MIN), i128::from(i32::MAX));
        let bound = module.integer(bound.value());
        let is_in_range = match (change, test, module.integer(amount.value())) {
            (Op::IAdd, Op::SLessThan, Some(amount @ 0..)) => bound.unwrap_or(most) - 1 + amount <= most,
            (Op::IAdd, Op::SLessThanEqual, Some(amount @ 0..)) => bound.unwrap_or(most) + amount <= most,
            (Op::ISub, Op::SGreaterThan, Some(amount @ 0..)) => bound.unwrap_or(least) + 1 - amount >= least,
            (Op::ISub, Op::SGreaterThanEqual, Some(amount @ 0..)) => bound.unwrap_or(least) - amount >= least,
            _ => false,
        };
        is_in_range && self[tested.value()].link as usize == at
    }

    fn link_markers(&mut self, module: &Module, body: &[Value]) {
        self.frames.clear();
        let mut frame = Frame::default();
        for (position, &value) in (0..).zip(body) {
            match module[value].op {
                op @ (Op::If | Op::Loop | Op::BeginSwitch) => {
                    self.frames.push(frame);
                    let inner_loop = if op == Op::Loop { position } else { frame.inner_loop };
                    frame = Frame { opener: position, marker: position, inner_loop, ..frame };
                }
                Op::Else | Op::Continuing | Op::Case => {
                    self[body[frame.marker as usize]].link = position;
                    frame.marker = position;
                }
                Op::EndIf | Op::EndLoop | Op::EndSwitch => {
                    self[body[frame.marker as usize]].link = position;
                    self[value].link = frame.opener;
                    phis_after(module, body, position as usize).for_each(|phi| self[phi].link = frame.opener);
                    frame = self.frames.pop().unwrap_or_default();
                }
                Op::Continue => self[body[frame.inner_loop as usize]].flag = true,
                _ => {}
            }
        }
    }
}

/// The `Phi`s that follow the marker at a position.
pub fn phis_after<'a>(module: &'a Module, body: &'a [Value], position: usize) -> impl Iterator<Item = Value> + 'a {
    let rest =
        body[position + 1..].iter().copied().filter(|&value| !matches!(module[value].op, Op::Locate | Op::Declare));
    rest.take_while(|&value| module[value].op == Op::Phi)
}

/// What a `Phi` is when the condition of its `If` is false, if it is the left side of `&&` or `||` or a constant.
pub fn implied_value(module: &Module, opener: Value, phi: Value) -> Option<bool> {
    let (condition, otherwise) = (module.operands(opener)[0], module.operands(phi)[1]);
    let is_negation = module[condition.value()].op == Op::LogicalNot;
    match () {
        () if module[phi].ty != Type::BOOL => None,
        () if condition == otherwise => Some(false),
        () if is_negation && module.operands(condition.value())[0] == otherwise => Some(true),
        () => module.bits(otherwise.value()).map(|bits| bits != 0),
    }
}

/// The scalar that fills a vector.
pub fn splat_of(module: &Module, value: Value) -> Option<Value> {
    let is_built = matches!(module[value].op, Op::CompositeConstruct | Op::ConstantComposite);
    let parts: &[Operand] = if is_built && module[value].ty.is_vector() { module.operands(value) } else { &[] };
    let first = parts.first()?;
    (parts.len() == module[value].ty.rows() as usize && parts.iter().all(|part| part == first)).then(|| first.value())
}

/// Whether this builds a struct or an array, which HLSL can do only in the initializer of a declaration.
pub fn is_aggregate(module: &Module, value: Value) -> bool {
    matches!(module[value].op, Op::CompositeConstruct | Op::ConstantComposite) && !module[value].ty.is_numeric()
}
