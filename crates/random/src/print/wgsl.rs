//! WGSL's spelling.

use halfshade_ir::Scalar;

use super::{Syntax, braced};
use crate::program::{Expr, Kind, Number, ONE, Program, Role, Statement, Storage, Type};

/// The built-in functions of GLSL's that WGSL has by another name, or as an operator.
const RENAMED: [(&str, &str); 14] = [
    ("roundEven", "round"),
    ("bitCount", "countOneBits"),
    ("bitfieldReverse", "reverseBits"),
    ("bitfieldExtract", "extractBits"),
    ("bitfieldInsert", "insertBits"),
    ("findLSB", "firstTrailingBit"),
    ("findMSB", "firstLeadingBit"),
    ("not", "!"),
    ("lessThan", "<"),
    ("greaterThan", ">"),
    ("lessThanEqual", "<="),
    ("greaterThanEqual", ">="),
    ("equal", "=="),
    ("notEqual", "!="),
];

pub struct Wgsl<'a>(pub &'a Program);

fn type_name(ty: &Type) -> String {
    let scalar_name = |scalar: Scalar| format!("{scalar:?}").to_lowercase();
    match *ty {
        Type::Vector(scalar, 1) => scalar_name(scalar),
        Type::Vector(scalar, count) => format!("vec{count}<{}>", scalar_name(scalar)),
        Type::Matrix(scalar, columns, rows) => format!("mat{columns}x{rows}<{}>", scalar_name(scalar)),
        Type::Array(ref element, length) => format!("array<{}, {length}>", type_name(element)),
        Type::Struct(index, _) => format!("S{index}"),
        Type::Void => String::new(),
    }
}

fn abstract_literal(scalar: Scalar, number: Number) -> String {
    match scalar {
        Scalar::Bool => (number != 0).to_string(),
        _ if scalar.is_float() => format!("{:?}", number as f64 / ONE as f64),
        _ => number.to_string(),
    }
}

impl Wgsl<'_> {
    fn is_pointer(&self, variable: usize) -> bool {
        self.0.variables[variable].role == Role::InOut
    }

    fn infix(&self, operator: &str, operands: &[Expr]) -> String {
        format!("({} {operator} {})", self.expression(&operands[0]), self.coerced(&operands[1]))
    }

    pub fn source(&self) -> String {
        let (program, mut text) = (self.0, "enable f16;\n".to_owned());
        for ty in &program.structs {
            let members = ty.parts().into_iter().enumerate().map(|(at, ty)| format!("m{at}: {},\n", type_name(&ty)));
            text += &format!("struct {} {}\n", type_name(ty), braced(&String::from_iter(members)));
        }
        for (binding, buffer) in program.buffers.iter().enumerate() {
            let mut members = String::new();
            for member in &buffer.members {
                let own = &program.variables[member.variable];
                let ty = if own.is_unsized {
                    format!("array<{}>", type_name(&own.ty.parts()[0]))
                } else {
                    type_name(&own.ty)
                };
                let align = member.align.map_or(String::new(), |align| format!("@align({align}) "));
                members += &format!("{align}v{}: {ty},\n", member.variable);
            }
            let space = match buffer.storage {
                Storage::Buffer => "storage, read_write",
                Storage::ReadOnly => "storage",
                Storage::Uniform => "uniform",
            };
            text += &format!("struct B{binding} {}\n", braced(&members));
            text += &format!("@group(0) @binding({binding}) var<{space}> b{binding}: B{binding};\n");
        }
        text += &self.statements(&program.globals);
        for (index, function) in program.functions.iter().enumerate() {
            let parameter = |&variable: &usize| match type_name(&program.variables[variable].ty) {
                ty if self.is_pointer(variable) => format!("v{variable}: ptr<function, {ty}>"),
                ty => format!("v{variable}: {ty}"),
            };
            let (name, parameters) =
                (self.function_name(index), Vec::from_iter(function.parameters.iter().map(parameter)));
            let stage = if name == "main" { "@compute @workgroup_size(1) " } else { "" };
            let result =
                if function.result == Type::Void { "" } else { &format!("-> {} ", type_name(&function.result)) };
            text += &format!("{stage}fn {name}({}) {result}{}\n", parameters.join(", "), self.block(&function.body));
        }
        text
    }
}

impl Syntax for Wgsl<'_> {
    fn program(&self) -> &Program {
        self.0
    }

    fn expression(&self, expr: &Expr) -> String {
        let (operands, scalar) = (&expr.operands, expr.ty.scalar().unwrap_or(Scalar::Bool));
        let call = |name: &str| format!("{name}({})", self.list(operands));
        match expr.kind {
            Kind::Literal(number) if scalar == Scalar::Bool => abstract_literal(scalar, number),
            Kind::Literal(number) if number < 0 => {
                format!("{}({})", type_name(&expr.ty), abstract_literal(scalar, number))
            }
            Kind::Literal(number) if scalar == Scalar::F16 => abstract_literal(scalar, number) + "h",
            Kind::Literal(number) => abstract_literal(scalar, number) + &type_name(&expr.ty)[..1],
            Kind::Variable(variable) if self.is_pointer(variable) => format!("(*v{variable})"),
            Kind::Variable(variable) => self.name(variable),
            Kind::Member(_) | Kind::Index | Kind::Swizzle(_) => self.access(expr, self.expression(&operands[0])),
            Kind::Length => format!("arrayLength(&{})", self.list(operands)),
            Kind::Construct => call(&type_name(&expr.ty)),
            Kind::Bitcast => call(&format!("bitcast<{}>", type_name(&expr.ty))),
            Kind::Unary(operator) => format!("({operator}{})", self.list(operands)),
            Kind::Binary(operator) => self.infix(operator, operands),
            Kind::Builtin(name) => match RENAMED.iter().find(|row| row.0 == name).map_or(name, |row| row.1) {
                "!" => format!("(!{})", self.list(operands)),
                operator if !operator.starts_with(char::is_alphabetic) => self.infix(operator, operands),
                name => call(name),
            },
            Kind::Call(function) => {
                let argument = |(&parameter, argument): (&usize, &Expr)| match self.is_pointer(parameter) {
                    true => format!("&{}", self.expression(argument)),
                    false => self.coerced(argument),
                };
                let arguments: Vec<_> =
                    self.0.functions[function].parameters.iter().zip(operands).map(argument).collect();
                format!("f{function}({})", arguments.join(", "))
            }
            Kind::Conditional | Kind::Assign(_) | Kind::Step(..) | Kind::Comma => {
                unreachable!("WGSL has no such expression")
            }
        }
    }

    fn coerced(&self, expr: &Expr) -> String {
        match (&expr.kind, expr.ty.scalar()) {
            (&Kind::Literal(number), Some(scalar)) if self.0.is_terse => abstract_literal(scalar, number),
            _ => self.expression(expr),
        }
    }

    fn effect(&self, expr: &Expr) -> String {
        let target = || self.expression(&expr.operands[0]);
        match expr.kind {
            Kind::Assign(operator) => format!("{} {operator}= {}", target(), self.coerced(&expr.operands[1])),
            Kind::Step(sign, _) => format!("{}{sign}{sign}", target()),
            Kind::Call(_) => self.expression(expr),
            _ => format!("_ = {}", self.expression(expr)),
        }
    }

    fn declaration(&self, variable: usize, value: Option<&Expr>) -> String {
        let own = &self.0.variables[variable];
        let keyword = match own.role {
            Role::Private => "var<private>",
            Role::Shared => "var<workgroup>",
            Role::Let => "let",
            Role::Constant => "const",
            _ => "var",
        };
        let value = value.map_or(String::new(), |value| format!(" = {}", self.coerced(value)));
        format!("{keyword} v{variable}: {}{value};", type_name(&own.ty))
    }

    fn labels(&self, labels: &[Option<Expr>]) -> String {
        let label = |it: &Option<Expr>| it.as_ref().map_or("default".into(), |it| self.coerced(it));
        format!("case {}:", labels.iter().map(label).collect::<Vec<_>>().join(", "))
    }

    fn loop_that_tests_last(&self, body: &[Statement], step: Option<&Expr>, condition: &Expr) -> String {
        let step = step.map_or(String::new(), |step| self.effect(step) + ";\n");
        let continuing = braced(&format!("{step}break if !{};", self.expression(condition)));
        format!("loop {}", braced(&format!("{}continuing {continuing}", self.statements(body))))
    }
}
