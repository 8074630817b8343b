//! The forward sweep: chooses the form of each value, and folds `if` and `loop` into what HLSL writes more briefly.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Flags, Module, Operand, Type, Value};

use super::plan::{Frame, Header};
use super::uses::{call_writes, is_transparent};
use super::{Form, LoopForm, Plan, Reach, implied_value, is_aggregate, phis_after};
use crate::table::{self, Effect};

/// How deeply an expression nests before a part of it gets a name. It bounds the printer's recursion, and DXC's.
const MAX_DEPTH: u8 = 40;
/// How many selectors a name may have and still be repeated in place of a temporary.
const MAX_CHEAP_DEPTH: u8 = 4;

struct Sweep<'a> {
    module: &'a Module,
    reach: &'a Reach,
    body: &'a [Value],
    frame: Frame,
    /// How many statements there are so far, and how many of them a `for` header cannot hold.
    statements: u32,
    bulky: u32,
    /// The position of the latest statement, if it declares a variable.
    declaration: Option<u32>,
}

impl Plan {
    pub(super) fn choose_forms(&mut self, module: &Module, reach: &Reach, body: &[Value]) {
        let frame = Frame::default();
        let s = &mut Sweep { module, reach, body, frame, statements: 0, bulky: 0, declaration: None };
        for (position, &value) in (0..).zip(body) {
            let op = module[value].op;
            let form = match op {
                Op::FunctionParameter => Form::Named,
                Op::Variable => self.variable_form(s, value),
                _ if self[value].form == Form::Silent => continue,
                Op::Store => self.store_form(s, value),
                _ if table::effect(op) == Effect::Control => self.marker_form(s, value, position),
                _ => self.value_form(s, value, position),
            };
            self[value].form = form;
            if form == Form::Hoisted {
                self.hoisted.push(value);
            }
            let is_written =
                matches!(form, Form::Declared | Form::Statement) || (form == Form::Hoisted && op != Op::Variable);
            if is_written && !matches!(op, Op::Else | Op::Continuing) {
                s.statements += 1;
                s.bulky += u32::from(form != Form::Statement || !matches!(op, Op::Store | Op::FunctionCall));
                s.declaration = (op == Op::Store && form == Form::Declared).then_some(position);
            }
        }
    }

    /// Whether a loop's step uses the value and is written before the body that makes it.
    fn is_hidden(&self, s: &Sweep, value: Value) -> bool {
        self[value].crosses && self[s.body[s.frame.opener as usize]].flag
    }

    fn variable_form(&self, s: &Sweep, variable: Value) -> Form {
        if self.is_hidden(s, variable) { Form::Hoisted } else { self[variable].form }
    }

    fn store_form(&self, s: &Sweep, store: Value) -> Form {
        let operands = s.module.operands(store);
        let (variable, stored) = (operands[0].value(), operands[1].value());
        if self[store].form != Form::Declared || self[variable].form == Form::Hoisted {
            return Form::Statement;
        }
        let is_copy = s.module[stored].op == Op::FunctionParameter && self[stored].uses == 1;
        if is_copy && self.frames.is_empty() { Form::Parameter } else { Form::Declared }
    }

    fn value_form(&mut self, s: &Sweep, value: Value, position: u32) -> Form {
        let (module, instruction) = (s.module, &s.module[value]);
        let (op, operands, effect) = (instruction.op, module.operands(value), table::effect(instruction.op));
        if self[value].uses == 0 {
            return Form::Statement;
        }
        let named = if self.is_hidden(s, value) { Form::Hoisted } else { Form::Declared };
        let own_expiry = self[value].expiry;
        match op {
            Op::Phi if !self[value].flag => return named,
            Op::Phi => {
                let opener = s.body[self[value].link as usize];
                let parts = [module.operands(opener)[0], operands[0], operands[1]];
                self[value].expiry = u32::MAX;
                self.inherit(value, &parts[..if implied_value(module, opener, value).is_some() { 2 } else { 3 }]);
                // Pinned parts may move with the whole selection, as far as a call could.
                self[value].expiry = if self[value].is_pinned { own_expiry } else { self[value].expiry };
                self[value].expiry = self[value].expiry.min(self.next_repeat(s, value, position));
            }
            _ => self.inherit(value, operands),
        }
        let fact = &mut self[value];
        fact.is_pinned |= effect == Effect::Pinned || op == Op::FunctionCall;
        fact.reads_buffer |= matches!(
            instruction.class(),
            Some(StorageClass::StorageBuffer | StorageClass::Uniform | StorageClass::PushConstant)
        );
        if op == Op::FunctionCall && call_writes(module, s.reach, value) {
            // Its arguments are read before its own writes, and no other write comes before it expires.
            fact.expiry = own_expiry;
        }
        fact.is_cheap &= fact.depth <= MAX_CHEAP_DEPTH
            && match op {
                Op::AccessChain | Op::CompositeExtract | Op::CopyObject => true,
                Op::VectorShuffle => operands[0] == operands[1],
                Op::Load => matches!(
                    module[operands[0].value()].class(),
                    Some(StorageClass::Function | StorageClass::Private | StorageClass::Input | StorageClass::Output)
                ),
                _ => false,
            };
        if is_transparent(module, value) && effect == Effect::None {
            return Form::Inline;
        }
        let fact = *fact;
        let user = s.body[fact.last as usize];
        let is_precise =
            |value: Value| module[value].flags.contains(Flags::PRECISE) && table::contracts(module[value].op);
        let needs_name = match op {
            Op::CompositeInsert | Op::VectorInsertDynamic => true,
            Op::Select => !instruction.ty.is_numeric(),
            // As a condition, DXC 1.8 folds `f() && false` for SPIR-V and loses the call.
            Op::Phi | Op::LogicalAnd | Op::LogicalOr
                if instruction.ty == Type::BOOL
                    && module[operands[usize::from(op != Op::Phi)].value()].is_constant() =>
            {
                true
            }
            // DXC 1.8 can give a swizzle of a swizzle the wrong type in SPIR-V.
            Op::VectorShuffle if matches!(module[user].op, Op::VectorShuffle | Op::CompositeExtract) => true,
            _ if is_aggregate(module, value) => !is_aggregate(module, user) && !self.initializes(s, user, value),
            // DXC 1.8 gives braces the layout of a buffer that is read within them, and then makes invalid SPIR-V.
            _ if fact.reads_buffer && is_aggregate(module, user) => true,
            _ => effect == Effect::Writes || (is_precise(value) && !is_precise(user)),
        };
        let can_move = (fact.uses == 1 || fact.is_cheap) && fact.last <= fact.expiry && fact.depth < MAX_DEPTH;
        if can_move && !needs_name && !s.reach.is_named(value) { Form::Inline } else { named }
    }

    /// Whether `user` declares a variable with this value. The variable itself may still be ahead.
    fn initializes(&self, s: &Sweep, user: Value, value: Value) -> bool {
        let (Op::Store, &[variable, stored, ..]) = (s.module[user].op, s.module.operands(user)) else { return false };
        stored == value.into() && self.store_form(s, user) == Form::Declared && !self.is_hidden(s, variable.value())
    }

    /// No value moves into a loop or its step. The backward sweep left that position with the `EndIf` of a `Phi`.
    fn next_repeat(&self, s: &Sweep, phi: Value, position: u32) -> u32 {
        let before = s.body[self[phi].link as usize..position as usize].iter().rev();
        before.copied().find(|&value| s.module[value].op == Op::EndIf).map_or(position, |end| self[end].expiry)
    }

    /// What is written inline in a value's text passes its limits on.
    fn inherit(&mut self, value: Value, operands: &[Operand]) {
        let mut fact = self[value];
        fact.is_cheap = true;
        for part in operands.iter().filter_map(|operand| operand.as_value()).map(|operand| &self[operand]) {
            if part.form == Form::Inline {
                fact.expiry = fact.expiry.min(part.expiry);
                fact.depth = fact.depth.max(part.depth);
                fact.is_cheap &= part.is_cheap;
                fact.is_pinned |= part.is_pinned;
                fact.reads_buffer |= part.reads_buffer;
            }
        }
        fact.depth = fact.depth.saturating_add(1);
        self[value] = fact;
    }

    fn marker_form(&mut self, s: &mut Sweep, marker: Value, position: u32) -> Form {
        let (statements, bulky) = (s.statements, s.bulky);
        match s.module[marker].op {
            Op::If | Op::Loop | Op::BeginSwitch => {
                self.frames.push(s.frame);
                s.frame = Frame { opener: position, statements, bulky, declaration: s.declaration, ..Frame::default() };
            }
            Op::While if statements == s.frame.statements + 1 => s.frame.condition = Some(position),
            Op::Continuing => (s.frame.statements, s.frame.bulky) = (statements, bulky),
            op @ (Op::EndIf | Op::EndLoop | Op::EndSwitch) => {
                let frame = std::mem::replace(&mut s.frame, self.frames.pop().unwrap_or_default());
                match op {
                    Op::EndIf if self.fold_selection(s, &frame, position) => return Form::Silent,
                    Op::EndLoop => self.shape_loop(s, &frame, position),
                    _ => {}
                }
            }
            _ => {}
        }
        Form::Statement
    }

    /// An `If` whose arms only compute one value is an operator.
    fn fold_selection(&mut self, s: &mut Sweep, frame: &Frame, end: u32) -> bool {
        let mut phis = phis_after(s.module, s.body, end as usize).filter(|&phi| self[phi].uses > 0);
        let (Some(phi), None) = (phis.next(), phis.next()) else { return false };
        if s.statements != frame.statements + 1 || !s.module[phi].ty.is_numeric() {
            return false;
        }
        let opener = s.body[frame.opener as usize];
        let middle = s.body[self[opener].link as usize];
        (self[phi].flag, self[opener].form, self[middle].form) = (true, Form::Silent, Form::Silent);
        (s.statements, s.bulky, s.declaration) = (frame.statements, frame.bulky, frame.declaration);
        true
    }

    fn shape_loop(&mut self, s: &Sweep, frame: &Frame, end: u32) {
        let opener = s.body[frame.opener as usize];
        let (has_step, has_test) =
            (s.statements != frame.statements, !s.module.operands(s.body[end as usize]).is_empty());
        let form = match self[opener] {
            fact if !fact.crosses && !has_test && s.bulky == frame.bulky => LoopForm::For,
            fact if !fact.crosses && !has_step => LoopForm::DoWhile,
            fact if !fact.flag => LoopForm::Open,
            _ => LoopForm::Gated,
        };
        let condition = frame.condition.filter(|_| matches!(form, LoopForm::For | LoopForm::Open));
        let declaration = frame.declaration.filter(|&store| {
            let variable = s.module.operands(s.body[store as usize])[0].value();
            let ty: Type = s.module[variable].ty;
            form == LoopForm::For && has_step && ty.is_numeric() && self[variable].last <= end
        });
        for taken in [declaration, condition].into_iter().flatten() {
            self[s.body[taken as usize]].form = Form::Silent;
        }
        self[opener].loop_form = form;
        self.headers.push(Header { end, declaration, condition });
    }
}
