//! Reading and writing memory. An l-value stays a [`Place`] until it is read, written or passed.

use halfshade_ir::spv::memory_access::{MAKE_AVAILABLE, MAKE_VISIBLE, NON_PRIVATE, NONTEMPORAL, VOLATILE};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Flags, Operand, Scalar, Stage, Type, Value};

use crate::expression::{NodeId, NodeKind};
use crate::extension::Ext;
use crate::language::{barrier, heap};
use crate::parse::{Marks, Parser, VariableId};

/// A node in memory, with its indices evaluated. For a swizzle, the pointer is to the whole vector.
#[derive(Clone, Copy)]
pub struct Place {
    pub node: NodeId,
    pub pointer: Value,
}

/// The scope at which accesses with these marks are coherent under the Vulkan memory model.
fn coherence_scope(marks: Marks) -> Option<u32> {
    let scopes = [
        (Marks::COHERENT | Marks::VOLATILE | Marks::QUEUE_FAMILY_COHERENT, barrier::QUEUE_FAMILY),
        (Marks::DEVICE_COHERENT, barrier::DEVICE),
        (Marks::WORKGROUP_COHERENT, barrier::WORKGROUP),
        (Marks::SUBGROUP_COHERENT, barrier::SUBGROUP),
        (Marks::SHADER_CALL_COHERENT, barrier::SHADER_CALL),
    ];
    scopes.iter().find(|scope| marks.intersects(scope.0)).map(|scope| scope.1)
}

impl Parser {
    #[inline]
    pub fn place(&mut self, node: NodeId) -> Place {
        let pointer = match self.node(node).kind {
            NodeKind::Variable(id) => self.variable_pointer(id),
            NodeKind::Swizzle(base, _) => self.pointer(base),
            _ => self.pointer(node),
        };
        Place { node, pointer }
    }

    #[inline]
    fn variable_pointer(&mut self, id: VariableId) -> Value {
        let value = self.variable(id).value;
        if self.ir[value].op == Op::Dereference { heap::enter(self, value) } else { value }
    }

    /// The pointer to the block of a buffer whose descriptor is in a heap. It takes the place of a variable.
    #[cold]
    fn buffer_pointer(&mut self, block: NodeId, descriptor: NodeId) -> Value {
        let (node, descriptor) = (*self.node(block), self.pointer(descriptor));
        let class = node.class.unwrap_or(StorageClass::StorageBuffer);
        let pointer = self.ir.pointer(Op::Dereference, class, node.ty, &[descriptor.into()]);
        if let Some(id) = self.ir.types.as_struct(node.ty).filter(|_| class == StorageClass::StorageBuffer) {
            let common = self.structs.members(id).iter().fold(Marks::MEMORY, |all, member| all & member.marks);
            for decoration in (node.marks & Marks::MEMORY | common).decorations(self.ir.vulkan_memory_model) {
                self.ir.decorate(pointer, decoration, &[]);
            }
        }
        pointer
    }

    /// The pointer to a node in memory that is no swizzle.
    pub fn pointer(&mut self, id: NodeId) -> Value {
        let start = self.operand_stack.len();
        self.push_path(id);
        let (node, root) = (*self.node(id), self.operand_stack[start].value());
        let mut pointer = root;
        if self.operand_stack.len() > start + 1 {
            let class = self.ir[root].class().unwrap_or(StorageClass::Function);
            pointer = self.ir.pointer(Op::AccessChain, class, node.ty, &self.operand_stack[start..]);
            self.ir[pointer].flags = node.flags() & Flags::NON_UNIFORM;
        }
        self.operand_stack.truncate(start);
        pointer
    }

    /// Pushes the root pointer of a node in memory, and then its indices.
    fn push_path(&mut self, id: NodeId) {
        let node = self.node(id);
        let step = match node.kind {
            NodeKind::Variable(variable) => self.variable_pointer(variable),
            NodeKind::Part(base, index) => {
                self.push_path(base);
                self.ir.constant(Scalar::I32, index.into())
            }
            NodeKind::Index(base, index) => {
                self.push_path(base);
                self.value(index)
            }
            NodeKind::Dereference(descriptor) if node.class != Some(StorageClass::PhysicalStorageBuffer) => {
                self.buffer_pointer(id, descriptor)
            }
            NodeKind::Dereference(reference) => {
                let (ty, reference) = (node.ty, self.value(reference));
                self.ir.pointer(Op::Dereference, StorageClass::PhysicalStorageBuffer, ty, &[reference.into()])
            }
            NodeKind::Spill(operand) => self.spill(operand),
            _ => self.spill(id),
        };
        self.operand_stack.push(step.into());
    }

    /// A variable that holds the node's value. A constant has one for the whole module, which is never written.
    fn spill(&mut self, id: NodeId) -> Value {
        let ty = self.node(id).ty;
        if let Some(constant) = self.static_value(id) {
            return *self
                .tables
                .entry(constant)
                .or_insert_with(|| self.ir.global_variable(StorageClass::Private, ty, Some(constant)));
        }
        let (value, variable) = (self.value(id), self.ir.local_variable(ty));
        self.ir.effect(Op::Store, &[variable.into(), value.into()]);
        variable
    }

    /// The memory access mask of a read or a write of a node, and the scope that goes with it.
    #[inline]
    pub fn memory_access(&mut self, id: NodeId, is_write: bool) -> (u32, Option<Value>) {
        let node = self.node(id);
        let mut marks = node.marks;
        let mask = if marks.contains(Marks::NONTEMPORAL) && node.class != Some(StorageClass::UniformConstant) {
            NONTEMPORAL
        } else {
            0
        };
        if !self.ir.vulkan_memory_model {
            return (mask, None);
        }
        match node.class {
            Some(StorageClass::Workgroup) if !marks.intersects(Marks::ANY_COHERENT) => {
                marks |= Marks::WORKGROUP_COHERENT
            }
            Some(
                StorageClass::Workgroup
                | StorageClass::Uniform
                | StorageClass::StorageBuffer
                | StorageClass::PhysicalStorageBuffer,
            ) => {}
            Some(StorageClass::Input) if marks.contains(Marks::VOLATILE) => return (VOLATILE, None),
            _ => return (mask, None),
        }
        let (bits, scope) =
            self.model_operands(marks, [VOLATILE, NON_PRIVATE, if is_write { MAKE_AVAILABLE } else { MAKE_VISIBLE }]);
        (mask | bits, scope)
    }

    /// What the Vulkan memory model makes of the marks of an access: a mask of the given bits, and its scope.
    #[inline]
    pub fn model_operands(
        &mut self,
        marks: Marks,
        [volatile, non_private, coherent]: [u32; 3],
    ) -> (u32, Option<Value>) {
        let scope = coherence_scope(marks);
        let mut mask = scope.map_or(0, |_| non_private | coherent);
        mask |= if marks.contains(Marks::VOLATILE) { volatile } else { 0 };
        mask |= if marks.contains(Marks::NON_PRIVATE) { non_private } else { 0 };
        (mask, scope.map(|scope| self.ir.u32(scope)))
    }

    /// Appends a load or a store, with the memory access operands that the node calls for.
    #[inline]
    fn access(&mut self, op: Op, ty: Type, node: NodeId, operands: &[Operand]) -> Value {
        let (mask, scope) = self.memory_access(node, op == Op::Store);
        if mask == 0 {
            return self.ir.emit(op, ty, operands);
        }
        let operands: Vec<Operand> =
            operands.iter().copied().chain([Operand::literal(mask)]).chain(scope.map(Operand::from)).collect();
        self.ir.emit(op, ty, &operands)
    }

    #[cold]
    fn check_readable(&mut self, id: NodeId) {
        let node = *self.node(id);
        if node.marks.contains(Marks::EXPLICIT_INTERPOLATION) {
            self.error(node.token, "this input can be read only through `interpolateAtVertexAMD`");
        }
        let is_mesh = self.dialect.stage == Stage::Mesh && !self.dialect.has(Ext::NV_mesh_shader);
        if is_mesh && node.class == Some(StorageClass::Output) {
            self.error_with_hint(node.token, "a mesh shader cannot read its outputs", "keep the value in a variable");
        }
        let contents = self.ir.types.contents(node.ty);
        if contents.opaque && (contents.depth > 0 || heap::buffer_of(self, node.ty).is_some()) && heap::holds(self, id)
        {
            self.error(node.token, "this holds descriptors, so it cannot be read as a whole");
        }
        if self.ir.types.component(node.ty).is_none() {
            self.require_sized(node.ty, node.token);
            self.require_arithmetic(node.ty, node.token, "copying a whole");
        }
    }

    #[inline]
    pub fn load(&mut self, place: &Place) -> Value {
        let node = *self.node(place.node);
        if !node.ty.is_numeric()
            || node.marks.contains(Marks::EXPLICIT_INTERPOLATION)
            || node.class == Some(StorageClass::Output)
        {
            self.check_readable(place.node);
        }
        self.flagged(&node, |parser| {
            let whole = parser.access(Op::Load, parser.ir[place.pointer].ty, place.node, &[place.pointer.into()]);
            if let NodeKind::Swizzle(_, swizzle) = node.kind {
                parser.shuffle(whole, swizzle.components())
            } else {
                whole
            }
        })
    }

    /// A swizzle is written component by component, so that nothing else is read or written.
    #[inline]
    pub fn store(&mut self, place: &Place, value: Value) {
        let node = *self.node(place.node);
        match node.kind {
            NodeKind::Swizzle(_, swizzle) if !self.is_identity(self.ir[place.pointer].ty, swizzle.components()) => {
                for (index, &component) in swizzle.components().iter().enumerate() {
                    let (part, component) = (self.ir.extract(value, index as u32), self.ir.i32(component.into()));
                    let class = node.class.unwrap_or(StorageClass::Function);
                    let pointer = self.ir.pointer(
                        Op::AccessChain,
                        class,
                        node.ty.part(),
                        &[place.pointer.into(), component.into()],
                    );
                    self.ir[pointer].flags = node.flags() & Flags::NON_UNIFORM;
                    self.store_through(place.node, pointer, part);
                }
            }
            _ => self.store_through(place.node, place.pointer, value),
        }
    }

    #[inline]
    fn store_through(&mut self, node: NodeId, pointer: Value, value: Value) {
        let store = self.access(Op::Store, Type::VOID, node, &[pointer.into(), value.into()]);
        self.ir[store].flags =
            if self.node(node).marks.contains(Marks::PRECISE) { Flags::PRECISE } else { Flags::empty() };
    }

    fn is_identity(&self, vector: Type, components: &[u8]) -> bool {
        vector.rows() as usize == components.len() && components.iter().copied().eq(0..components.len() as u8)
    }

    /// Some of a vector's components: one as a scalar, or up to four as a vector.
    pub fn shuffle(&mut self, vector: Value, components: &[u8]) -> Value {
        let ty = self.ir[vector].ty;
        if self.is_identity(ty, components) {
            return vector;
        }
        if let [component] = components {
            return self.ir.extract(vector, (*component).into());
        }
        let mut operands = [Operand::from(vector); 6];
        for (operand, &component) in operands[2..].iter_mut().zip(components) {
            *operand = Operand::literal(component.into());
        }
        let result = Type::vector(self.ir.types.component(ty).unwrap_or(Scalar::F32), components.len() as u32);
        self.ir.op(Op::VectorShuffle, result, &operands[..2 + components.len()])
    }
}
