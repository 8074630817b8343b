//! GL_EXT_spirv_intrinsics: SPIR-V's instructions, types, decorations and modes, written in the shader by number.

use halfshade_ir::spv::{Capability, Decoration, ExecutionMode, Op, StorageClass};
use halfshade_ir::{Annotation, List, Operand, Type};

use crate::expression::NodeKind;
use crate::extension::Ext::EXT_spirv_intrinsics;
use crate::parse::{Intrinsic, Marks, Parse, Parser, Qualifiers, Storage};
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, keyword};
use crate::token::Kind;

/// Each `spirv_type` is compared with all before it.
const MAX_TYPES: usize = 1024;
const GATE: &Gate = &Gate::extension(&[EXT_spirv_intrinsics]);

pub const TABLE: Table = Table {
    keywords: &[
        keyword("spirv_instruction", Keyword::Qualifier(instruction), GATE),
        keyword("spirv_storage_class", Keyword::Qualifier(storage_class), GATE),
        keyword("spirv_decorate", Keyword::Qualifier(|parser, qualifiers| decorate(parser, qualifiers, false)), GATE),
        keyword(
            "spirv_decorate_string",
            Keyword::Qualifier(|parser, qualifiers| decorate(parser, qualifiers, false)),
            GATE,
        ),
        keyword("spirv_decorate_id", Keyword::Qualifier(|parser, qualifiers| decorate(parser, qualifiers, true)), GATE),
        keyword("spirv_by_reference", Keyword::Mark(Marks::BY_REFERENCE), GATE),
        keyword("spirv_literal", Keyword::Mark(Marks::LITERAL), GATE),
        keyword("spirv_type", Keyword::Type(spirv_type), GATE),
        keyword("spirv_execution_mode", Keyword::Declaration(|parser| execution_mode(parser, false)), GATE),
        keyword("spirv_execution_mode_id", Keyword::Declaration(|parser| execution_mode(parser, true)), GATE),
    ],
    ..Table::EMPTY
};

/// A number of SPIR-V's, such as an opcode.
fn number(parser: &mut Parser) -> Parse<u16> {
    let (token, node) = (parser.position, parser.conditional_expression()?);
    let number = parser.constant_integer(node, "this SPIR-V number").unwrap_or(0);
    let number = u16::try_from(number).ok().filter(|&number| number < 0xe000);
    parser.ensure(number.is_some(), token, "this SPIR-V number is past the limit of 57343");
    Ok(number.unwrap_or(0))
}

fn is_named(parser: &Parser, name: &str) -> bool {
    parser.peek() == Kind::Identifier && parser.peek_at(1) == Kind::Equal && parser.text(parser.position) == name
}

/// `(`, and any `extensions = [...],` and `capabilities = [...],` after it.
fn open(parser: &mut Parser) -> Parse<()> {
    parser.expect(Kind::LeftParen)?;
    while let Some(is_extensions) =
        [true, false].into_iter().find(|&one| is_named(parser, if one { "extensions" } else { "capabilities" }))
    {
        parser.position += 2;
        parser.expect(Kind::LeftBracket)?;
        loop {
            if is_extensions {
                let token = parser.expect(Kind::String)?;
                let name = parser.text(token).to_owned();
                parser.ir.require_extension(&name);
            } else {
                let capability = Capability(number(parser)?);
                parser.ir.require(capability);
            }
            if !parser.eat(Kind::Comma) {
                break;
            }
        }
        parser.expect(Kind::RightBracket)?;
        parser.expect(Kind::Comma)?;
    }
    Ok(())
}

/// `set = "name", id = N` in either order, with the set left out for a core instruction.
fn set_and_id(parser: &mut Parser) -> Parse<Intrinsic> {
    let (mut set, mut id) = (None, None);
    loop {
        if is_named(parser, "set") && set.is_none() {
            parser.position += 2;
            let token = parser.expect(Kind::String)?;
            set = Some(parser.ir.module.string(parser.pp.interner.text(parser.pp.tokens[token as usize].symbol())));
        } else if is_named(parser, "id") && id.is_none() {
            parser.position += 2;
            id = Some(number(parser)?);
        } else {
            return Err(parser.expected("`id = `"));
        }
        let goes_on = parser.peek() == Kind::Comma && parser.peek_at(2) == Kind::Equal;
        match id {
            Some(id) if !goes_on => return Ok(Intrinsic { set, number: id.into() }),
            _ => _ = parser.expect(Kind::Comma)?,
        }
    }
}

fn instruction(parser: &mut Parser, qualifiers: &mut Qualifiers) -> Parse<()> {
    open(parser)?;
    let (token, intrinsic) = (parser.position, set_and_id(parser)?);
    // These have a structure of their own in the IR, which a call cannot give them.
    let is_structural = intrinsic.set.is_none() && {
        let op = Op(intrinsic.number as u16);
        (Op::Undef.0 + 1..=Op::ArrayLength.0).contains(&op.0) && !matches!(op, Op::Load | Op::Store | Op::CopyMemory)
            || (Op::Phi.0..=Op::ReturnValue.0).contains(&op.0)
    };
    parser.ensure(!is_structural, token, "this instruction shapes the module, so it cannot be a `spirv_instruction`");
    qualifiers.intrinsic = Some(intrinsic);
    parser.expect(Kind::RightParen).map(drop)
}

/// One operand: a string, or a constant by id or as a literal.
fn constant_operand(parser: &mut Parser, by_id: bool) -> Parse<Option<Operand>> {
    let (token, node) = (parser.position, parser.conditional_expression()?);
    let operand = match parser.node(node).kind {
        NodeKind::Poison => return Ok(None),
        NodeKind::Value(value) if by_id && parser.ir[value].is_static() => Some(value.into()),
        NodeKind::Value(value) if matches!(parser.ir[value].op, Op::Constant | Op::String) => {
            Some(Operand::inline(value))
        }
        _ => None,
    };
    parser.ensure(operand.is_some(), token, "this operand must be a constant");
    Ok(operand)
}

/// `, operand` any number of times, and `)`.
fn constant_operands(parser: &mut Parser, by_id: bool) -> Parse<List> {
    let mut operands = Vec::new();
    while parser.eat(Kind::Comma) {
        operands.extend(constant_operand(parser, by_id)?);
    }
    parser.expect(Kind::RightParen)?;
    Ok(parser.ir.add_list(&operands))
}

fn decorate(parser: &mut Parser, qualifiers: &mut Qualifiers, by_id: bool) -> Parse<()> {
    open(parser)?;
    let annotation =
        Annotation { decoration: Decoration(number(parser)?), operands: constant_operands(parser, by_id)? };
    let pool = &mut parser.interface.extra_annotations;
    let start = if qualifiers.annotations.len == 0 { pool.len() } else { qualifiers.annotations.start as usize };
    pool.push(annotation);
    qualifiers.annotations = List::since(start, pool);
    Ok(())
}

fn storage_class(parser: &mut Parser, qualifiers: &mut Qualifiers) -> Parse<()> {
    open(parser)?;
    qualifiers.storage = Storage::Other(StorageClass(number(parser)?));
    parser.expect(Kind::RightParen).map(drop)
}

fn execution_mode(parser: &mut Parser, by_id: bool) -> Parse<()> {
    open(parser)?;
    let mode = (ExecutionMode(number(parser)?), constant_operands(parser, by_id)?);
    parser.modes.extra.push(mode);
    parser.expect(Kind::Semicolon).map(drop)
}

fn spirv_type(parser: &mut Parser) -> Parse<Type> {
    open(parser)?;
    let (token, intrinsic) = (parser.position, set_and_id(parser)?);
    parser.ensure(intrinsic.set.is_none(), token, "a type cannot come from an extended instruction set");
    let mut operands = Vec::new();
    while parser.eat(Kind::Comma) {
        let is_name = parser.peek() == Kind::Identifier;
        if is_name && parser.is_type(parser.position) {
            operands.push(parser.type_specifier()?.into());
            continue;
        }
        let by_id = is_name && parser.text(parser.position) == "spirv_id";
        parser.position += u32::from(by_id);
        operands.extend(constant_operand(parser, by_id)?);
    }
    parser.expect(Kind::RightParen)?;
    let known = parser.ir.types.count();
    let ty = parser.ir.types.opaque(Op(intrinsic.number as u16), &operands);
    parser.spirv_types += parser.ir.types.count() - known;
    if parser.spirv_types > MAX_TYPES {
        return Err(parser.give_up(token, "different types from `spirv_type`", MAX_TYPES));
    }
    parser.within_depth(ty, token)
}
