//! The rules that tie the types of an instruction's operands to that of its result.

use super::{Check, ensure};
use crate::spv::Op;
use crate::{Module, Operand, Scalar, Type, TypeKind, Value};

/// Whether the types of an instruction's operands and result suit its operation, in a function that returns `result`.
pub fn check_types(module: &Module, result: Type, value: Value) -> Result<(), &'static str> {
    let (op, ty) = (module[value].op, module[value].ty);
    ensure(ty != Type::ERROR, "the result has the error type")?;
    let rules = Rules { module, ty, operands: module.operands(value) };
    let count = rules.operands.len();
    match op {
        Op::If | Op::While => ensure(rules.data(0)? == Type::BOOL, "the condition is not a Boolean"),
        Op::EndLoop => ensure(count == 0 || rules.data(0)? == Type::BOOL, "the condition is not a Boolean"),
        Op::BeginSwitch => {
            let selector = rules.data(0)?;
            ensure(selector.is_scalar() && rules.is(selector, Scalar::is_integer), "the selector is not an integer")
        }
        Op::Return => ensure(result == Type::VOID, "the function must return a value"),
        Op::ReturnValue => ensure(rules.data(0)? == result, "the function returns another type"),
        Op::FunctionCall => rules.call(),
        Op::Variable => ensure(module[value].class().is_some() && count == 0, "a local variable is malformed"),
        // GL_EXT_spirv_intrinsics can declare pointer types of its own.
        Op::Load | Op::Store if rules.data(0).is_ok_and(|pointer| module.types.contents(pointer).opaque) => Ok(()),
        Op::Load => ensure(rules.pointee(0)? == ty, "the pointer leads to another type"),
        Op::Store => ensure(rules.pointee(0)? == rules.data(1)?, "the pointer leads to another type"),
        Op::AccessChain => {
            ensure(module[rules.value(0)?].class() == module[value].class(), "the storage class changes")?;
            rules.access_chain()
        }
        Op::Dereference if module[rules.value(0)?].class().is_some() => ensure(
            module[rules.value(0)?].class() == Some(crate::spv::StorageClass::UniformConstant),
            "the operand is in no descriptor heap",
        ),
        Op::Dereference => ensure(
            matches!(module.types.kind(rules.data(0)?), TypeKind::Reference(id) if module.types.get_struct(id).ty == ty),
            "the operand does not refer to this block",
        ),
        _ if rules.has_opaque_type() => Ok(()),
        _ => ensure(rules.computation(op)?, "the operands do not suit the operation and its type"),
    }
}

struct Rules<'a> {
    module: &'a Module,
    ty: Type,
    operands: &'a [Operand],
}

impl Rules<'_> {
    fn value(&self, position: usize) -> Result<Value, &'static str> {
        self.operands.get(position).and_then(|operand| operand.as_value()).ok_or("a value operand is missing")
    }

    /// The type of an operand that must not be a pointer.
    fn data(&self, position: usize) -> Result<Type, &'static str> {
        let instruction = &self.module[self.value(position)?];
        ensure(instruction.class().is_none(), "a pointer stands for a value").map(|()| instruction.ty)
    }

    fn pointee(&self, position: usize) -> Result<Type, &'static str> {
        let instruction = &self.module[self.value(position)?];
        ensure(instruction.class().is_some(), "a value stands for a pointer").map(|()| instruction.ty)
    }

    /// A type from GL_EXT_spirv_intrinsics may suit any operation.
    fn has_opaque_type(&self) -> bool {
        let types = self.operands.iter().filter_map(|operand| Some(self.module[operand.as_value()?].ty));
        types.chain([self.ty]).any(|ty| matches!(self.module.types.kind(ty), TypeKind::Opaque { .. }))
    }

    fn is(&self, ty: Type, kind: fn(Scalar) -> bool) -> bool {
        !ty.is_matrix() && self.module.types.component(ty).is_some_and(kind)
    }

    fn width(&self, ty: Type) -> Option<u32> {
        self.module.types.component(ty).map(Scalar::bits)
    }

    /// Whether there are `count` operands with components of a kind, in the shape of the result.
    fn all(&self, count: usize, kind: fn(Scalar) -> bool, rule: impl Fn(Type) -> bool) -> bool {
        let suits = |ty: Type| self.is(ty, kind) && ty.rows() == self.ty.rows() && rule(ty);
        self.operands.len() == count && (0..count).all(|position| self.data(position).is_ok_and(suits))
    }

    fn call(&self) -> Check {
        let (module, callee) = (self.module, self.value(0)?);
        ensure(module[callee].op == Op::Function && module[callee].ty == self.ty, "the callee has another type")?;
        let body = module.body(callee);
        let parameters = body.iter().take_while(|&&value| module[value].op == Op::FunctionParameter);
        let signature = |value: Value| (module[value].ty, module[value].class());
        let arguments = self.operands[1..].iter().map(|argument| argument.as_value().map(signature));
        let agree = parameters.map(|&parameter| Some(signature(parameter))).eq(arguments);
        ensure(agree || body.is_empty(), "the arguments do not match the parameters")
    }

    fn access_chain(&self) -> Check {
        let mut ty = self.pointee(0)?;
        for position in 1..self.operands.len() {
            let index = self.data(position)?;
            ensure(index.is_scalar() && self.is(index, Scalar::is_integer), "an index is not an integer")?;
            let member = match self.module.types.as_struct(ty) {
                Some(_) => self.module.bits(self.value(position)?).ok_or("the index of a member is not a constant")?,
                None => 0,
            };
            ty = self.module.types.part(ty, member as u32).ok_or("an index leads nowhere")?;
        }
        ensure(ty == self.ty, "the indices lead to another type")
    }

    fn construct(&self) -> Result<bool, &'static str> {
        let (module, ty) = (self.module, self.ty);
        let flattens = ty.is_vector() || module.may_be_filled(ty);
        let mut count = 0;
        for position in 0..self.operands.len() {
            let (part, expected) = (self.data(position)?, module.types.part(ty, position as u32));
            count += match module.part_count(part) {
                _ if Some(part) == expected => 1,
                Some(size) if flattens && module.types.part(part, 0) == expected => size,
                // A cooperative matrix or a vector of a specialized length.
                None if module.may_be_filled(part) => return Ok(true),
                _ => return Ok(false),
            };
        }
        Ok(module.part_count(ty).is_none_or(|expected| count == expected) || (count == 1 && module.may_be_filled(ty)))
    }

    fn computation(&self, op: Op) -> Result<bool, &'static str> {
        let (module, ty) = (self.module, self.ty);
        let (float, integer, boolean) = (Scalar::is_float, Scalar::is_integer, |scalar| scalar == Scalar::Bool);
        let (any, same) = (|_| true, |other| other == ty);
        let as_wide = |other| self.width(other) == self.width(ty);
        let like_first = |other| self.data(0).is_ok_and(|first| self.width(first) == self.width(other));
        let within = |first: Op, last: Op| (first..=last).contains(&op);
        Ok(match op {
            Op::FNegate => self.all(1, float, same),
            Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FRem | Op::FMod => self.all(2, float, same),
            Op::SNegate | Op::Not => self.is(ty, integer) && self.all(1, integer, as_wide),
            Op::UDiv | Op::UMod => !self.is(ty, Scalar::is_signed) && self.all(2, integer, same),
            _ if within(Op::IAdd, Op::SMod) || within(Op::BitwiseOr, Op::BitwiseAnd) => {
                self.is(ty, integer) && self.all(2, integer, as_wide)
            }
            _ if within(Op::ShiftRightLogical, Op::ShiftLeftLogical) => {
                self.is(ty, integer) && self.all(2, integer, any) && like_first(ty)
            }
            Op::LogicalNot => self.all(1, boolean, same),
            _ if within(Op::LogicalEqual, Op::LogicalAnd) => self.all(2, boolean, same),
            _ if within(Op::IEqual, Op::SLessThanEqual) => self.is(ty, boolean) && self.all(2, integer, like_first),
            _ if within(Op::FOrdEqual, Op::FUnordGreaterThanEqual) => {
                self.is(ty, boolean) && self.all(2, float, like_first)
            }
            Op::ConvertFToS | Op::ConvertFToU => self.is(ty, integer) && self.all(1, float, any),
            Op::ConvertSToF | Op::ConvertUToF => self.is(ty, float) && self.all(1, integer, any),
            Op::SConvert | Op::UConvert => self.is(ty, integer) && self.all(1, integer, |from| !as_wide(from)),
            Op::FConvert => self.is(ty, float) && self.all(1, float, |from| from != ty),
            Op::Any | Op::All => ty == Type::BOOL && !self.data(0)?.is_scalar() && self.is(self.data(0)?, boolean),
            Op::Phi => {
                !self.operands.is_empty()
                    && (0..self.operands.len()).all(|index| self.data(index).is_ok_and(|given| given == ty))
            }
            Op::Select => {
                let condition = self.data(0)?;
                let covers = condition.is_scalar() || condition.rows() == ty.rows();
                self.is(condition, boolean) && covers && self.data(1)? == ty && self.data(2)? == ty
            }
            Op::VectorTimesScalar | Op::MatrixTimesScalar => {
                self.data(0)? == ty && Some(self.data(1)?) == module.types.component(ty).map(Type::of)
            }
            Op::Dot => self.data(0)? == self.data(1)? && module.types.part(self.data(0)?, 0) == Some(ty),
            Op::MatrixTimesVector | Op::MatrixTimesMatrix => {
                let (a, b) = (self.data(0)?, self.data(1)?);
                let product = a.scalar().map(|scalar| Type::matrix(scalar, b.columns(), a.rows()));
                a.columns() == b.rows() && a.scalar() == b.scalar() && product == Some(ty)
            }
            Op::VectorTimesMatrix => {
                let (vector, matrix) = (self.data(0)?, self.data(1)?);
                let product = matrix.scalar().map(|scalar| Type::vector(scalar, matrix.columns()));
                matrix.is_matrix() && matrix.part() == vector && product == Some(ty)
            }
            Op::CompositeConstruct => self.construct()?,
            Op::CompositeExtract => module.type_at(self.data(0)?, &self.operands[1..]) == Some(ty),
            Op::CompositeInsert => {
                self.data(1)? == ty && module.type_at(ty, &self.operands[2..]) == Some(self.data(0)?)
            }
            Op::VectorExtractDynamic => {
                module.types.part(self.data(0)?, 0) == Some(ty) && self.is(self.data(1)?, integer)
            }
            Op::VectorShuffle => {
                let parts = [self.data(0)?, self.data(1)?].map(|vector| module.types.part(vector, 0));
                parts == [module.types.part(ty, 0); 2] && module.part_count(ty) == Some(self.operands.len() - 2)
            }
            _ => true,
        })
    }
}
