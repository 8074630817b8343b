//! Describes types as the source has them. A debugger takes their layout from the module's own decorations.

use halfshade_ir::debug::{Position, Tables};
use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Map, Scalar, StructId, Type, TypeKind, Value};

use super::{Info, PUBLIC};
use crate::context::{Context, Id};

/// Values of `DebugBaseTypeAttributeEncoding`.
const BOOLEAN: u32 = 2;
const FLOAT: u32 = 3;
const SIGNED: u32 = 4;
const UNSIGNED: u32 = 6;
/// A value of `DebugCompositeType`.
const STRUCTURE: u32 = 1;
/// The depth at which a chain of buffer references is cut by a forward reference, to bound the writer's stack.
const CHAIN_DEPTH: usize = 64;

#[derive(Default)]
pub struct Types {
    ids: Map<Type, Id>,
    /// The ids set aside for the blocks that references lead to.
    promised: Map<StructId, Id>,
    /// The blocks that wait until the outermost type is described.
    deferred: Vec<Type>,
    depth: usize,
}

impl Context<'_> {
    pub(super) fn describe_type(&mut self, tables: &Tables, ty: Type) -> Id {
        let id = self.inner_type(tables, ty);
        while let Some(block) = self.b.debug.types.deferred.pop() {
            self.inner_type(tables, block);
        }
        id
    }

    fn described(&self, ty: Type) -> Option<Id> {
        self.b.debug.types.ids.get(&ty).copied()
    }

    fn inner_type(&mut self, tables: &Tables, ty: Type) -> Id {
        if let Some(id) = self.described(ty) {
            return id;
        }
        self.b.debug.types.depth += 1;
        let id = match self.module.types.kind(ty) {
            TypeKind::Void | TypeKind::Error => self.ty(ty),
            TypeKind::Numeric => self.numeric_type(tables, ty),
            TypeKind::Array { element, length } => self.array_type(tables, element, length),
            TypeKind::LongVector { component, length, .. } => {
                self.array_type(tables, Type::of(component), Some(length))
            }
            TypeKind::Struct(id) => self.struct_type(tables, id),
            TypeKind::Reference(block) => self.reference_type(tables, ty, block),
            _ => self.opaque_type(tables, ty),
        };
        self.b.debug.types.depth -= 1;
        self.b.debug.types.ids.insert(ty, id);
        id
    }

    fn numeric_type(&mut self, tables: &Tables, ty: Type) -> Id {
        if let Some(scalar) = ty.scalar().filter(|_| ty.is_scalar()) {
            let encoding = match scalar {
                Scalar::Bool => BOOLEAN,
                _ if scalar.is_float() => FLOAT,
                _ if scalar.is_signed() => SIGNED,
                _ => UNSIGNED,
            };
            let name = self.string(&(tables.spell)(self.module, ty));
            let [size, encoding, flags] = [scalar.bits(), encoding, 0].map(|number| self.number(number));
            return self.describe(Info::TypeBasic, &[name, size, encoding, flags]);
        }
        let part = self.inner_type(tables, ty.part());
        if ty.is_vector() {
            let rows = self.number(ty.rows());
            return self.describe(Info::TypeVector, &[part, rows]);
        }
        let boolean = self.ty(Type::BOOL);
        let start = self.open_result(boolean, 0);
        let (column_major, columns) = (self.close_unique(Op::ConstantTrue, start, 2), self.number(ty.columns()));
        self.describe(Info::TypeMatrix, &[part, columns, column_major])
    }

    fn array_type(&mut self, tables: &Tables, element: Type, length: Option<Value>) -> Id {
        let element = self.inner_type(tables, element);
        let length = match length {
            Some(length) => self.id(length),
            None => self.number(0),
        };
        self.describe_once(Info::TypeArray, &[element, length])
    }

    /// The operands of a `DebugTypeComposite` before its members.
    fn composite_head(&mut self, name: &str, linkage_name: &str, position: Position, size: Id) -> Vec<Id> {
        let [source, line, column] = self.position(position);
        let (name, linkage_name) = (self.string(name), self.string(linkage_name));
        vec![
            name,
            self.number(STRUCTURE),
            source,
            line,
            column,
            self.b.debug.unit,
            linkage_name,
            size,
            self.number(PUBLIC),
        ]
    }

    /// By the specification, an opaque type has no size and no members, and `@` before its linkage name.
    fn opaque_type(&mut self, tables: &Tables, ty: Type) -> Id {
        let (name, size) = ((tables.spell)(self.module, ty), self.describe_once(Info::None, &[]));
        let operands = self.composite_head(&name, &format!("@{name}"), Position::default(), size);
        self.describe_once(Info::TypeComposite, &operands)
    }

    fn struct_type(&mut self, tables: &Tables, source: StructId) -> Id {
        let module = self.module;
        let (declaration, members) = (module.types.get_struct(source), module.types.members(source));
        let types: Vec<_> = members.iter().map(|member| self.inner_type(tables, member.ty)).collect();
        // A reference among the members may have led back here.
        if let Some(id) = self.described(declaration.ty) {
            return id;
        }
        let mut positions = tables.structs.get(&source).into_iter().flatten().copied();
        let (name, zero) = (module.text(declaration.name), self.number(0));
        let mut operands = self.composite_head(name, name, positions.next().unwrap_or_default(), zero);
        for (member, ty) in members.iter().zip(types) {
            let [source, line, column] = self.position(positions.next().unwrap_or_default());
            let (name, flags) = (self.string(module.text(member.name)), self.number(PUBLIC));
            operands.push(self.describe(Info::TypeMember, &[name, ty, source, line, column, zero, zero, flags]));
        }
        let id = self.b.debug.types.promised.get(&source).copied().unwrap_or_else(|| self.fresh());
        self.describe_as(Op::ExtInst, id, Info::TypeComposite, &operands)
    }

    /// A forward reference needs an extension of the device, so one is made only where the block cannot come first.
    fn reference_type(&mut self, tables: &Tables, ty: Type, block: StructId) -> Id {
        let pointee = self.module.types.get_struct(block).ty;
        if self.described(pointee).is_none() && !self.b.debug.types.promised.contains_key(&block) {
            let id = self.fresh();
            self.b.debug.types.promised.insert(block, id);
            if self.b.debug.types.depth < CHAIN_DEPTH {
                self.inner_type(tables, pointee);
            } else {
                self.b.debug.types.deferred.push(pointee);
            }
        }
        if let Some(id) = self.described(ty) {
            return id;
        }
        let (op, pointee) = match self.described(pointee) {
            Some(id) => (Op::ExtInst, id),
            None => {
                self.b.needs.require_extension("SPV_KHR_relaxed_extended_instruction");
                (Op::ExtInstWithForwardRefsKHR, self.b.debug.types.promised[&block])
            }
        };
        let operands = [pointee, self.number(StorageClass::PhysicalStorageBuffer.0.into()), self.number(0)];
        let id = self.fresh();
        self.describe_as(op, id, Info::TypePointer, &operands)
    }
}
