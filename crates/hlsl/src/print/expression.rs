//! Expressions. Their depth is bounded by the plan, so these routines may recurse.

use halfshade_ir::spv::Op;
use halfshade_ir::{Operand, Type, TypeKind, Value};

use super::Printer;
use crate::analysis::{Form, implied_value, is_aggregate, splat_of};
use crate::table::Precedence::{self, *};
use crate::table::{self, waves};

pub(super) const COMPONENTS: [&str; 4] = ["x", "y", "z", "w"];

impl Printer<'_> {
    /// Writes a value, and returns how tightly its text binds.
    #[inline]
    pub(super) fn expression(&mut self, value: Value) -> Precedence {
        let name = self.b.ids[value.index()];
        if name.is_set() {
            put!(self, name);
            Postfix
        } else if self.module[value].is_static() {
            self.constant(value)
        } else {
            self.operation(value)
        }
    }

    /// Puts what `write` writes in parentheses, unless it binds at least this tightly.
    #[inline]
    pub(super) fn at_least(&mut self, least: Precedence, write: impl FnOnce(&mut Self) -> Precedence) {
        let start = self.out.len();
        if write(self) < least {
            self.parenthesize(start);
        }
    }

    pub(super) fn parenthesize(&mut self, start: usize) {
        self.out.insert(start, '(');
        self.out.push(')');
    }

    /// The right side of a declaration, where braces may build a struct or an array.
    pub(super) fn initializer(&mut self, value: Value) {
        if self.module[value].is_static() && is_aggregate(self.module, value) {
            self.prepare(value);
        }
        let is_built_here = is_aggregate(self.module, value) && !self.b.ids[value.index()].is_set();
        _ = if is_built_here { self.operation(value) } else { self.expression(value) };
    }

    /// Writes what an instruction computes, even if it has a name.
    pub(super) fn operation(&mut self, value: Value) -> Precedence {
        let (module, operands) = (self.module, self.module.operands(value));
        let (op, ty) = (module[value].op, module[value].ty);
        match op {
            Op::Load if self.is_in_buffer(operands[0].value()) => return self.load(operands[0].value()),
            Op::Load | Op::CopyObject | Op::CopyLogical | Op::Image | Op::SampledImage => {
                return self.expression(operands[0].value());
            }
            Op::AccessChain => self.access_chain(value),
            Op::ConstantNull | Op::Undef => {
                self.zero(ty);
                return Prefix;
            }
            Op::CompositeConstruct | Op::ConstantComposite => return self.construct(value),
            Op::CompositeExtract => {
                put!(self, (operands[0], Postfix));
                self.literal_path(self.ty(operands[0]), &operands[1..]);
            }
            Op::VectorExtractDynamic => put!(self, (operands[0], Postfix), "[", operands[1], "]"),
            Op::VectorShuffle => self.shuffle(ty, operands),
            Op::Bitcast => return self.bitcast(ty, operands[0]),
            Op::Phi => return self.folded_selection(value),
            Op::FunctionCall => self.call(operands),
            Op::ArrayLength => self.array_length(operands[0].value(), operands[1].word()),
            Op::Select if self.ty(operands[0]) == Type::BOOL && !self.has_pinned(&operands[1..]) => {
                return self.conditional(operands[0], operands[1], operands[2]);
            }
            Op::LogicalAnd | Op::LogicalOr if ty == Type::BOOL && !self.has_pinned(&operands[1..]) => {
                return self.logical(op == Op::LogicalAnd, (operands[0], false), operands[1]);
            }
            Op::SMod if module[value].is_static() => return self.apply(op, table::CONSTANT_MODULO, ty, operands),
            Op::SDot | Op::UDot | Op::SUDot if self.ty(operands[0]).is_vector() => {
                return self.apply(op, table::integer_dot(op), ty, operands);
            }
            _ if (Op::ImageSampleImplicitLod..=Op::ImageQuerySamples).contains(&op) => self.image_operation(value),
            _ if waves::is_wave(op) => return self.wave_operation(value),
            _ => match table::find(op, ty) {
                Some(row) => return self.apply(op, row, ty, operands),
                None => self.refuse_value(value),
            },
        }
        Postfix
    }

    /// A type that HLSL lacks says more to the user than the name of an operation on it.
    #[cold]
    pub(super) fn refuse_value(&mut self, value: Value) {
        let operands = self.module.operands(value).iter().filter_map(|operand| operand.as_value());
        for ty in operands.chain([value]).map(|value| self.module[value].ty) {
            if !matches!(self.module.types.kind(ty), TypeKind::Array { .. } | TypeKind::Struct(_)) {
                put!(self, ty);
            }
        }
        self.refuse_operation(self.module[value].op);
    }

    #[cold]
    pub(super) fn refuse_operation(&mut self, op: Op) {
        self.refuse(format_args!("this operation (`{op:?}` in SPIR-V)"));
    }

    /// Whether `?:`, `&&` and `||` must not skip one of these.
    fn has_pinned(&self, operands: &[Operand]) -> bool {
        operands
            .iter()
            .map(|operand| &self.plan[operand.value()])
            .any(|fact| fact.form == Form::Inline && fact.is_pinned)
    }

    fn conditional(&mut self, condition: Operand, accepted: Operand, rejected: Operand) -> Precedence {
        let number = |operand: Operand| self.module.integer(operand.value());
        if (number(accepted), number(rejected)) == (Some(1), Some(0)) {
            put!(self, self.ty(accepted), "(", condition, ")");
            return Postfix;
        }
        put!(self, (condition, Or), " ? ");
        let is_anchored = !self.module[rejected.value()].is_constant();
        self.at_least(Or, |printer| printer.anchored(accepted, is_anchored));
        put!(self, " : ", rejected);
        Conditional
    }

    /// An `int` literal has no type of its own in HLSL, so it gets one unless something beside it has one.
    pub(super) fn anchored(&mut self, operand: Operand, is_anchored: bool) -> Precedence {
        if is_anchored || self.ty(operand) != Type::I32 || self.module[operand.value()].op != Op::Constant {
            return self.expression(operand.value());
        }
        put!(self, "int(", operand, ")");
        Postfix
    }

    pub(super) fn negation(&mut self, condition: Operand) -> Precedence {
        let value = condition.value();
        if self.module[value].op == Op::LogicalNot && self.plan[value].form == Form::Inline {
            return self.expression(self.module.operands(value)[0].value());
        }
        put!(self, "!", (condition, Postfix));
        Prefix
    }

    fn logical(&mut self, is_and: bool, (left, is_negated): (Operand, bool), right: Operand) -> Precedence {
        let own = if is_and { And } else { Or };
        let start = self.out.len();
        let found = if is_negated { self.negation(left) } else { self.expression(left.value()) };
        // DXC warns of `&&` inside `||`.
        if found <= And && found != own {
            self.parenthesize(start);
        }
        put!(self, if is_and { " && " } else { " || " }, (right, BitOr));
        own
    }

    fn folded_selection(&mut self, phi: Value) -> Precedence {
        let opener = self.body[self.plan[phi].link as usize];
        let (condition, arms) = (self.module.operands(opener)[0], self.module.operands(phi));
        match implied_value(self.module, opener, phi) {
            Some(otherwise) => self.logical(!otherwise, (condition, otherwise), arms[0]),
            None if self.module.bits(arms[0].value()) == Some(1) && self.ty(arms[0]) == Type::BOOL => {
                self.logical(false, (condition, false), arms[1])
            }
            None => self.conditional(condition, arms[0], arms[1]),
        }
    }

    fn construct(&mut self, value: Value) -> Precedence {
        let (ty, parts) = (self.module[value].ty, self.module.operands(value));
        if let Some(scalar) = splat_of(self.module, value) {
            put!(self, "(", ty, ")", (scalar.into(), Prefix));
            return Prefix;
        }
        let is_braced = matches!(self.module.types.kind(ty), TypeKind::Struct(_) | TypeKind::Array { .. });
        if is_braced {
            put!(self, "{")
        } else {
            put!(self, ty, "(")
        }
        for (index, part) in parts.iter().enumerate() {
            self.separator(index);
            self.initializer(part.value());
        }
        put!(self, if is_braced { "}" } else { ")" });
        Postfix
    }

    fn shuffle(&mut self, ty: Type, operands: &[Operand]) {
        let size = self.ty(operands[0]).rows();
        // An undefined component is not a small literal.
        let indices = operands[2..].iter().map(|&index| self.module.literal_word(index).filter(|&index| index < 8));
        let indices = indices.map(|index| index.unwrap_or(0));
        if operands[0] == operands[1] {
            put!(self, (operands[0], Postfix), ".");
            return indices.for_each(|index| put!(self, COMPONENTS[(index % size) as usize]));
        }
        put!(self, ty, "(");
        for (position, index) in indices.enumerate() {
            let (vector, index) = if index < size { (operands[0], index) } else { (operands[1], index - size) };
            self.separator(position);
            put!(self, (vector, Postfix), ".", COMPONENTS[index as usize % 4]);
        }
        put!(self, ")");
    }

    /// Selects part `index` of a `ty`, and returns the part's type.
    pub(super) fn selector(&mut self, ty: Type, index: u32) -> Type {
        if ty.is_vector() {
            put!(self, ".", COMPONENTS[index as usize % 4]);
        } else if self.module.types.as_struct(ty).is_some() {
            put!(self, ".", self.member_name(ty, index));
        } else {
            put!(self, "[", index, "]");
        }
        self.module.types.part(ty, index).unwrap_or(ty)
    }

    pub(super) fn literal_path(&mut self, mut ty: Type, path: &[Operand]) {
        for &index in path {
            ty = self.selector(ty, self.module.literal_word(index).unwrap_or(0));
        }
    }

    fn access_chain(&mut self, pointer: Value) {
        let (module, operands) = (self.module, self.module.operands(pointer));
        let (base, mut path) = (operands[0].value(), &operands[1..]);
        let mut ty = module[base].ty;
        if module.types.contents(ty).opaque {
            put!(self, operands[0]);
            return self.resource_indices(pointer);
        }
        match path.first().and_then(|index| self.block_member(base, module.bits(index.value())? as usize)) {
            Some((name, member_type)) => {
                put!(self, name);
                (ty, path) = (member_type, &path[1..]);
            }
            None => put!(self, operands[0]),
        }
        for &index in path {
            ty = match module.bits(index.value()) {
                Some(index) => self.selector(ty, index as u32),
                None => {
                    put!(self, "[", index, "]");
                    module.types.part(ty, 0).unwrap_or(ty)
                }
            };
        }
    }

    fn call(&mut self, operands: &[Operand]) {
        put!(self, operands[0], "(");
        for (index, &argument) in operands[1..].iter().enumerate() {
            if self.module[argument.value()].class().is_some() && self.is_in_buffer(argument.value()) {
                self.refuse("a pointer into a buffer as an argument");
            }
            self.separator(index);
            put!(self, self.b.aliases.get(&argument.value()).map_or(argument, |&variable| variable.into()));
            if self.combined_image(self.ty(argument)).is_some() {
                put!(self, ", ");
                self.sampler(argument.value());
            }
        }
        put!(self, ")");
    }

    fn wave_operation(&mut self, value: Value) -> Precedence {
        let (op, operands) = (self.module[value].op, &self.module.operands(value)[1..]);
        let found = match (op, operands.first().and_then(|&first| self.module.literal_word(first))) {
            (_, Some(operation)) => waves::grouped(op, operation).map(|row| (row, &operands[1..])),
            (Op::GroupNonUniformQuadSwap, _) => {
                self.module.bits(operands[1].value()).and_then(waves::quad_swap).map(|row| (row, &operands[..1]))
            }
            (Op::GroupNonUniformRotateKHR, _) if operands.len() == 3 => Some((waves::CLUSTERED_ROTATE, operands)),
            _ => waves::plain(op).map(|row| (row, operands)),
        };
        let Some((row, operands)) = found else {
            self.refuse_operation(op);
            return Postfix;
        };
        self.apply(op, row, self.module[value].ty, operands)
    }
}
