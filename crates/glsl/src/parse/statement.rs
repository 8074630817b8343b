//! Statements (GLSL 4.60 §6).

use halfshade_ir::spv::Op;
use halfshade_ir::{Flags, Map, Operand, Type, Value};

use super::attribute::{Attributes, Subject};
use super::scope::Names;
use super::{Binding, Marks, Parse, Parser, TokenId};
use crate::expression::NodeId;
use crate::table::keyword::Keyword;
use crate::token::Kind;

struct Switch {
    selector: Type,
    /// How many scopes are open directly inside it.
    depth: usize,
    /// Where its `Case` markers start in [`Flow::cases`].
    first_case: usize,
    has_default: bool,
    marker: Value,
}

/// Where in a function's control flow the parser is.
#[derive(Default)]
pub struct Flow {
    loops: u32,
    switches: Vec<Switch>,
    cases: Vec<Operand>,
    /// The labels of all switches, by their markers.
    pub(super) labels: Map<(Value, Value), ()>,
    /// How many of the IR's `If`s the open `if` statements stand for.
    chain_depth: u32,
    /// How many selections and loops are open.
    pub branches: u32,
    /// Whether the function has had a `return` so far.
    pub has_returned: bool,
    /// The attributes of the statement whose keyword was just read.
    attributes: Attributes,
}

impl Flow {
    pub fn is_directly_in_switch(&self, names: &Names) -> bool {
        self.switches.last().is_some_and(|switch| switch.depth == names.depth())
    }
}

impl Parser {
    /// `{ statements }`, in the current scope.
    pub(super) fn statement_list(&mut self) -> Parse<()> {
        self.expect(Kind::LeftBrace)?;
        while !matches!(self.peek(), Kind::RightBrace | Kind::End) && !self.has_given_up() {
            let start = self.position;
            if self.statement().is_err() {
                self.recover(start);
            }
            self.has_room();
        }
        self.expect(Kind::RightBrace).map(drop)
    }

    fn statement(&mut self) -> Parse<()> {
        self.apply_directives();
        self.locate(self.position);
        let mark = self.node_mark();
        let outcome = match self.peek() {
            Kind::LeftBrace => self.nested(|parser| parser.scoped(Parser::statement_list)),
            Kind::LeftBracket => self.attributed_statement(),
            _ => match self.peek_keyword() {
                Some(Keyword::Statement(parse)) => self.keyword_statement(parse, Attributes::default()),
                Some(Keyword::While) => self.keyword_statement(while_statement, Attributes::default()),
                Some(Keyword::Effect(op)) => self.effect_statement(op),
                _ => self.simple_statement(),
            },
        };
        self.forget_nodes(mark);
        outcome
    }

    fn attributed_statement(&mut self) -> Parse<()> {
        let attributes = self.attributes()?;
        let parse = match self.peek_keyword() {
            Some(Keyword::Statement(parse)) => parse,
            Some(Keyword::While) => while_statement,
            _ => {
                self.refuse_attributes(attributes);
                return self.simple_statement();
            }
        };
        let subject = match self.text(self.position) {
            "for" | "while" | "do" => Subject::Loop,
            "if" | "switch" => Subject::Selection,
            _ => Subject::Other,
        };
        self.check_attributes(&attributes, subject);
        self.keyword_statement(parse, attributes)
    }

    fn keyword_statement(&mut self, parse: fn(&mut Parser) -> Parse<()>, attributes: Attributes) -> Parse<()> {
        self.advance();
        self.flow.attributes = attributes;
        self.nested(parse)
    }

    fn effect_statement(&mut self, op: Op) -> Parse<()> {
        if let super::Word::Keyword(row) = self.word(self.position) {
            self.require_name(row.gate, self.position);
        }
        self.advance();
        // SPIR-V 1.6 has two successors to `OpKill`. This one keeps the derivatives of the neighbours defined.
        self.ir.effect(if op == Op::Kill && self.discard_demotes { Op::DemoteToHelperInvocation } else { op }, &[]);
        self.expect(Kind::Semicolon).map(drop)
    }

    /// A declaration, an expression or nothing, with its `;`.
    #[inline]
    fn simple_statement(&mut self) -> Parse<()> {
        if self.at_declaration() {
            self.layout_items.clear();
            return self.declaration(Attributes::default());
        }
        if self.peek() != Kind::Semicolon {
            let node = self.expression()?;
            self.evaluate(node);
        }
        self.expect(Kind::Semicolon).map(drop)
    }

    /// The statement that a selection governs.
    fn branch(&mut self) -> Parse<()> {
        self.flow.branches += 1;
        let outcome =
            self.scoped(
                |parser| if parser.peek() == Kind::LeftBrace { parser.statement_list() } else { parser.statement() },
            );
        self.flow.branches -= 1;
        outcome
    }

    /// A loop's body. Its braces open no scope beside the loop's own.
    fn loop_body(&mut self) -> Parse<()> {
        self.flow.loops += 1;
        self.flow.branches += 1;
        let outcome = if self.peek() == Kind::LeftBrace { self.statement_list() } else { self.statement() };
        self.flow.loops -= 1;
        self.flow.branches -= 1;
        outcome
    }

    fn condition_value(&mut self, node: NodeId) -> Operand {
        let node = self.boolean(node);
        self.value(node).into()
    }

    fn parenthesized_condition(&mut self) -> Parse<Operand> {
        let paren = self.expect(Kind::LeftParen)?;
        self.locate(paren);
        let node = self.expression()?;
        self.expect(Kind::RightParen)?;
        Ok(self.condition_value(node))
    }

    /// The condition of `while` or `for`, which may declare a variable.
    fn loop_condition(&mut self) -> Parse<()> {
        self.locate(self.position);
        let node = if self.at_declaration() {
            let qualifiers = self.qualifiers()?;
            let ty = self.type_specifier()?;
            let name = self.identifier()?;
            if self.peek() != Kind::Equal {
                return Err(self.expected("`=`"));
            }
            self.variable_declaration(&qualifiers, ty, name)?;
            if let Binding::Variable(id) = self.binding(name) {
                self.variable_node(id, name)
            } else {
                self.poison(name)
            }
        } else {
            self.expression()?
        };
        let condition = self.condition_value(node);
        self.ir.effect(Op::While, &[condition]);
        Ok(())
    }

    fn begin_loop(&mut self, attributes: &Attributes) {
        let start = self.operand_stack.len();
        self.push_loop_control(attributes);
        self.emit_from_stack(Op::Loop, Type::VOID, start);
    }

    fn keyword_token(&self) -> TokenId {
        self.position - 1
    }
}

/// Past this depth, a chain of `else if` goes on as a sequence of `if`s on a flag: the targets limit nesting.
const MAX_CHAIN_DEPTH: u32 = 48;

pub fn if_statement(parser: &mut Parser) -> Parse<()> {
    let depth = parser.flow.chain_depth;
    let outcome = parser.if_chain();
    parser.close_ifs(depth);
    outcome
}

impl Parser {
    fn open_if(&mut self, condition: Operand, control: u32) {
        self.ir.effect(Op::If, &[condition, Operand::literal(control)]);
        self.flow.chain_depth += 1;
    }

    fn close_ifs(&mut self, depth: u32) {
        while self.flow.chain_depth > depth {
            self.ir.effect(Op::EndIf, &[]);
            self.flow.chain_depth -= 1;
        }
    }

    fn set_flag(&mut self, flag: Value, state: bool) {
        let state = self.ir.bool(state);
        self.ir.effect(Op::Store, &[flag.into(), state.into()]);
    }

    /// A chain of `else if` is read in a loop, since generated shaders have long ones. It leaves its `If`s open.
    fn if_chain(&mut self) -> Parse<()> {
        let (mut control, outside) = (self.flow.attributes.selection, self.flow.chain_depth);
        // The variable that tells that no branch has been taken, and the depth of the sequence that tests it.
        let mut sequence = None;
        loop {
            let mark = self.node_mark();
            let condition = self.parenthesized_condition()?;
            self.forget_nodes(mark);
            self.open_if(condition, std::mem::take(&mut control));
            if let Some((undecided, _)) = sequence {
                self.set_flag(undecided, false);
            }
            self.branch()?;
            let Some(Keyword::Else) = self.peek_keyword() else { return Ok(()) };
            self.advance();
            if let Some((undecided, depth)) = sequence {
                self.close_ifs(depth);
                let condition = self.ir.emit(Op::Load, Type::BOOL, &[undecided.into()]);
                self.open_if(condition.into(), 0);
            } else {
                self.ir.effect(Op::Else, &[]);
            }
            if self.peek() != Kind::Identifier || self.text(self.position) != "if" {
                return self.branch();
            }
            self.advance();
            let depth = self.flow.chain_depth;
            if depth >= MAX_CHAIN_DEPTH && depth - outside >= 2 && sequence.is_none() {
                let undecided = self.ir.local_variable(Type::BOOL);
                self.ir.set_name(undecided, "undecided");
                self.set_flag(undecided, true);
                sequence = Some((undecided, depth));
            }
        }
    }

    /// SPIR-V lets no invocation end in the code that leads to a loop's next round, which begins at `start`.
    fn check_continuing(&mut self, start: usize, token: TokenId) {
        let goes_on = !self.ir.code[start..].iter().any(|&value| self.ir[value].op.is_jump());
        self.ensure(goes_on, token, "this part of a loop cannot end the invocation: move the call into the body");
    }
}

fn while_statement(parser: &mut Parser) -> Parse<()> {
    let (attributes, keyword) = (parser.flow.attributes, parser.keyword_token());
    parser.begin_loop(&attributes);
    parser.scoped(|parser| {
        parser.expect(Kind::LeftParen)?;
        parser.loop_condition()?;
        parser.expect(Kind::RightParen)?;
        parser.loop_body()
    })?;
    parser.ir.effect(Op::Continuing, &[]);
    parser.locate(keyword);
    parser.ir.effect(Op::EndLoop, &[]);
    Ok(())
}

pub fn do_statement(parser: &mut Parser) -> Parse<()> {
    let attributes = parser.flow.attributes;
    parser.begin_loop(&attributes);
    parser.scoped(Parser::loop_body)?;
    let Some(Keyword::While) = parser.peek_keyword() else { return Err(parser.expected("`while`")) };
    parser.advance();
    parser.ir.effect(Op::Continuing, &[]);
    let (start, token) = (parser.ir.code.len(), parser.position);
    let condition = parser.parenthesized_condition()?;
    parser.check_continuing(start, token);
    parser.ir.effect(Op::EndLoop, &[condition]);
    parser.expect(Kind::Semicolon).map(drop)
}

pub fn for_statement(parser: &mut Parser) -> Parse<()> {
    let attributes = parser.flow.attributes;
    parser.scoped(|parser| {
        parser.expect(Kind::LeftParen)?;
        parser.simple_statement()?;
        parser.begin_loop(&attributes);
        if parser.peek() != Kind::Semicolon {
            parser.loop_condition()?;
        }
        parser.expect(Kind::Semicolon)?;
        // The step is typed here and emitted after the body.
        let step_token = parser.position;
        let step = if parser.peek() == Kind::RightParen { None } else { Some(parser.expression()?) };
        parser.expect(Kind::RightParen)?;
        parser.loop_body()?;
        parser.ir.effect(Op::Continuing, &[]);
        parser.locate(step_token);
        if let Some(step) = step {
            let start = parser.ir.code.len();
            parser.evaluate(step);
            parser.check_continuing(start, step_token);
        }
        parser.ir.effect(Op::EndLoop, &[]);
        Ok(())
    })
}

pub fn switch_statement(parser: &mut Parser) -> Parse<()> {
    let control = Operand::literal(parser.flow.attributes.selection);
    parser.expect(Kind::LeftParen)?;
    let node = parser.expression()?;
    let paren = parser.expect(Kind::RightParen)?;
    let mut selector = parser.node(node).ty;
    if selector != Type::ERROR
        && !parser.ensure(parser.is_integer_scalar(selector), paren, "`switch` needs a scalar integer")
    {
        selector = Type::ERROR;
    }
    parser.require_arithmetic(selector, paren, "`switch` on a");
    let value = parser.value(node);
    let marker = parser.ir.effect(Op::BeginSwitch, &[]);
    let is_label = |parser: &Parser, at: TokenId| {
        parser.token(at).kind == Kind::Identifier && matches!(parser.text(at), "case" | "default")
    };
    if parser.peek() == Kind::LeftBrace
        && parser.peek_at(1) != Kind::RightBrace
        && !is_label(parser, parser.position + 1)
    {
        parser.error(parser.position + 1, "a `switch` cannot have statements before its first `case`");
    }
    let first_case = parser.flow.cases.len();
    parser.flow.cases.extend([value.into(), control]);
    parser.flow.switches.push(Switch {
        selector,
        depth: parser.names.depth() + 1,
        first_case,
        has_default: false,
        marker,
    });
    parser.flow.branches += 1;
    let outcome = parser.scoped(Parser::statement_list);
    parser.flow.branches -= 1;
    parser.flow.switches.pop();
    parser.ir.set_operands(marker, &parser.flow.cases[first_case..]);
    parser.flow.cases.truncate(first_case);

    parser.ir.effect(Op::EndSwitch, &[]);
    outcome
}

/// SPIR-V's limit on the labels of a switch.
const MAX_CASES: usize = 16383;

fn add_label(parser: &mut Parser, token: TokenId, node: Option<NodeId>) -> Parse<()> {
    parser.expect(Kind::Colon)?;
    let is_direct = parser.flow.is_directly_in_switch(&parser.names);
    let Some(switch) = parser.flow.switches.last_mut().filter(|_| is_direct) else {
        parser.error_about(token, "belongs directly inside a `switch`");
        return Ok(());
    };
    // The selector and the control come before the labels.
    let (selector, marker, count) = (switch.selector, switch.marker, parser.flow.cases.len() - switch.first_case - 2);
    let (label, is_repeated) = match node {
        None => (Operand::literal(0), std::mem::replace(&mut switch.has_default, true)),
        Some(node) => {
            let (Some(number), Some(scalar)) = (parser.constant_integer(node, "a `case` label"), selector.scalar())
            else {
                return Ok(());
            };
            let constant = parser.ir.constant(scalar, number as u64);
            (constant.into(), parser.flow.labels.insert((marker, constant), ()).is_some())
        }
    };
    if count >= MAX_CASES {
        parser.error(token, format!("this `switch` has more than the limit of {MAX_CASES} labels"));
    } else if parser.ensure(!is_repeated, token, "this label is already in the `switch`") {
        let case = parser.ir.effect(Op::Case, &[label]);
        parser.flow.cases.push(case.into());
    }
    Ok(())
}

pub fn case_label(parser: &mut Parser) -> Parse<()> {
    let token = parser.keyword_token();
    let node = parser.expression()?;
    add_label(parser, token, Some(node))
}

pub fn default_label(parser: &mut Parser) -> Parse<()> {
    add_label(parser, parser.keyword_token(), None)
}

pub fn break_statement(parser: &mut Parser) -> Parse<()> {
    let is_inside = parser.flow.loops > 0 || !parser.flow.switches.is_empty();
    parser.ensure(is_inside, parser.keyword_token(), "`break` belongs inside a loop or a `switch`");
    parser.ir.effect(Op::Break, &[]);
    parser.expect(Kind::Semicolon).map(drop)
}

pub fn continue_statement(parser: &mut Parser) -> Parse<()> {
    parser.ensure(parser.flow.loops > 0, parser.keyword_token(), "`continue` belongs inside a loop");
    parser.ir.effect(Op::Continue, &[]);
    parser.expect(Kind::Semicolon).map(drop)
}

pub fn return_statement(parser: &mut Parser) -> Parse<()> {
    let token = parser.keyword_token();
    let Some(&function) = parser.functions.current.map(|id| parser.functions.get(id)) else { return Ok(()) };
    parser.flow.has_returned = true;
    if parser.eat(Kind::Semicolon) {
        parser.ensure(matches!(function.result, Type::VOID | Type::ERROR), token, "this function must return a value");
        parser.ir.effect(Op::Return, &[]);
        return Ok(());
    }
    let node = parser.expression()?;
    if parser.ensure(function.result != Type::VOID, token, "a `void` function cannot return a value") {
        let node = parser.coerce(node, function.result, token, "return");
        parser.propagate_precision(node, function.precision);
        let value = parser.value(node);
        let instruction = parser.ir.effect(Op::ReturnValue, &[value.into()]);
        parser.ir[instruction].flags.set(Flags::PRECISE, function.marks.contains(Marks::PRECISE));
    }
    parser.expect(Kind::Semicolon).map(drop)
}
