//! `[[attributes]]` on statements and functions (GL_EXT_control_flow_attributes and its kin).

use halfshade_ir::spv::ExecutionMode;
use halfshade_ir::{Operand, SpirvVersion};

use super::{Parse, Parser, TokenId};
use crate::extension::Ext::*;
use crate::table::gate::Gate;
use crate::table::layout::ModeGroup;
use crate::token::Kind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Meaning {
    /// A bit of SPIR-V's selection, loop or function control.
    Selection(u32),
    Loop(u32),
    Function(u32),
    /// The loop control of GL_QCOM_multiple_wait_queues, whose count is optional.
    WaitQueues,
    /// An execution mode, set on the entry point.
    Mode(ExecutionMode),
}

const CONTROL_FLOW: Gate = Gate::extension(&[EXT_control_flow_attributes]);
const CONTROL_FLOW_2: Gate = Gate::extension(&[EXT_control_flow_attributes2, EXT_control_flow_attributes]);
const FUNCTION_CONTROL: Gate = Gate::extension(&[EXT_function_control_attributes]);
const ITERATION_MULTIPLE: u32 = 6;
const WAIT_QUEUES: u32 = 1 << 28;
/// The loop controls from this bit on take a count.
const FIRST_COUNTED: u32 = 3;
/// The loop controls from this bit on came with SPIR-V 1.4.
const FIRST_OF_1_4: u32 = 4;

const ATTRIBUTES: [(&str, Meaning, &Gate); 18] = [
    ("unroll", Meaning::Loop(0), &CONTROL_FLOW),
    ("dont_unroll", Meaning::Loop(1), &CONTROL_FLOW),
    ("loop", Meaning::Loop(1), &CONTROL_FLOW),
    ("dependency_infinite", Meaning::Loop(2), &CONTROL_FLOW),
    ("dependency_length", Meaning::Loop(3), &CONTROL_FLOW),
    ("min_iterations", Meaning::Loop(4), &CONTROL_FLOW_2),
    ("max_iterations", Meaning::Loop(5), &CONTROL_FLOW_2),
    ("iteration_multiple", Meaning::Loop(ITERATION_MULTIPLE), &CONTROL_FLOW_2),
    ("peel_count", Meaning::Loop(7), &CONTROL_FLOW_2),
    ("partial_count", Meaning::Loop(8), &CONTROL_FLOW_2),
    ("multiple_wait_queuesQCOM", Meaning::WaitQueues, &Gate::extension(&[QCOM_multiple_wait_queues])),
    ("flatten", Meaning::Selection(0), &CONTROL_FLOW),
    ("dont_flatten", Meaning::Selection(1), &CONTROL_FLOW),
    ("branch", Meaning::Selection(1), &CONTROL_FLOW),
    ("inline", Meaning::Function(0), &FUNCTION_CONTROL),
    ("noinline", Meaning::Function(1), &FUNCTION_CONTROL),
    (
        "subgroup_uniform_control_flow",
        Meaning::Mode(ExecutionMode::SubgroupUniformControlFlowKHR),
        &Gate::extension(&[EXT_subgroup_uniform_control_flow]),
    ),
    (
        "maximally_reconverges",
        Meaning::Mode(ExecutionMode::MaximallyReconvergesKHR),
        &Gate::extension(&[EXT_maximal_reconvergence]),
    ),
];

/// The attributes in front of a statement, or around a function's header.
#[derive(Clone, Copy, Default)]
pub struct Attributes {
    first: Option<TokenId>,
    pub selection: u32,
    pub function: u32,
    looping: u32,
    counts: [u32; 6],
    wait_queues: Option<u32>,
}

/// What attributes stand on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Selection,
    Loop,
    Function,
    Other,
}

impl Parser {
    #[inline]
    pub(super) fn attributes(&mut self) -> Parse<Attributes> {
        let mut attributes = Attributes::default();
        self.more_attributes(&mut attributes)?;
        Ok(attributes)
    }

    #[inline]
    pub(super) fn more_attributes(&mut self, attributes: &mut Attributes) -> Parse<()> {
        while self.peek() == Kind::LeftBracket && self.peek_at(1) == Kind::LeftBracket {
            attributes.first.get_or_insert(self.position);
            self.position += 2;
            self.attribute(attributes)?;
            while self.eat(Kind::Comma) {
                self.attribute(attributes)?;
            }
            self.expect(Kind::RightBracket)?;
            self.expect(Kind::RightBracket)?;
        }
        Ok(())
    }

    fn attribute(&mut self, attributes: &mut Attributes) -> Parse<()> {
        if self.peek() != Kind::Identifier {
            return Err(self.expected("an attribute"));
        }
        let token = self.advance();
        let mut count = None;
        if self.eat(Kind::LeftParen) {
            let node = self.conditional_expression()?;
            count = Some(self.constant_integer(node, "an attribute's argument").unwrap_or(1));
            self.expect(Kind::RightParen)?;
        }
        let Some(&(_, meaning, gate)) = ATTRIBUTES.iter().find(|row| row.0 == self.text(token)) else {
            self.warning(token, format!("`{}` is not a known attribute, and has no effect", self.text(token)));
            return Ok(());
        };
        self.require_name(gate, token);
        match (meaning, count) {
            (Meaning::Loop(ITERATION_MULTIPLE), Some(0)) => self.error_about(token, "must be at least 1"),
            (Meaning::Loop(bit @ FIRST_COUNTED..), Some(count @ 0..=0x7fff_ffff)) => {
                attributes.looping |= 1 << bit;
                attributes.counts[(bit - FIRST_COUNTED) as usize] = count as u32;
            }
            (Meaning::WaitQueues, None | Some(0..=0x7fff_ffff)) => {
                attributes.wait_queues = Some(count.unwrap_or(0) as u32);
                self.ir.require_extension("SPV_QCOM_multiple_wait_queues");
            }
            (Meaning::Loop(FIRST_COUNTED..) | Meaning::WaitQueues, _) => {
                self.error_about(token, "takes one count, which cannot be negative")
            }
            (_, Some(_)) => {
                self.warning(token, format!("`{}` takes no argument, so it has no effect here", self.text(token)))
            }
            (Meaning::Loop(bit), None) => attributes.looping |= 1 << bit,
            (Meaning::Selection(bit), None) => attributes.selection = 1 << bit,
            (Meaning::Function(bit), None) => {
                self.ensure(
                    attributes.function & !(1 << bit) == 0,
                    token,
                    "`inline` and `noinline` contradict each other",
                );
                attributes.function = 1 << bit;
            }
            (Meaning::Mode(mode), None) => self.modes.set_default(mode, ModeGroup::Alone, None),
        }
        Ok(())
    }

    #[inline]
    pub(super) fn refuse_attributes(&mut self, attributes: Attributes) {
        if let Some(token) = attributes.first {
            self.error(token, "attributes are for `if`, `switch`, loops and functions");
        }
    }

    /// Warns of the attributes that are for something else than what they stand on.
    #[inline]
    pub(super) fn check_attributes(&mut self, attributes: &Attributes, subject: Subject) {
        let Some(token) = attributes.first else { return };
        let kinds = [
            (Subject::Selection, attributes.selection != 0, "`if` and `switch`"),
            (Subject::Loop, attributes.looping != 0 || attributes.wait_queues.is_some(), "loops"),
            (Subject::Function, attributes.function != 0, "functions"),
        ];
        for (kind, is_given, name) in kinds {
            if is_given && kind != subject {
                self.warning(token, format!("an attribute for {name} has no effect here"));
            }
        }
    }

    /// Pushes the operands of a `Loop` on the operand stack. Hints that the target lacks are dropped.
    pub(super) fn push_loop_control(&mut self, attributes: &Attributes) {
        let known = match self.dialect.target.spirv {
            SpirvVersion::V1_0 => 0b11,
            version if version < SpirvVersion::V1_4 => (1 << FIRST_OF_1_4) - 1,
            _ => u32::MAX,
        };
        let mut mask = attributes.looping & known;
        // `dont_unroll` excludes the hints about unrolling.
        if mask & 0b10 != 0 {
            mask &= !0b1_1000_0001;
        }
        self.operand_stack.push(Operand::literal(mask | attributes.wait_queues.map_or(0, |_| WAIT_QUEUES)));
        for (index, &count) in attributes.counts.iter().enumerate() {
            if mask >> (FIRST_COUNTED + index as u32) & 1 != 0 {
                let operand = self.ir.literal(count);
                self.operand_stack.push(operand);
            }
        }
        self.operand_stack.extend(attributes.wait_queues.map(|count| self.ir.literal(count)));
    }
}
