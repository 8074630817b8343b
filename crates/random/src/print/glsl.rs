//! GLSL's spelling, with no more parentheses than its precedences need.

use halfshade_ir::Scalar;

use super::{Syntax, braced};
use crate::program::{Expr, Kind, Number, ONE, Program, Role, Statement, Storage, Type};

const HEAD: &str = "#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
";

/// For each of [`Scalar::ALL`]: its name, the prefix of its vectors and the suffix of its literals.
const SCALARS: [[&str; 3]; 12] = [
    ["bool", "b", ""],
    ["int8_t", "i8", ""],
    ["uint8_t", "u8", ""],
    ["int16_t", "i16", "s"],
    ["uint16_t", "u16", "us"],
    ["int", "i", ""],
    ["uint", "u", "u"],
    ["int64_t", "i64", "l"],
    ["uint64_t", "u64", "ul"],
    ["float16_t", "f16", "hf"],
    ["float", "", ""],
    ["double", "d", "lf"],
];

/// The binary operators, from the loosest. Assignments and `?:` are looser still, at 0.
const PRECEDENCES: [&str; 11] = ["||", "^^", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"];
const PREFIX: usize = 12;
const POSTFIX: usize = 13;

pub struct Glsl<'a>(pub &'a Program);

fn type_name(mut ty: &Type) -> String {
    let mut lengths = String::new();
    while let Type::Array(element, length) = ty {
        (lengths, ty) = (format!("{lengths}[{length}]"), element);
    }
    let name = match *ty {
        Type::Vector(scalar, 1) => SCALARS[scalar as usize][0].into(),
        Type::Vector(scalar, count) => format!("{}vec{count}", SCALARS[scalar as usize][1]),
        Type::Matrix(scalar, columns, rows) => format!("{}mat{columns}x{rows}", SCALARS[scalar as usize][1]),
        Type::Struct(index, _) => format!("S{index}"),
        _ => "void".to_owned(),
    };
    name + &lengths
}

fn literal(scalar: Scalar, number: Number) -> (String, usize) {
    let [name, _, suffix] = SCALARS[scalar as usize];
    let text = match scalar {
        Scalar::Bool => (number != 0).to_string(),
        Scalar::I8 | Scalar::U8 => format!("{name}({number})"),
        _ if scalar.is_float() => format!("{:?}{suffix}", number as f64 / ONE as f64),
        _ if number == -1 << (scalar.bits() - 1) => format!("({}{suffix} - 1{suffix})", number + 1),
        _ => format!("{number}{suffix}"),
    };
    (text, if number < 0 { PREFIX } else { POSTFIX })
}

/// Whether an expression is a conversion that GLSL makes by itself.
fn is_implicit(expr: &Expr) -> bool {
    let (Kind::Construct, [operand], &Type::Vector(to, count)) = (&expr.kind, &expr.operands[..], &expr.ty) else {
        return false;
    };
    let Type::Vector(from, size) = operand.ty else { return false };
    let is_promoted = match (from.is_float(), to.is_float()) {
        (true, false) => false,
        (false, true) => from.bits() <= to.bits(),
        _ => from.bits() < to.bits() || (from, to) == (Scalar::I32, Scalar::U32),
    };
    size == count && is_promoted && from != Scalar::Bool && to != Scalar::Bool
}

impl Glsl<'_> {
    fn at_least(&self, expr: &Expr, precedence: usize) -> String {
        let (text, own) = self.spell(expr);
        if own < precedence { format!("({text})") } else { text }
    }

    fn bare<'e>(&self, expr: &'e Expr) -> &'e Expr {
        if self.0.is_terse && is_implicit(expr) { &expr.operands[0] } else { expr }
    }

    fn spell(&self, expr: &Expr) -> (String, usize) {
        let (operands, scalar) = (&expr.operands, expr.ty.scalar().unwrap_or(Scalar::Bool));
        let operand = |index: usize, precedence| self.at_least(&operands[index], precedence);
        let call = |name: &str| (format!("{name}({})", self.list(operands)), POSTFIX);
        match expr.kind {
            Kind::Literal(number) => literal(scalar, number),
            Kind::Variable(variable) => (self.name(variable), POSTFIX),
            Kind::Member(_) | Kind::Index | Kind::Swizzle(_) => (self.access(expr, operand(0, POSTFIX)), POSTFIX),
            Kind::Length => (operand(0, POSTFIX) + ".length()", POSTFIX),
            Kind::Construct => call(&type_name(&expr.ty)),
            Kind::Bitcast => call(if scalar.is_signed() { "floatBitsToInt" } else { "floatBitsToUint" }),
            Kind::Builtin("select") => call("mix"),
            Kind::Builtin(name) => call(name),
            Kind::Call(function) => {
                let arguments: Vec<String> = operands.iter().map(|argument| self.coerced(argument)).collect();
                (format!("f{function}({})", arguments.join(", ")), POSTFIX)
            }
            Kind::Unary(operator) => (format!("{operator}{}", operand(0, POSTFIX)), PREFIX),
            Kind::Step(sign, true) => (format!("{}{sign}{sign}", operand(0, POSTFIX)), POSTFIX),
            Kind::Step(sign, false) => (format!("{sign}{sign}{}", operand(0, POSTFIX)), PREFIX),
            Kind::Binary(operator) => {
                let level = 1 + PRECEDENCES.iter().take_while(|row| !row.split(' ').any(|it| it == operator)).count();
                // One operand keeps its conversion, so that the other has a type to be converted to.
                let [left, right] = match [self.bare(&operands[0]), self.bare(&operands[1])] {
                    _ if matches!(operator, "<<" | ">>") => [&operands[0], &operands[1]],
                    [left, right] if *right == operands[1] => [left, right],
                    [_, right] => [&operands[0], right],
                };
                (format!("{} {operator} {}", self.at_least(left, level), self.at_least(right, level + 1)), level)
            }
            Kind::Conditional => (format!("{} ? {} : {}", operand(0, 1), operand(1, 0), operand(2, 0)), 0),
            Kind::Assign(operator @ ("<<" | ">>")) => {
                (format!("{} {operator}= {}", operand(0, PREFIX), operand(1, 0)), 0)
            }
            Kind::Assign(operator) => (format!("{} {operator}= {}", operand(0, PREFIX), self.coerced(&operands[1])), 0),
            Kind::Comma => (format!("({})", self.list(operands)), POSTFIX),
        }
    }

    pub fn source(&self) -> String {
        let (program, mut text) = (self.0, HEAD.to_owned());
        for ty in &program.structs {
            let members = ty.parts().into_iter().enumerate().map(|(at, ty)| format!("{} m{at};\n", type_name(&ty)));
            text += &format!("struct {} {};\n", type_name(ty), braced(&String::from_iter(members)));
        }
        for (binding, buffer) in program.buffers.iter().enumerate() {
            let mut members = String::new();
            for member in &buffer.members {
                let (own, order) =
                    (&program.variables[member.variable], ["column", "row"][usize::from(member.row_major)]);
                let align = member.align.map_or(String::new(), |align| format!(", align = {align}"));
                let (ty, brackets) = if own.is_unsized { (&own.ty.parts()[0], "[]") } else { (&own.ty, "") };
                let order = if matches!(ty, Type::Vector(..)) { "column" } else { order };
                members += &format!("layout({order}_major{align}) {} v{}{brackets};\n", type_name(ty), member.variable);
            }
            let (packing, members) = (format!("{:?}", buffer.packing).to_lowercase(), braced(&members));
            let storage = match buffer.storage {
                Storage::Buffer => "buffer",
                Storage::ReadOnly => "readonly buffer",
                Storage::Uniform => "uniform",
            };
            text += &format!("layout(binding = {binding}, {packing}) {storage} B{binding} {members} b{binding};\n");
        }
        text += &self.statements(&program.globals);
        for (index, function) in program.functions.iter().enumerate() {
            let parameters: Vec<String> = function.parameters.iter().map(|&it| self.declarator(it)).collect();
            let (result, name, body) =
                (type_name(&function.result), self.function_name(index), self.block(&function.body));
            text += &format!("{result} {name}({}) {body}\n", parameters.join(", "));
        }
        text
    }

    fn declarator(&self, variable: usize) -> String {
        let own = &self.0.variables[variable];
        let qualifier = match own.role {
            Role::Shared => "shared ",
            Role::Let | Role::Constant => "const ",
            Role::Specialized => &format!("layout(constant_id = {variable}) const "),
            Role::Out => "out ",
            Role::InOut => "inout ",
            _ => "",
        };
        format!("{qualifier}{} v{variable}", type_name(&own.ty))
    }
}

impl Syntax for Glsl<'_> {
    fn program(&self) -> &Program {
        self.0
    }

    fn expression(&self, expr: &Expr) -> String {
        self.spell(expr).0
    }

    fn coerced(&self, expr: &Expr) -> String {
        self.expression(self.bare(expr))
    }

    fn effect(&self, expr: &Expr) -> String {
        self.expression(expr)
    }

    fn declaration(&self, variable: usize, value: Option<&Expr>) -> String {
        self.declarator(variable) + &value.map_or(String::new(), |value| format!(" = {}", self.coerced(value))) + ";"
    }

    fn labels(&self, labels: &[Option<Expr>]) -> String {
        let label =
            |it: &Option<Expr>| it.as_ref().map_or("default:".into(), |it| format!("case {}:", self.expression(it)));
        labels.iter().map(label).collect::<Vec<_>>().join(" ")
    }

    fn loop_that_tests_last(&self, body: &[Statement], step: Option<&Expr>, condition: &Expr) -> String {
        let last: Vec<Expr> = step.into_iter().chain([condition]).cloned().collect();
        format!("do {} while ({});", self.block(body), self.list(&last))
    }
}
