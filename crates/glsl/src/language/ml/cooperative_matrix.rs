//! GL_KHR_cooperative_matrix.

use halfshade_ir::{CooperativeMatrix, Type, TypeKind, Value};

use crate::extension::Ext::KHR_cooperative_matrix;
use crate::parse::{Parse, Parser, TokenId};
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::keyword::{Keyword, keyword};
use crate::table::variable::constant;
use crate::token::Kind;

const GATE: &Gate = &Gate::extension(&[KHR_cooperative_matrix]);

pub const TABLE: Table = Table {
    keywords: &[keyword("coopmat", Keyword::Type(matrix_type), GATE)],
    variables: &[
        constant("gl_MatrixUseA", Type::I32, 0, GATE),
        constant("gl_MatrixUseB", Type::I32, 1, GATE),
        constant("gl_MatrixUseAccumulator", Type::I32, 2, GATE),
    ],
    ..Table::EMPTY
};

/// `<component, scope, rows, columns, use>`.
fn matrix_type(parser: &mut Parser) -> Parse<Type> {
    parser.expect(Kind::Less)?;
    let (token, component) = (parser.position, parser.type_specifier()?);
    let mut next = |what| {
        parser.expect(Kind::Comma)?;
        let node = parser.type_argument()?;
        let value = parser.static_integer(node, what).unwrap_or_else(|| parser.ir.u32(1));
        Ok(if parser.ir[value].is_constant() { parser.ir.convert(value, halfshade_ir::Scalar::U32) } else { value })
    };
    let (scope, rows, columns, usage) =
        (next("a scope")?, next("a number of rows")?, next("a number of columns")?, next("a use")?);
    parser.expect(Kind::Greater)?;
    let Some(component) = component.scalar().filter(|_| component.is_scalar() && component != Type::BOOL) else {
        parser.error(token, "a cooperative matrix holds scalar numbers");
        return Ok(Type::ERROR);
    };
    parser.wants_memory_model = true;
    parser.ir.storage_buffer_class = true;
    Ok(parser.ir.types.intern(TypeKind::CooperativeMatrix(CooperativeMatrix {
        component,
        scope,
        rows,
        columns,
        usage: Some(usage),
    })))
}

/// Whether a `ty` can be made of one `source`. If not, why, unless that is reported.
pub fn check_constructor(parser: &mut Parser, ty: Type, source: Type, _: TokenId) -> Result<(), Option<String>> {
    if source.is_scalar() || parser.same_shape(source, ty) {
        Ok(())
    } else {
        Err(Some("is made of a scalar, or of a matrix of its shape".to_owned()))
    }
}

pub fn construct(parser: &mut Parser, ty: Type, source: Value) -> Value {
    let converted = parser.ir.types.component(ty).map_or(source, |component| parser.ir.convert(source, component));
    if parser.ir[converted].ty.is_scalar() { parser.ir.splat(ty, converted) } else { converted }
}
