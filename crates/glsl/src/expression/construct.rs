//! Which arguments each constructor takes (GLSL 4.60 §5.4).

use halfshade_ir::spv::Op;
use halfshade_ir::{Image, Instruction, List, Scalar, ScalarSet, Type, TypeKind};

use super::{Node, NodeId, NodeKind};
use crate::extension::Ext;
use crate::language::UVEC2;
use crate::language::ml::cooperative_matrix;
use crate::parse::{Parser, TokenId};
use crate::table::gate::Gate;

const REFERENCES_AS_VECTORS: Gate = Gate::extension(&[Ext::EXT_buffer_reference_uvec2]);
const U64: Type = Type::of(Scalar::U64);

/// Why a constructor cannot take its arguments, or nothing if that is reported already.
type Fault = Option<String>;

impl Parser {
    pub fn construct(&mut self, mut ty: Type, arguments: List, token: TokenId) -> NodeId {
        if ty == Type::ERROR || self.any_poison(arguments) {
            return self.poison(token);
        }
        if arguments.len == 0 || arguments.len as usize > Instruction::MAX_OPERANDS {
            return self.fail(
                token,
                match arguments.len {
                    0 => "a constructor needs an argument".into(),
                    _ => format!("a constructor has more arguments than the limit of {}", Instruction::MAX_OPERANDS),
                },
            );
        }
        let first = self.argument(arguments, 0);
        let source = self.node(first).ty;
        let outcome = match self.ir.types.kind(ty) {
            TypeKind::Numeric if self.is_address(source) && arguments.len == 1 => self.check_address(ty, token),
            TypeKind::Numeric | TypeKind::LongVector { .. } => self.check_components(ty, arguments, token),
            TypeKind::Array { .. } | TypeKind::Struct(_) => self.check_parts(&mut ty, arguments, token),
            TypeKind::SampledImage(image) => self.check_combined_sampler(image, arguments, token),
            TypeKind::CooperativeMatrix(_) if arguments.len == 1 => {
                cooperative_matrix::constructor_fault(self, ty, source)
                    .map_or(Ok(()), |fault| Err(Some(fault.to_owned())))
            }
            TypeKind::Reference(_) if arguments.len == 1 && self.is_address(source) => Ok(()),
            TypeKind::Reference(_) if arguments.len == 1 => self.check_address(source, token),
            TypeKind::Opaque { op: Op::TypeAccelerationStructureKHR, .. }
                if arguments.len == 1 && matches!(source, U64 | UVEC2) =>
            {
                Ok(())
            }
            TypeKind::Image(image) if !image.storage && arguments.len > 1 => {
                Err(Some("is a type in Vulkan's GLSL, not the old function: call `texture` instead".to_owned()))
            }
            _ => Err(Some("cannot be constructed from these arguments".to_owned())),
        };
        if let Err(fault) = outcome.and_then(|()| self.check_conversions(ty, arguments)) {
            return match fault {
                Some(fault) => self.fail(token, format!("a `{}` {fault}", self.spell(ty))),
                None => self.poison(token),
            };
        }
        let node = self.derived(NodeKind::Construct(arguments), ty, token, &self.arguments[arguments.range()]);
        self.add_node(Node { cheap: node.cheap && arguments.len == 1 && ty.is_numeric(), ..node })
    }

    /// The types without arithmetic convert to and from fewer types than the others.
    fn check_conversions(&self, ty: Type, arguments: List) -> Result<(), Fault> {
        let Some(to) = self.ir.types.component(ty) else { return Ok(()) };
        if to != Scalar::Bool && !ScalarSet::ENCODED.has(to) {
            return Ok(());
        }
        for &argument in &self.arguments[arguments.range()] {
            let source = self.node(argument).ty;
            let Some(from) = self.ir.types.component(source).filter(|&from| from != to) else { continue };
            if from == Scalar::Bool || (to == Scalar::Bool && ScalarSet::ENCODED.has(from)) {
                return Err(Some(format!("cannot be made of a `{}`: go by way of `float`", self.spell(source))));
            }
            let is_folded = self.static_value(argument).is_some_and(|value| self.ir[value].is_constant())
                && !self.ir.types.contents(source).cooperative;
            if ScalarSet::MICROSCALING.has(to) && !is_folded {
                return Err(Some("can be converted only from a constant: at run time, make it of its bits".to_owned()));
            }
        }
        Ok(())
    }

    fn is_address(&self, ty: Type) -> bool {
        matches!(self.ir.types.kind(ty), TypeKind::Reference(_))
    }

    /// Checks the other type in a conversion to or from a buffer reference.
    fn check_address(&mut self, other: Type, token: TokenId) -> Result<(), Fault> {
        match other {
            U64 => Ok(()),
            UVEC2
                if self.require(
                    &REFERENCES_AS_VECTORS,
                    token,
                    "converting between a buffer reference and a `uvec2`",
                ) =>
            {
                Ok(())
            }
            UVEC2 => Err(None),
            _ => Err(Some(
                "does not come of this: a buffer reference converts to and from `uint64_t` and `uvec2`".to_owned(),
            )),
        }
    }

    /// How many components a scalar, vector or matrix has when nothing is specialized.
    pub fn component_count(&self, ty: Type) -> Option<u32> {
        match self.ir.types.kind(ty) {
            TypeKind::Numeric => Some(ty.rows() * ty.columns()),
            TypeKind::LongVector { length, .. } => self.ir.default_integer(length).map(|length| length.max(1) as u32),
            _ => None,
        }
    }

    /// Whether both types are long or cooperative vectors, of one length.
    pub fn are_twin_vectors(&self, a: Type, b: Type) -> bool {
        matches!((self.ir.types.kind(a), self.ir.types.kind(b)), (TypeKind::LongVector { length: a, .. }, TypeKind::LongVector { length: b, .. }) if a == b)
    }

    fn check_components(&mut self, ty: Type, arguments: List, token: TokenId) -> Result<(), Fault> {
        let first = self.argument_type(arguments, 0);
        if arguments.len == 1
            && (self.same_shape(first, ty)
                || self.are_twin_vectors(first, ty)
                || (first.is_scalar() && !ty.is_vector()))
        {
            return Ok(());
        }
        if ty.is_vector() && arguments.len > 1 && !self.require_arithmetic(ty, token, "putting together a") {
            return Err(None);
        }
        let Some(wanted) = self.component_count(ty) else {
            return Err(Some("takes one scalar, or a vector of its own length".to_owned()));
        };
        let mut given = 0_u32;
        for index in 0..arguments.len as usize {
            let argument = self.argument_type(arguments, index);
            let Some(count) = self.component_count(argument) else {
                return Err(Some(format!("cannot be made of a `{}`", self.spell(argument))));
            };
            if given >= wanted {
                return Err(Some(format!("has {wanted} components, so argument {} is one too many", index + 1)));
            }
            if ty.is_matrix() && argument.is_matrix() {
                return if arguments.len == 1 {
                    Ok(())
                } else {
                    Err(Some("that is made of a matrix takes no other argument".to_owned()))
                };
            }
            given = given.saturating_add(count);
        }
        if wanted as usize > Instruction::MAX_OPERANDS {
            return Err(Some(format!("has more than the limit of {} components", Instruction::MAX_OPERANDS)));
        }
        if given < wanted && !(arguments.len == 1 && first.is_scalar()) {
            return Err(Some(format!("needs {wanted} components, and these arguments have {given}")));
        }
        Ok(())
    }

    /// Converts each argument to its element or member. An array without a size gets it here.
    fn check_parts(&mut self, ty: &mut Type, arguments: List, token: TokenId) -> Result<(), Fault> {
        let wanted = match self.ir.types.kind(*ty) {
            TypeKind::Array { element, length } => {
                let element = self.with_sizes_of(element, self.argument_type(arguments, 0));
                let length = length.unwrap_or_else(|| self.ir.u32(arguments.len));
                *ty = self.ir.array(element, Some(length));
                self.array_length(*ty).ok_or_else(|| "has a specialized size, so it has no constructor".to_owned())?
            }
            TypeKind::Struct(id) => self.structs.members(id).len() as u32,
            _ => 0,
        };
        if wanted != arguments.len {
            return Err(Some(format!("needs {wanted} arguments, not {}", arguments.len)));
        }
        if self.ir.types.contents(*ty).opaque {
            return Err(Some("holds an opaque type, so it has no constructor".to_owned()));
        }
        if !self.require_arithmetic(*ty, token, "putting together a") {
            return Err(None);
        }
        for index in 0..arguments.len {
            let (argument, part) =
                (self.argument(arguments, index as usize), self.ir.types.part(*ty, index).unwrap_or(Type::ERROR));
            let converted = self.coerce(argument, part, self.node(argument).token, "use");
            self.set_argument(arguments, index as usize, converted);
        }
        if self.any_poison(arguments) { Err(None) } else { Ok(()) }
    }

    /// `sampler2D(texture, sampler)`.
    fn check_combined_sampler(&mut self, image: Image, arguments: List, token: TokenId) -> Result<(), Fault> {
        if !self.require(&const { Gate::ALWAYS.vulkan() }, token, "a sampler's constructor") {
            return Err(None);
        }
        let kind = |index| self.ir.types.kind(self.argument_type(arguments, index));
        if arguments.len == 2
            && kind(0) == TypeKind::Image(Image { depth: false, ..image })
            && matches!(kind(1), TypeKind::Sampler { .. })
        {
            return Ok(());
        }
        Err(Some("is made of a texture of the same kind and a `sampler` or `samplerShadow`".to_owned()))
    }
}
