//! The constant folder: turns an operation on constants into a constant, and one on specialization constants into an
//! operation that SPIR-V defers to specialization time.

mod component;
mod composite;
mod float;
mod numeric;
#[cfg(test)]
mod tests;

use component::Component;
use numeric::Numeric;

use crate::spv::Op;
use crate::{Flags, Module, Operand, Scalar, Type, TypeKind, Value};

/// The most operands of an operation that computes.
const MAX_ARITY: usize = 4;

impl Module {
    /// The result of an operation whose value operands are all constants or specialization constants: a constant, or
    /// an operation that SPIR-V can defer to specialization time. `None` leaves it for run time.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
        if ty == Type::ERROR || ty == Type::VOID {
            return None;
        }
        let value = |position: usize| operands.get(position)?.as_value();
        let result = match op {
            Op::CompositeConstruct => self.fold_construct(ty, operands),
            Op::CompositeExtract => self.fold_extract(value(0)?, &operands[1..]),
            Op::CompositeInsert => self.fold_insert(value(0)?, value(1)?, &operands[2..]),
            Op::VectorShuffle => self.fold_shuffle(ty, operands),
            Op::VectorExtractDynamic => self.extract_part(value(0)?, self.integer(value(1)?)?.try_into().ok()?),
            Op::CopyObject => value(0),
            Op::Select if operands.len() == 3 && self[value(0)?].ty == Type::BOOL && self[value(0)?].is_constant() => {
                value(if self.bits(value(0)?)? != 0 { 1 } else { 2 })
            }
            _ if operands.len() > MAX_ARITY => None,
            _ if operands.iter().filter_map(|operand| operand.as_value()).all(|value| self[value].is_constant()) => {
                self.compute(op, ty, operands)
            }
            _ => self.may_defer(op, ty, operands).then(|| self.defer(op, ty, operands)),
        };
        result.filter(|&result| self[result].ty == ty)
    }

    /// The integer that a constant or specialization expression has when nothing is specialized.
    pub fn default_integer(&self, value: Value) -> Option<i128> {
        match self.default_bits(value) {
            Some(bits) => self[value].ty.scalar().filter(|scalar| scalar.is_integer()).map(|s| s.to_i128(bits)),
            None => self.integer(self.defaults.get(&value).copied().unwrap_or(value)),
        }
    }

    /// The constant that a constant or specialization expression is when nothing is specialized.
    pub fn default_value(&mut self, value: Value) -> Option<Value> {
        match self.default_bits(value) {
            Some(bits) => Some(self.constant(self[value].ty.scalar()?, bits)),
            None if self[value].is_constant() => Some(value),
            None => self.defaults.get(&value).copied(),
        }
    }

    /// Whether a shader's `OpSpecConstantOp` can do this.
    fn may_defer(&self, op: Op, ty: Type, operands: &[Operand]) -> bool {
        let is_vector_like = |ty: Type| ty.is_numeric() && !ty.is_matrix();
        let source =
            |operand: &Operand| operand.as_value().map(|value| self[value].ty).filter(|&ty| is_vector_like(ty));
        let Some(first) = operands.first().and_then(source) else { return false };
        let is_integer = |ty: Type| ty.scalar().is_some_and(Scalar::is_integer);
        let allowed = match op {
            Op::Bitcast => is_integer(ty) && is_integer(first) && ty.rows() == first.rows(),
            Op::SConvert | Op::UConvert | Op::FConvert | Op::QuantizeToF16 => true,
            Op::SNegate | Op::IAdd | Op::ISub | Op::IMul | Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod => true,
            // The logical operations, `Select` and the integer comparisons; then the shifts and bitwise operations.
            _ => {
                (Op::LogicalEqual..=Op::SLessThanEqual).contains(&op) || (Op::ShiftRightLogical..=Op::Not).contains(&op)
            }
        };
        // Whatever the operands' values, the folder takes exactly the well-typed operations.
        if !allowed {
            return false;
        } else if let Some(result) = ty.scalar().filter(|_| ty.is_scalar()) {
            let mut zeros = [Component { scalar: result, bits: 0 }; MAX_ARITY];
            let scalar = |operand| source(operand).filter(|ty| ty.is_scalar())?.scalar();
            return zeros
                .iter_mut()
                .zip(operands)
                .all(|(zero, operand)| scalar(operand).map(|it| zero.scalar = it).is_some())
                && component::evaluate(op, result, &zeros[..operands.len()]).is_some();
        }
        let mut zeros = [Numeric::EMPTY; MAX_ARITY];
        is_vector_like(ty)
            && zeros.iter_mut().zip(operands).all(|(zero, operand)| {
                source(operand).and_then(|ty| Numeric::try_new(ty, |_| Some(0))).map(|new| *zero = new).is_some()
            })
            && numeric::evaluate(op, ty, &zeros[..operands.len()]).is_some()
    }

    /// The specialization-time operation. Its default is computed now, from those of its operands, so that asking for
    /// it later never walks an expression.
    fn defer(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        let known = self.value_count();
        let value = self.static_operation(op, ty, Flags::SPECIALIZATION, operands);
        if value.index() >= known {
            let defaults: Option<Vec<Operand>> = operands
                .iter()
                .map(|&operand| operand.as_value().map_or(Some(operand), |v| self.default_value(v).map(Operand::from)))
                .collect();
            if let Some(default) = defaults.and_then(|defaults| self.fold(op, ty, &defaults)) {
                self.defaults.insert(value, default);
            }
        }
        value
    }

    /// An operation on at most [`MAX_ARITY`] constants.
    fn compute(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
        if let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar())
            && let Some(bits) = self.compute_component(op, scalar, operands, Some)
        {
            return Some(self.constant(scalar, bits));
        }
        self.compute_composite(op, ty, operands)
    }

    /// Apart from the scalar case, which need not pay for these large operands.
    #[inline(never)]
    fn compute_composite(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Option<Value> {
        if let TypeKind::LongVector { component, .. } = self.types.kind(ty) {
            return self.compute_long_vector(op, ty, component, operands);
        }
        let mut numerics = [Numeric::EMPTY; MAX_ARITY];
        for (numeric, operand) in numerics.iter_mut().zip(operands) {
            *numeric = self.numeric(operand.as_value()?)?;
        }
        let numerics = &numerics[..operands.len()];
        if ty.is_numeric() {
            let result = numeric::evaluate(op, ty, numerics)?;
            return Some(self.numeric_constant(result.ty, result.scalar, &result.bits));
        }
        let mut members = [Operand::literal(0); 2];
        for (index, member) in members.iter_mut().enumerate() {
            let ty = self.types.part(ty, index as u32)?;
            let pair = |i| numeric::with_components(ty, numerics, i, |operands| component::evaluate_pair(op, operands));
            let result = Numeric::try_new(ty, |i| Some(pair(i)?[index]))?;
            *member = self.numeric_constant(ty, result.scalar, &result.bits).into();
        }
        self.assemble(ty, &members)
    }

    /// A component-wise operation on the scalar constants that `pick` takes from the operands.
    #[inline]
    fn compute_component(
        &self,
        op: Op,
        result: Scalar,
        operands: &[Operand],
        pick: impl Fn(Value) -> Option<Value>,
    ) -> Option<u64> {
        let mut components = [Component { scalar: result, bits: 0 }; MAX_ARITY];
        for (component, operand) in components.iter_mut().zip(operands) {
            let value = pick(operand.as_value()?)?;
            *component = Component { scalar: self[value].ty.scalar()?, bits: self.bits(value)? };
        }
        component::evaluate(op, result, &components[..operands.len()])
    }

    fn compute_long_vector(&mut self, op: Op, ty: Type, scalar: Scalar, operands: &[Operand]) -> Option<Value> {
        let mut count = 1;
        for (position, operand) in operands.iter().enumerate() {
            let value = operand.as_value()?;
            match self.types.kind(self[value].ty) {
                TypeKind::LongVector { .. } if self.part_count(self[value].ty) == self.part_count(ty) => {}
                _ if self[value].ty.is_scalar() && numeric::may_be_scalar(op, position) => {}
                _ => return None,
            }
            count = count.max(self.operands(value).len());
        }
        let mut parts = Vec::with_capacity(count);
        for index in 0..count {
            let pick = |value| self.listed_part(value, index).or(Some(value));
            let bits = self.compute_component(op, scalar, operands, pick)?;
            parts.push(self.constant(scalar, bits).into());
        }
        self.assemble(ty, &parts)
    }

    fn numeric(&self, value: Value) -> Option<Numeric> {
        let (ty, rows) = (self[value].ty, self[value].ty.rows() as usize);
        Numeric::try_new(ty, |index| {
            let column = if ty.is_matrix() { self.listed_part(value, index / rows)? } else { value };
            self.bits(if rows > 1 { self.listed_part(column, index % rows)? } else { column })
        })
    }

    fn numeric_constant(&mut self, ty: Type, scalar: Scalar, bits: &[u64]) -> Value {
        if ty.is_scalar() {
            return self.constant(scalar, bits[0]);
        }
        let (count, stride) = if ty.is_matrix() { (ty.columns(), ty.rows()) } else { (ty.rows(), 1) };
        let mut parts = [Operand::literal(0); 4];
        for (part, bits) in parts.iter_mut().zip(bits.chunks(stride as usize)).take(count as usize) {
            *part = self.numeric_constant(ty.part(), scalar, bits).into();
        }
        self.composite(ty, &parts[..count as usize])
    }
}
