//! Members, swizzles, indices and `.length()` (GLSL 4.60 §5.5 to §5.7).

use halfshade_ir::spv::StorageClass;
use halfshade_ir::{Operand, Scalar, Type, TypeKind};

use super::{Binary, Node, NodeId, NodeKind};
use crate::extension::Ext;
use crate::language::heap;
use crate::parse::{Marks, Parser, Precision, TokenId, Variable};
use crate::table::gate::{Gate, NEVER};
use crate::table::variable::VariableRow;

const SCALAR_SWIZZLES: Gate = Gate::since(420, NEVER).or(&[Ext::ARB_shading_language_420pack]);
const RUN_TIME_DESCRIPTOR_ARRAYS: Gate = Gate::extension(&[Ext::EXT_nonuniform_qualifier]);
const WIDE_INDICES: Gate = Gate::extension(&[Ext::EXT_shader_64bit_indexing]);
const INDEXED_DESCRIPTORS: Gate =
    Gate::since(400, 320).or(&[Ext::EXT_gpu_shader5, Ext::OES_gpu_shader5, Ext::ARB_gpu_shader5, Ext::NV_gpu_shader5]);

#[derive(Clone, Copy)]
pub struct Swizzle {
    components: [u8; 4],
    len: u8,
}

impl Swizzle {
    /// The swizzle that `name` spells for a vector of `size` components.
    fn parse(name: &str, size: u32) -> Result<Swizzle, &'static str> {
        let mut swizzle = Swizzle { components: [0; 4], len: name.len().min(4) as u8 };
        let mut sets = 0_u8;
        for (index, letter) in name.bytes().enumerate() {
            let position = b"xyzwrgbastpq"
                .iter()
                .position(|&known| known == letter)
                .ok_or("is no member or swizzle of this type")?;
            *swizzle.components.get_mut(index).ok_or("has more than four components")? = position as u8 % 4;
            sets |= 1 << (position / 4);
        }
        if !sets.is_power_of_two() {
            return Err("mixes letters of different sets");
        }
        if swizzle.components().iter().any(|&component| u32::from(component) >= size) {
            Err("names a component that this type lacks")
        } else {
            Ok(swizzle)
        }
    }

    #[inline]
    pub fn components(&self) -> &[u8] {
        &self.components[..self.len.into()]
    }

    pub fn repeats(&self) -> bool {
        self.components().iter().fold(0_u8, |seen, component| seen | 1 << component).count_ones() != self.len.into()
    }
}

impl Parser {
    /// A part of `base`, which is in memory if `base` is.
    #[inline]
    fn within(&self, base: NodeId, kind: NodeKind, ty: Type, token: TokenId) -> Node {
        let base = self.node(base);
        Node { kind, ty, token, depth: base.depth + 1, ..*base }
    }

    /// `base.name`.
    pub(super) fn field(&mut self, mut base: NodeId, name: TokenId) -> NodeId {
        let ty = self.node(base).ty;
        let id = match self.ir.types.kind(ty) {
            TypeKind::Numeric if !ty.is_matrix() => return self.swizzle(base, name, ty.rows()),
            TypeKind::Struct(id) => id,
            TypeKind::Reference(id) => {
                let reference = self.node(base);
                let own = if matches!(reference.kind, NodeKind::Variable(_)) {
                    Marks::MEMORY | Marks::NON_UNIFORM
                } else {
                    Marks::NON_UNIFORM
                };
                let (marks, class) = (reference.marks & own, Some(StorageClass::PhysicalStorageBuffer));
                let block = self.within(base, NodeKind::Dereference(base), self.ir.types.get_struct(id).ty, name);
                base = self.add_node(Node { marks, class, constant: false, cheap: false, ..block });
                id
            }
            TypeKind::Error => return base,
            _ => {
                let buffer = heap::buffer_of(self, ty).filter(|_| heap::holds(self, base));
                let Some(((class, block), id)) =
                    buffer.and_then(|buffer| Some((buffer, self.ir.types.as_struct(buffer.1)?)))
                else {
                    return self.fail(name, format!("a `{}` has no members", self.spell(ty)));
                };
                let block = self.within(base, NodeKind::Dereference(base), block, name);
                base = self.add_node(Node { class: Some(class), cheap: false, ..block });
                id
            }
        };
        match self.structs.find(id, self.token(name).symbol()) {
            Some(index) => self.member(base, index, name),
            None => self.fail(name, format!("`{}` has no member `{}`", self.spell(ty), self.text(name))),
        }
    }

    pub(super) fn member(&mut self, base: NodeId, index: u32, token: TokenId) -> NodeId {
        let Some(id) = self.ir.types.as_struct(self.node(base).ty) else { return self.poison(token) };
        let (ty, info) = (self.ir.types.members(id)[index as usize].ty, self.structs.members(id)[index as usize]);
        if ty == Type::ERROR || info.builtin.is_some_and(|row| !self.require_name(row.gate, token)) {
            return self.poison(token);
        }
        let node = self.within(base, NodeKind::Part(base, index), ty, token);
        self.add_node(Node { marks: node.marks | info.marks, precision: info.precision, ..node })
    }

    fn swizzle(&mut self, mut base: NodeId, name: TokenId, size: u32) -> NodeId {
        let ty = self.node(base).ty;
        let mut swizzle = match Swizzle::parse(self.text(name), size) {
            Ok(swizzle) => swizzle,
            Err(fault) => {
                return self.fail(name, format!("`{}` {fault}: it is a `{}`", self.text(name), self.spell(ty)));
            }
        };
        let result = Type::vector(self.ir.types.component(ty).unwrap_or(Scalar::F32), swizzle.len.into());
        if swizzle.len > 1 && !self.require_arithmetic(ty, name, "a swizzle of a") {
            return self.poison(name);
        }
        if ty.is_scalar() {
            self.require(&SCALAR_SWIZZLES, name, "a swizzle of a scalar");
            self.node_stack.push(base);
            let arguments = self.take_arguments(self.node_stack.len() - 1);
            return if swizzle.len == 1 { base } else { self.construct(result, arguments, name) };
        }
        if let NodeKind::Swizzle(inner, outer) = self.node(base).kind {
            swizzle.components = swizzle.components.map(|component| outer.components[usize::from(component)]);
            base = inner;
        }
        let kind = if swizzle.len == 1 {
            NodeKind::Part(base, swizzle.components[0].into())
        } else {
            NodeKind::Swizzle(base, swizzle)
        };
        self.add_node(self.within(base, kind, result, name))
    }

    /// The number of elements, columns or components, where it is known now.
    fn part_count(&self, ty: Type) -> Option<u32> {
        match self.ir.types.kind(ty) {
            TypeKind::Numeric => Some(if ty.is_matrix() { ty.columns() } else { ty.rows() }),
            TypeKind::LongVector { length, .. } => self.ir.bits(length).map(|length| length as u32),
            _ => self.array_length(ty),
        }
    }

    /// `base[index]`.
    pub(super) fn index(&mut self, base: NodeId, index: NodeId, token: TokenId) -> NodeId {
        let (ty, index_type) = (self.node(base).ty, self.node(index).ty);
        if ty == Type::ERROR || index_type == Type::ERROR {
            return self.poison(token);
        }
        let element = match (self.ir.types.kind(ty), self.ir.types.part(ty, 0)) {
            (TypeKind::Reference(_), _) => return self.binary(Binary::Add, base, index, token),
            (TypeKind::Struct(_), _) | (_, None) => {
                return self.fail(token, format!("a `{}` cannot be indexed", self.spell(ty)));
            }
            (_, Some(element)) => element,
        };
        if !matches!(index_type, Type::I32 | Type::U32) && !self.check_index_type(index_type, token) {
            return self.poison(token);
        }
        if ty.is_numeric() && !self.require_arithmetic(ty, token, "indexing a") {
            return self.poison(token);
        }
        match self.static_value(index).and_then(|value| self.ir.integer(value)) {
            Some(position) => self.constant_index(base, position, index, element, token),
            None => self.dynamic_index(base, index, element, token),
        }
    }

    fn check_index_type(&mut self, ty: Type, token: TokenId) -> bool {
        let is_wide = ty.scalar().is_some_and(|scalar| scalar.bits() == 64);
        self.ensure(self.is_integer_scalar(ty), token, "an index must be a scalar integer")
            && (!is_wide || self.require(&WIDE_INDICES, token, "a 64-bit index"))
    }

    fn constant_index(
        &mut self,
        mut base: NodeId,
        position: i128,
        index: NodeId,
        element: Type,
        token: TokenId,
    ) -> NodeId {
        let ty = self.node(base).ty;
        // A length that is a specialization constant itself is held to its default; an expression is not.
        let default = self.ir.types.as_array(ty).and_then(|(_, length)| self.ir.default_bits(length?));
        let count = self.part_count(ty);
        if default.is_some_and(|length| position >= length.into()) {
            return self.fail(token, format!("index {position} is outside the default size of this array"));
        }
        if position < 0 || count.is_some_and(|count| position >= count.into()) {
            return self.fail(token, format!("index {position} is outside this `{}`", self.spell(ty)));
        }
        if self.is_unsized(ty) {
            self.note_implicit_length(base, (position + 1).min(i32::MAX.into()) as u32, token);
        }
        // Only a pointer can be indexed past the default of a specialized size.
        if position > Operand::MAX_LITERAL.into()
            || (count.is_none() && self.node(base).class.is_none() && self.ir.types.as_array(ty).is_some())
        {
            return self.indexed(base, index, element, token);
        }
        let mut position = position as u32;
        if let NodeKind::Swizzle(inner, swizzle) = self.node(base).kind {
            (base, position) = (inner, swizzle.components[position as usize].into());
        }
        self.add_node(self.within(base, NodeKind::Part(base, position), element, token))
    }

    /// Where the length of an array without a size is kept, and its row if it is a built-in.
    fn length_slot(&mut self, array: NodeId) -> Option<(&mut u32, Option<&'static VariableRow>)> {
        match self.node(array).kind {
            NodeKind::Variable(id) => {
                Some(self.variable_mut(id)).map(|variable| (&mut variable.implicit_length, variable.builtin))
            }
            // The inner dimension of a per-view array.
            NodeKind::Part(base, _) | NodeKind::Index(base, _)
                if self.node(base).marks.contains(Marks::PER_VIEW)
                    && self.ir.types.as_array(self.node(base).ty).is_some() =>
            {
                self.length_slot(base)
            }
            NodeKind::Part(block, index) => {
                let info = self.structs.member_mut(self.ir.types.as_struct(self.node(block).ty)?, index);
                Some((&mut info.implicit_length, info.builtin))
            }
            _ => None,
        }
    }

    fn note_implicit_length(&mut self, array: NodeId, length: u32, token: TokenId) {
        let Some((slot, builtin)) = self.length_slot(array) else { return };
        *slot = length.max(*slot);
        if let Some(row) = builtin {
            self.check_builtin_length(row, length, token);
        }
    }

    /// Whether a node is the last member of a buffer, whose length the buffer's size gives.
    pub fn is_run_time_sized(&self, array: NodeId) -> bool {
        let Node { kind: NodeKind::Part(block, index), class: Some(class), .. } = *self.node(array) else {
            return false;
        };
        let in_buffer = matches!(class, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer)
            || heap::holds(self, array)
            || (class == StorageClass::Uniform && self.names_extension(Ext::EXT_uniform_buffer_unsized_array));
        in_buffer
            && self
                .ir
                .types
                .as_struct(self.node(block).ty)
                .is_some_and(|id| self.structs.members(id).len() == index as usize + 1)
    }

    fn dynamic_index(&mut self, base: NodeId, index: NodeId, element: Type, token: TokenId) -> NodeId {
        let array = *self.node(base);
        let is_resource = matches!(
            array.class,
            Some(StorageClass::Uniform | StorageClass::StorageBuffer | StorageClass::UniformConstant)
        );
        let is_descriptor = is_resource
            && matches!(array.kind, NodeKind::Variable(_))
            && !self.ir.types.without_arrays(array.ty).is_numeric();
        if is_descriptor && self.static_value(index).is_none() {
            self.require(&INDEXED_DESCRIPTORS, token, "indexing this array with a variable");
        }
        if self.is_unsized(array.ty) {
            let is_arrayed = matches!(array.kind, NodeKind::Variable(id) if self.is_arrayed_io(self.variable(id).storage, array.marks));
            if is_descriptor {
                if !heap::holds(self, base) {
                    self.require(&RUN_TIME_DESCRIPTOR_ARRAYS, token, "a variable index into an array without a size");
                }
            } else if !self.is_run_time_sized(base) && !is_arrayed {
                return self.fail(token, "this array must be given a size before it is indexed with a variable");
            }
            if let Some((slot, _)) = self.length_slot(base).filter(|_| !is_arrayed) {
                *slot = Variable::RUN_TIME;
            }
        }
        self.indexed(base, index, element, token)
    }

    fn indexed(&mut self, mut base: NodeId, mut index: NodeId, element: Type, token: TokenId) -> NodeId {
        // SPIR-V reads every index as signed.
        if self.node(index).ty.scalar().is_some_and(|scalar| scalar.bits() < 32) {
            index = self.convert(index, Scalar::I32);
        }
        let array = *self.node(base);
        if self.promotes_indices && self.node(index).ty == Type::U32 && self.ir.types.as_array(array.ty).is_some() {
            index = self.convert(index, Scalar::U64);
        }
        match array.kind {
            NodeKind::Swizzle(inner, swizzle) if array.class.is_some() => {
                let parts: Vec<Operand> =
                    swizzle.components().iter().map(|&component| self.ir.i32(component.into()).into()).collect();
                let map = self.ir.composite(Type::vector(Scalar::I32, parts.len() as u32), &parts);
                let map = self.value_node(map, token);
                (base, index) = (inner, self.indexed(map, index, Type::I32, token));
            }
            _ if array.class.is_none() && !array.ty.is_vector() => {
                let class = Some(if self.static_value(base).is_some() {
                    StorageClass::Private
                } else {
                    StorageClass::Function
                });
                let spill = self.within(base, NodeKind::Spill(base), array.ty, token);
                base = self.push_node(Node { class, marks: array.marks | Marks::CONST, ..spill });
            }
            _ => {}
        }
        let (node, position) = (self.within(base, NodeKind::Index(base, index), element, token), self.node(index));
        self.add_node(Node {
            marks: node.marks | (position.marks & Marks::NON_UNIFORM),
            depth: node.depth.max(position.depth + 1),
            constant: node.constant && position.constant,
            cheap: false,
            ..node
        })
    }

    /// `base.length()` or `base.length64()`.
    pub(super) fn length(&mut self, base: NodeId, token: TokenId) -> NodeId {
        let is_wide = self.text(token) != "length" && self.require_name(&WIDE_INDICES, token);
        let scalar = if is_wide { Scalar::I64 } else { Scalar::I32 };
        let ty = self.node(base).ty;
        let length = match self.ir.types.kind(ty) {
            TypeKind::Error => return base,
            TypeKind::Numeric if !ty.is_scalar() => self.part_count(ty).map(|count| self.ir.u32(count)),
            TypeKind::Array { length, .. } => length,
            TypeKind::LongVector { length, .. } => Some(length),
            TypeKind::CooperativeMatrix(_) => None,
            _ => return self.fail(token, format!("a `{}` has no `length()`", self.spell(ty))),
        };
        if let Some(length) = length {
            let length = self.ir.convert(length, scalar);
            return self.value_node(length, token);
        }
        if self.is_unsized(ty) {
            if !self.is_run_time_sized(base) {
                return self.fail(token, "this array must be given a size before `length()` is used on it");
            }
            if self.node(base).class == Some(StorageClass::PhysicalStorageBuffer) {
                return self.fail(token, "an array behind a buffer reference has no known length");
            }
            if self.node(base).class != Some(StorageClass::StorageBuffer) {
                return self.fail(token, "only in a `buffer` block does an array without a size have a length");
            }
            self.note_implicit_length(base, Variable::RUN_TIME, token);
        }
        let node = self.derived(NodeKind::Length(base), Type::of(scalar), token, &[base]);
        self.add_node(Node { constant: !self.is_unsized(ty), cheap: false, precision: Precision::High, ..node })
    }
}
