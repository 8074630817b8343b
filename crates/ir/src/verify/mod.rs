//! Checks that the bodies of a module are well formed. It is for tests: a failure is a fault in a front end or a pass.

#[cfg(test)]
mod tests;
mod typing;

pub use self::typing::check_types;
use crate::spv::Op;
use crate::{Module, Operand, OperandKind, Type, Value, dump};

/// The first fault in the functions that have bodies. Operations that it does not know need only have their operands
/// in scope.
pub fn verify(module: &Module) -> Result<(), String> {
    let mut places = vec![Place::Global; module.value_count()];
    for value in module.functions.iter().flat_map(|function| module.body(function.value)) {
        if std::mem::replace(&mut places[value.index()], Place::Ahead) != Place::Global {
            return Err(format!("`{}` stands in two places", dump::instruction(module, *value)));
        }
    }
    let mut verifier = Verifier { module, places, open: Vec::new(), frames: Vec::new(), merged: None, joins: false };
    module.functions.iter().try_for_each(|function| {
        verifier.function(function.value).map_err(|fault| format!("in function %{}: {fault}", function.value.index()))
    })
}

type Check = Result<(), &'static str>;

fn ensure(holds: bool, fault: &'static str) -> Check {
    if holds { Ok(()) } else { Err(fault) }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// In no body.
    Global,
    /// In a body, but not reached yet.
    Ahead,
    /// In the region with this index. Its value may be used while that is open.
    Region(usize),
}

/// A structure that has been opened and not yet closed.
#[derive(Clone, Copy)]
struct Frame {
    /// Its latest marker; `Function` for the body itself.
    marker: Op,
    opener: Value,
    region: usize,
    then_region: Option<usize>,
    cases: usize,
    may_break: bool,
    /// The frame of the loop that `Continue` continues.
    continues: Option<usize>,
    /// Of a loop: the region of what follows its first `Continue`, which its step cannot use.
    skipped: Option<usize>,
}

struct Verifier<'a> {
    module: &'a Module,
    places: Vec<Place>,
    /// Whether each region is open.
    open: Vec<bool>,
    frames: Vec<Frame>,
    /// The `If` that has just ended, whose arms a `Phi` may look into.
    merged: Option<Frame>,
    /// Whether another marker at which edges meet has just passed.
    joins: bool,
}

impl Verifier<'_> {
    fn function(&mut self, function: Value) -> Result<(), String> {
        let (module, region) = (self.module, self.new_region());
        self.frames.push(Frame {
            marker: Op::Function,
            opener: function,
            region,
            then_region: None,
            cases: 0,
            may_break: false,
            continues: None,
            skipped: None,
        });
        let mut in_parameters = true;
        for &value in module.body(function) {
            let is_parameter = module[value].op == Op::FunctionParameter;
            in_parameters &= is_parameter;
            ensure(in_parameters == is_parameter, "a parameter follows code")
                .and_then(|()| self.instruction(value))
                .and_then(|()| check_types(module, module[function].ty, value))
                .map_err(|fault| format!("{fault}: `{}`", dump::instruction(module, value)))?;
        }
        Ok(self.close(&[Op::Function]).map(drop).map_err(|_| "a structure is not closed")?)
    }

    fn new_region(&mut self) -> usize {
        self.open.push(true);
        self.open.len() - 1
    }

    fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the frame of the function outlasts its instructions")
    }

    /// Ends the innermost structure's current part, which one of these markers must have begun.
    fn close(&mut self, markers: &[Op]) -> Result<Frame, &'static str> {
        let frame = self.frames.pop_if(|frame| markers.contains(&frame.marker)).ok_or("a marker is out of place")?;
        self.open[frame.region] = false;
        Ok(frame)
    }

    fn begin(&mut self, marker: Op, frame: Frame) {
        let region = self.new_region();
        self.frames.push(Frame { marker, region, skipped: None, ..frame });
    }

    fn usable(&self, operand: Operand, also: Option<usize>) -> Check {
        let (OperandKind::Value(value) | OperandKind::Inline(value)) = operand.kind() else { return Ok(()) };
        let instruction = &self.module[value];
        ensure(instruction.ty != Type::ERROR, "an operand has the error type")?;
        match self.places[value.index()] {
            Place::Global => ensure(
                instruction.is_static()
                    || matches!(instruction.op, Op::Variable | Op::Function | Op::String | Op::Undef),
                "an operand stands in no body",
            ),
            Place::Ahead => Err("an operand is used before it is defined"),
            Place::Region(region) => ensure(self.open[region] || also == Some(region), "an operand is out of scope"),
        }
    }

    fn instruction(&mut self, value: Value) -> Check {
        let (op, operands) = (self.module[value].op, self.module.operands(value));
        ensure(!self.module[value].is_static(), "a constant stands in a body")?;
        if op == Op::Phi && self.joins {
            let is_defined =
                |operand: &Operand| operand.as_value().is_some_and(|value| self.places[value.index()] != Place::Ahead);
            let is_header = self.frames.last().is_some_and(|frame| frame.marker == Op::Loop) && operands.len() == 2;
            ensure(
                operands[..if is_header { 1 } else { operands.len() }].iter().all(is_defined),
                "an operand is used before it is defined",
            )?;
        } else if op == Op::Phi {
            ensure(operands.len() == 2, "the phi of an `If` does not have two operands")?;
            let frame = self.merged.ok_or("a phi does not follow an `EndIf`")?;
            let arms = [frame.then_region.or(Some(frame.region)), frame.then_region.map(|_| frame.region)];
            operands.iter().zip(arms).try_for_each(|(&operand, arm)| self.usable(operand, arm))?;
        } else if op != Op::Locate {
            self.merged = None;
            self.joins = matches!(op, Op::Loop | Op::Continuing | Op::EndLoop | Op::Case | Op::EndSwitch);
            // A switch names its cases before they come.
            let used = if op == Op::BeginSwitch { &operands[..operands.len().min(2)] } else { operands };
            used.iter().try_for_each(|&operand| self.usable(operand, None))?;
        }
        self.structure(value)?;
        // A variable is there from the start of its function, wherever it stands.
        let frame = if op == Op::Variable { self.frames[0] } else { *self.top() };
        self.places[value.index()] = Place::Region(frame.skipped.unwrap_or(frame.region));
        Ok(())
    }

    fn structure(&mut self, value: Value) -> Check {
        let (op, outer) = (self.module[value].op, *self.top());
        let inner = Frame { opener: value, then_region: None, cases: 0, ..outer };
        let is_allowed_before_cases = matches!(op, Op::Case | Op::EndSwitch | Op::Locate | Op::Variable);
        ensure(outer.marker != Op::BeginSwitch || is_allowed_before_cases, "code precedes the first case")?;
        match op {
            Op::If => self.begin(op, inner),
            Op::Else => {
                let frame = self.close(&[Op::If])?;
                self.begin(op, Frame { then_region: Some(frame.region), ..frame });
            }
            Op::EndIf => self.merged = Some(self.close(&[Op::If, Op::Else])?),
            Op::Loop => self.begin(op, Frame { may_break: true, continues: Some(self.frames.len()), ..inner }),
            Op::While => ensure(outer.marker == Op::Loop, "a `While` does not stand directly in a loop's body")?,
            Op::Continuing => {
                ensure(outer.marker == Op::Loop, "a marker is out of place")?;
                if let Some(skipped) = outer.skipped {
                    self.open[skipped] = false;
                }
                *self.top() = Frame { marker: op, may_break: false, continues: None, skipped: None, ..outer };
            }
            Op::EndLoop => _ = self.close(&[Op::Continuing])?,
            Op::BeginSwitch => self.begin(op, Frame { may_break: true, ..inner }),
            Op::Case | Op::EndSwitch => {
                let frame = self.close(&[Op::BeginSwitch, Op::Case])?;
                let named = self.module.operands(frame.opener).get(2 + frame.cases).copied();
                ensure(named == (op == Op::Case).then(|| value.into()), "a switch does not name its cases in order")?;
                if op == Op::Case {
                    self.begin(op, Frame { cases: frame.cases + 1, ..frame });
                }
            }
            Op::Break => ensure(outer.may_break, "there is nothing to break out of")?,
            Op::Continue => {
                let target = outer.continues.ok_or("there is no loop to continue")?;
                if self.frames[target].skipped.is_none() {
                    self.frames[target].skipped = Some(self.new_region());
                }
            }
            _ => {}
        }
        Ok(())
    }
}
