//! What the operators and built-in functions compute, from the two specifications and apart from the compiler's folder.
//! `None` is a result that is undefined, or that a device may round.

use halfshade_ir::Scalar;

use crate::program::{Expr, Kind, Number, ONE, Type, Value};

/// Which results are defined.
#[derive(Clone, Copy, PartialEq)]
pub enum Rules {
    Glsl,
    Wgsl,
    WgslConstant,
}

pub fn wrap(scalar: Scalar, number: Number) -> Number {
    scalar.to_i128(number as u64 & scalar.mask())
}

/// The greatest magnitude and the finest step of a float. They leave bits to spare, so a driver may regroup a sum.
fn grid(scalar: Scalar) -> (Number, Number) {
    if scalar == Scalar::F16 { (128 * ONE, ONE / 4) } else { (8192 * ONE, 1) }
}

fn fit(scalar: Scalar, number: Number) -> Option<Number> {
    if !scalar.is_float() {
        return Some(wrap(scalar, number));
    }
    let (most, step) = grid(scalar);
    (number.abs() <= most && number % step == 0).then_some(number)
}

fn exact_quotient(a: Number, b: Number) -> Option<Number> {
    (a % b == 0).then(|| a / b)
}

fn convert(from: Scalar, to: Scalar, number: Number) -> Option<Number> {
    match (from.is_float(), to.is_float()) {
        _ if to == Scalar::Bool => Some((number != 0).into()),
        (false, true) => fit(to, number * ONE),
        (true, false) => {
            Some(number / ONE).filter(|&whole| wrap(to, whole) == whole && (to.is_signed() || number >= 0))
        }
        _ => fit(to, number),
    }
}

/// A number as it lies in memory.
pub fn bits(scalar: Scalar, number: Number) -> u64 {
    let real = number as f64 / ONE as f64;
    match scalar {
        Scalar::F16 => half::f16::from_f64(real).to_bits().into(),
        Scalar::F32 => (real as f32).to_bits().into(),
        Scalar::F64 => real.to_bits(),
        _ => number as u64 & scalar.mask(),
    }
}

fn arithmetic(rules: Rules, operator: &str, scalar: Scalar, a: Number, b: Number) -> Option<Number> {
    let width = Number::from(scalar.bits());
    let result = match operator {
        "<" | "lessThan" => return Some((a < b).into()),
        ">" | "greaterThan" => return Some((a > b).into()),
        "<=" | "lessThanEqual" => return Some((a <= b).into()),
        ">=" | "greaterThanEqual" => return Some((a >= b).into()),
        "equal" => return Some((a == b).into()),
        "notEqual" => return Some((a != b).into()),
        "+" => a + b,
        "-" => a - b,
        "&" | "&&" => a & b,
        "|" | "||" => a | b,
        "^" | "^^" => a ^ b,
        "*" if scalar.is_float() => exact_quotient(a * b, ONE)?,
        "*" => a.wrapping_mul(b),
        "/" | "mod" if scalar.is_float() && !b.unsigned_abs().is_power_of_two() => return None,
        "/" if scalar.is_float() => exact_quotient(a * ONE, b)?,
        "mod" => arithmetic(rules, "/", scalar, a, b).map(|_| (a % b + b) % b)?,
        "/" | "%" if b == 0 || wrap(scalar, a / b) != a / b => {
            (rules == Rules::Wgsl).then_some(if operator == "/" { a } else { 0 })?
        }
        "/" => a / b,
        "%" => (rules != Rules::Glsl || (a >= 0 && b > 0)).then_some(a % b)?,
        "<<" | ">>" if rules != Rules::Wgsl && !(0..width).contains(&b) => return None,
        "<<" => Some(a << (b % width)).filter(|&all| rules != Rules::WgslConstant || wrap(scalar, all) == all)?,
        ">>" => a >> (b % width),
        _ => unreachable!("{operator}"),
    };
    fit(scalar, result)
}

/// A field of bits, as an offset and a count. WGSL cuts one that goes past the end.
fn field(rules: Rules, offset: Number, count: Number) -> Option<(Number, Number)> {
    let is_within = offset >= 0 && count >= 0 && offset + count <= 32;
    (is_within || rules == Rules::Wgsl).then(|| (offset.min(32), count.min(32 - offset.min(32))))
}

/// One component of a built-in function that works on each alone.
fn component(rules: Rules, name: &str, scalar: Scalar, result: Scalar, arguments: &[Number]) -> Option<Number> {
    let op = |operator, a, b| arithmetic(rules, operator, scalar, a, b);
    let one = if scalar.is_float() { ONE } else { 1 };
    let number = match (name, arguments) {
        ("abs", &[a]) => a.abs(),
        ("sign", &[a]) => a.signum() * one,
        ("floor", &[a]) => a.div_euclid(ONE) * ONE,
        ("ceil", &[a]) => -(-a).div_euclid(ONE) * ONE,
        ("trunc", &[a]) => a / ONE * ONE,
        ("fract", &[a]) => a.rem_euclid(ONE),
        ("roundEven", &[a]) => (a as f64 / ONE as f64).round_ties_even() as Number * ONE,
        ("bitCount", &[a]) => (a as u32).count_ones().into(),
        ("bitfieldReverse", &[a]) => (a as u32).reverse_bits().into(),
        ("countLeadingZeros", &[a]) => (a as u32).leading_zeros().into(),
        ("countTrailingZeros", &[a]) => (a as u32).trailing_zeros().into(),
        ("findLSB", &[a]) => Some(a).filter(|&a| a != 0).map_or(-1, |a| a.trailing_zeros().into()),
        ("findMSB", &[a]) => a.max(!a).checked_ilog2().map_or(-1, Number::from),
        ("min", &[a, b]) => a.min(b),
        ("max", &[a, b]) => a.max(b),
        ("step", &[edge, a]) => Number::from(a >= edge) * ONE,
        ("matrixCompMult", &[a, b]) => op("*", a, b)?,
        (_, &[a, b]) => return arithmetic(rules, name, scalar, a, b),
        ("clamp", &[a, low, high]) => {
            (low <= high || (rules == Rules::Wgsl && !scalar.is_float())).then_some(a.max(low).min(high))?
        }
        ("select", &[a, b, picks_second]) => [a, b][picks_second as usize],
        ("fma", &[a, b, c]) => op("+", op("*", a, b)?, c)?,
        ("mix", &[a, b, t]) => {
            op("*", op("-", b, a)?, t)?;
            op("+", op("*", a, op("-", ONE, t)?)?, op("*", b, t)?)?
        }
        ("bitfieldExtract", &[a, offset, count]) => match field(rules, offset, count)? {
            (_, 0) => 0,
            (offset, count) => wrap(scalar, a << (32 - offset - count)) >> (32 - count),
        },
        ("bitfieldInsert", &[a, b, offset, count]) => {
            let (offset, count) = field(rules, offset, count)?;
            let mask = ((1 << count) - 1) << offset;
            a & !mask | b << offset & mask
        }
        _ => unreachable!("{name}"),
    };
    fit(result, number)
}

/// The product of two matrices by columns, where the first has `inner` columns.
fn product(rules: Rules, scalar: Scalar, a: &[Number], b: &[Number], inner: usize) -> Option<Value> {
    let rows = a.len() / inner;
    let element = |at: usize| {
        (0..inner).try_fold(0, |sum, k| {
            fit(scalar, sum + arithmetic(rules, "*", scalar, a[k * rows + at % rows], b[at / rows * inner + k])?)
        })
    };
    (0..rows * (b.len() / inner)).map(element).collect()
}

fn each(count: usize, values: &[Value], mut operation: impl FnMut(&[Number]) -> Option<Number>) -> Option<Value> {
    (0..count).map(|at| operation(&values.iter().map(|value| value[at % value.len()]).collect::<Vec<_>>())).collect()
}

pub fn binary(rules: Rules, operator: &str, types: [&Type; 2], values: &[Value]) -> Option<Value> {
    let (a, b) = (&values[0], &values[1]);
    match (operator, types) {
        ("==" | "!=", _) => Some(vec![((a == b) == (operator == "==")).into()]),
        ("*", [&Type::Matrix(scalar, inner, _), _]) if b.len() > 1 => product(rules, scalar, a, b, inner),
        ("*", [_, &Type::Matrix(scalar, _, inner)]) if a.len() > 1 => product(rules, scalar, a, b, inner),
        _ => each(a.len().max(b.len()), values, |it| arithmetic(rules, operator, types[0].scalar()?, it[0], it[1])),
    }
}

fn construct(expr: &Expr, values: &[Value]) -> Option<Value> {
    let from = expr.operands.iter().flat_map(|operand| operand.ty.scalars());
    let given: Vec<(Scalar, Number)> = from.zip(values.concat()).collect();
    let number = |(at, to): (usize, Scalar)| {
        let (from, number) = match (&expr.ty, &expr.operands[..]) {
            (_, []) => (to, 0),
            (&Type::Matrix(_, _, rows), &[Expr { ty: ref source, .. }]) => match (source, at / rows, at % rows) {
                (&Type::Matrix(_, wide, high), column, row) if column < wide && row < high => {
                    given[column * high + row]
                }
                (Type::Matrix(..), column, row) => (to, Number::from(column == row) * ONE),
                (Type::Vector(_, 1), column, row) if column != row => (to, 0),
                _ => given[at % given.len()],
            },
            _ => given[at % given.len()],
        };
        convert(from, to, number)
    };
    expr.ty.scalars().into_iter().enumerate().map(number).collect()
}

/// The result of an expression that has no effect and needs all its operands.
pub fn apply(rules: Rules, expr: &Expr, values: &[Value]) -> Option<Value> {
    if expr.kind == Kind::Construct {
        return construct(expr, values);
    }
    let (first, count) = (&expr.operands[0].ty, expr.ty.len());
    let scalar = || first.scalar().expect("operations take numbers");
    match expr.kind {
        Kind::Binary(operator) => binary(rules, operator, [first, &expr.operands[1].ty], values),
        Kind::Unary("-") => each(count, values, |it| fit(scalar(), -it[0])),
        Kind::Unary("~") => each(count, values, |it| fit(scalar(), !it[0])),
        Kind::Unary(_) | Kind::Builtin("not") => each(count, values, |it| Some(1 - it[0])),
        // The sign of a zero is not kept.
        Kind::Bitcast if scalar().is_float() && values[0].contains(&0) => None,
        Kind::Bitcast => each(count, values, |it| fit(expr.ty.scalar()?, bits(scalar(), it[0]).into())),
        Kind::Builtin("any") => Some(vec![values[0].contains(&1).into()]),
        Kind::Builtin("all") => Some(vec![(!values[0].contains(&0)).into()]),
        Kind::Builtin("dot") => product(rules, scalar(), &values[0], &values[1], first.len()),
        Kind::Builtin("outerProduct") => product(rules, scalar(), &values[0], &values[1], 1),
        Kind::Builtin("transpose") => {
            let (columns, rows) = (first.parts().len(), expr.ty.parts().len());
            Some((0..count).map(|at| values[0][at % columns * rows + at / columns]).collect())
        }
        Kind::Builtin("cross") => {
            let term = |i: usize, j: usize| arithmetic(rules, "*", scalar(), values[0][i % 3], values[1][j % 3]);
            (1..4).map(|i| fit(scalar(), term(i, i + 1)? - term(i + 1, i)?)).collect()
        }
        Kind::Builtin(name) => each(count, values, |it| component(rules, name, scalar(), expr.ty.scalar()?, it)),
        _ => unreachable!("{:?}", expr.kind),
    }
}
