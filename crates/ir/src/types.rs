//! Types. Scalars, vectors and matrices are encoded in their ids; the others are interned.

use crate::layout::Rule;
use crate::spv::{Dim, ImageFormat, Op};
use crate::{Annotation, List, Map, Name, Operand, Scalar, ScalarSet, Value};

/// Two types are the same exactly when their ids are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(pub(crate) u32);

const END_OF_NUMERIC: u32 = Scalar::ALL.len() as u32 * 16;

impl Type {
    pub const BOOL: Type = Type::of(Scalar::Bool);
    pub const I32: Type = Type::of(Scalar::I32);
    pub const U32: Type = Type::of(Scalar::U32);
    pub const F32: Type = Type::of(Scalar::F32);
    pub const VOID: Type = Type(END_OF_NUMERIC);
    /// The type of an expression whose error has been reported. No finished module has it.
    pub const ERROR: Type = Type(END_OF_NUMERIC + 1);
    const FIRST_INTERNED: u32 = END_OF_NUMERIC + 2;

    pub const fn of(scalar: Scalar) -> Type {
        Type::matrix(scalar, 1, 1)
    }

    /// A vector of 2 to 4 components, or a scalar for 1.
    pub const fn vector(scalar: Scalar, size: u32) -> Type {
        Type::matrix(scalar, 1, size)
    }

    /// A matrix of 2 to 4 columns, or a vector or scalar for 1.
    pub const fn matrix(scalar: Scalar, columns: u32, rows: u32) -> Type {
        debug_assert!(columns >= 1 && columns <= 4 && rows >= 1 && rows <= 4);
        Type((scalar as u32) << 4 | (columns - 1) << 2 | (rows - 1))
    }

    /// A dense index, below [`Types::count`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether this is a scalar, a vector or a matrix, Boolean or not.
    #[inline]
    pub const fn is_numeric(self) -> bool {
        self.0 < END_OF_NUMERIC
    }

    /// The component type of a scalar, vector or matrix.
    #[inline]
    pub const fn scalar(self) -> Option<Scalar> {
        if self.is_numeric() { Some(Scalar::ALL[(self.0 >> 4) as usize]) } else { None }
    }

    /// The size of a vector or of a matrix's column; 1 for any other type.
    #[inline]
    pub const fn rows(self) -> u32 {
        if self.is_numeric() { (self.0 & 3) + 1 } else { 1 }
    }

    /// The number of columns of a matrix; 1 for any other type.
    #[inline]
    pub const fn columns(self) -> u32 {
        if self.is_numeric() { (self.0 >> 2 & 3) + 1 } else { 1 }
    }

    #[inline]
    pub const fn is_scalar(self) -> bool {
        self.is_numeric() && self.0 & 15 == 0
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.columns() == 1 && self.rows() > 1
    }

    #[inline]
    pub const fn is_matrix(self) -> bool {
        self.columns() > 1
    }

    /// The numeric type of this one's shape with another component type.
    #[inline]
    pub const fn with_scalar(self, scalar: Scalar) -> Type {
        debug_assert!(self.is_numeric());
        Type((scalar as u32) << 4 | self.0 & 15)
    }

    /// A matrix's column type, or a vector's component type.
    #[inline]
    pub const fn part(self) -> Type {
        debug_assert!(self.is_numeric());
        Type(self.0 & if self.is_matrix() { !12 } else { !15 })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Image {
    pub sampled_type: Scalar,
    pub dim: Dim,
    pub depth: bool,
    pub arrayed: bool,
    pub multisampled: bool,
    /// Used without a sampler: a storage image, an input attachment or a tile image.
    pub storage: bool,
    pub format: ImageFormat,
}

impl Image {
    /// How many coordinates address a point within one layer.
    pub fn coordinate_count(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    /// How many numbers give the size of one layer, or of one face of a cube.
    pub fn size_count(self) -> u32 {
        if self.dim == Dim::Cube { 2 } else { self.coordinate_count() }
    }

    pub fn has_levels(self) -> bool {
        !self.storage && !self.multisampled && !matches!(self.dim, Dim::Buffer | Dim::Rect)
    }
}

/// The dimensions are 32-bit integer constants or specialization constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CooperativeMatrix {
    pub component: Scalar,
    pub scope: Value,
    pub rows: Value,
    pub columns: Value,
    /// `None` for the matrices of SPV_NV_cooperative_matrix.
    pub usage: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(u32);

impl StructId {
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Error,
    /// A scalar, vector or matrix: ask the [`Type`] itself.
    Numeric,
    /// `length` is a `U32` constant or an integer specialization constant; `None` makes a run-time array.
    Array {
        element: Type,
        length: Option<Value>,
    },
    Struct(StructId),
    /// A physical pointer to a block, which may be defined later and may hold this type.
    Reference(StructId),
    Image(Image),
    SampledImage(Image),
    Sampler {
        comparison: bool,
    },
    /// OpenGL's `atomic_uint`: a `U32` in the `AtomicCounter` class.
    AtomicCounter,
    CooperativeMatrix(CooperativeMatrix),
    /// A vector whose length is a constant id: a cooperative vector (NV) or a long vector (EXT).
    LongVector {
        component: Scalar,
        length: Value,
        cooperative: bool,
    },
    /// Any other SPIR-V type, as its instruction. See [`Types::opaque`].
    Opaque {
        op: Op,
        operands: List,
    },
}

/// What a type holds, at any depth, short of following buffer references.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contents {
    pub scalars: ScalarSet,
    /// Images, samplers, atomic counters or [`TypeKind::Opaque`] types.
    pub opaque: bool,
    pub reference: bool,
    pub runtime_array: bool,
    /// An array whose length is a specialization constant.
    pub specialized_array: bool,
    pub cooperative: bool,
    /// How deeply arrays and structs nest. Front ends bound it, so passes may recurse on types.
    pub depth: u16,
}

impl Contents {
    fn with_part(self, part: Contents) -> Contents {
        Contents {
            scalars: self.scalars.or(part.scalars),
            opaque: self.opaque | part.opaque,
            reference: self.reference | part.reference,
            runtime_array: self.runtime_array | part.runtime_array,
            specialized_array: self.specialized_array | part.specialized_array,
            cooperative: self.cooperative | part.cooperative,
            depth: self.depth.max(part.depth.saturating_add(1)),
        }
    }
}

/// What makes a struct an interface block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Block {
    /// How it lies in memory; `None` for a block of stage inputs or outputs.
    pub rule: Option<Rule>,
    /// The alignment that a buffer reference to it promises.
    pub reference_align: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Struct {
    pub name: Name,
    pub ty: Type,
    pub block: Option<Block>,
    /// A decoration of the type itself.
    pub annotation: Option<Annotation>,
    members: List,
}

#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub name: Name,
    pub ty: Type,
    /// The offset and the alignment that the source asks for. [`crate::layout`] gives the outcome.
    pub offset: Option<u32>,
    pub align: Option<u32>,
    /// In a descriptor heap: the room that each of its descriptors takes, if not what the device says.
    pub descriptor_size: Option<u32>,
    /// The room that the source reserves for it, where that is more than its type takes.
    pub size: Option<u32>,
    /// `None` takes the order of the enclosing member.
    pub row_major: Option<bool>,
    /// Its decorations, other than those of memory layout: see [`Types::annotations`].
    pub annotations: List,
}

impl Member {
    pub fn new(name: Name, ty: Type) -> Member {
        Member {
            name,
            ty,
            offset: None,
            align: None,
            descriptor_size: None,
            size: None,
            row_major: None,
            annotations: List::default(),
        }
    }
}

/// The types of one module.
#[derive(Default)]
pub struct Types {
    interned: Vec<(TypeKind, Contents)>,
    ids: Map<TypeKind, Type>,
    structs: Vec<Struct>,
    members: Vec<Member>,
    annotations: Vec<Annotation>,
    operands: Vec<Operand>,
    opaque_lists: Vec<List>,
}

impl Types {
    pub(crate) fn clear(&mut self) {
        self.interned.clear();
        self.ids.clear();
        self.structs.clear();
        self.members.clear();
        self.annotations.clear();
        self.operands.clear();
        self.opaque_lists.clear();
    }

    /// One more than the greatest [`Type::index`].
    pub fn count(&self) -> usize {
        Type::FIRST_INTERNED as usize + self.interned.len()
    }

    /// Every type other than the numeric ones.
    pub fn all(&self) -> impl Iterator<Item = Type> + use<> {
        (Type::FIRST_INTERNED..self.count() as u32).map(Type)
    }

    #[inline]
    pub fn kind(&self, ty: Type) -> TypeKind {
        match ty {
            Type::VOID => TypeKind::Void,
            Type::ERROR => TypeKind::Error,
            _ if ty.is_numeric() => TypeKind::Numeric,
            _ => self.interned[(ty.0 - Type::FIRST_INTERNED) as usize].0,
        }
    }

    #[inline]
    pub fn contents(&self, ty: Type) -> Contents {
        match (ty.scalar(), ty.0.checked_sub(Type::FIRST_INTERNED)) {
            (Some(scalar), _) => Contents { scalars: ScalarSet::one(scalar), ..Contents::default() },
            (_, Some(index)) => self.interned[index as usize].1,
            _ => Contents::default(),
        }
    }

    /// Any type but an array ([`crate::Module::array`]), a struct ([`Types::declare_struct`]) or an opaque one.
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let none = Contents::default();
        let contents = match kind {
            TypeKind::Reference(_) => Contents { reference: true, ..none },
            TypeKind::CooperativeMatrix(CooperativeMatrix { component, .. }) => {
                Contents { scalars: ScalarSet::one(component), cooperative: true, ..none }
            }
            TypeKind::LongVector { component, cooperative, .. } => {
                Contents { scalars: ScalarSet::one(component), cooperative, ..none }
            }
            _ => Contents { opaque: true, ..none },
        };
        self.insert(kind, contents)
    }

    fn insert(&mut self, kind: TypeKind, contents: Contents) -> Type {
        *self.ids.entry(kind).or_insert_with(|| {
            self.interned.push((kind, contents));
            Type(Type::FIRST_INTERNED + self.interned.len() as u32 - 1)
        })
    }

    pub(crate) fn array(&mut self, element: Type, length: Option<Value>, specialized: bool) -> Type {
        let own = Contents { runtime_array: length.is_none(), specialized_array: specialized, ..Contents::default() };
        self.insert(TypeKind::Array { element, length }, own.with_part(self.contents(element)))
    }

    /// The type that the SPIR-V instruction `op` declares with these operands.
    pub fn opaque(&mut self, op: Op, operands: &[Operand]) -> Type {
        let known = self.opaque_lists.iter().copied().find(|&list| self.operands(list) == operands);
        let operands = known.unwrap_or_else(|| {
            let start = self.operands.len();
            self.operands.extend_from_slice(operands);
            let list = List::since(start, &self.operands);
            self.opaque_lists.push(list);
            list
        });
        let depths = self.operands(operands).iter().map(|operand| match operand.kind() {
            crate::OperandKind::Type(ty) => self.contents(ty).depth.saturating_add(1),
            _ => 0,
        });
        let contents = Contents { opaque: true, depth: depths.max().unwrap_or(0), ..Contents::default() };
        self.insert(TypeKind::Opaque { op, operands }, contents)
    }

    /// The operands of a [`TypeKind::Opaque`].
    pub fn operands(&self, list: List) -> &[Operand] {
        &self.operands[list.range()]
    }

    /// A new struct type, which has no members until [`Types::define_struct`].
    pub fn declare_struct(&mut self, name: Name, block: Option<Block>) -> StructId {
        let id = StructId(self.structs.len() as u32);
        let ty = Type(self.count() as u32);
        self.interned.push((TypeKind::Struct(id), Contents::default()));
        self.structs.push(Struct { name, ty, block, annotation: None, members: List::default() });
        id
    }

    /// Sets a struct's members. Types made from it before, other than references, keep their old [`Contents`].
    pub fn define_struct(&mut self, id: StructId, members: impl IntoIterator<Item = Member>) {
        let start = self.members.len();
        self.members.extend(members);
        self.structs[id.index()].members = List::since(start, &self.members);
        let contents = self.members(id).iter().fold(Contents::default(), |sum, m| sum.with_part(self.contents(m.ty)));
        self.interned[(self.structs[id.index()].ty.0 - Type::FIRST_INTERNED) as usize].1 = contents;
    }

    #[inline]
    pub fn get_struct(&self, id: StructId) -> &Struct {
        &self.structs[id.index()]
    }

    pub fn struct_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id.index()]
    }

    #[inline]
    pub fn members(&self, id: StructId) -> &[Member] {
        &self.members[self.structs[id.index()].members.range()]
    }

    pub fn members_mut(&mut self, id: StructId) -> &mut [Member] {
        &mut self.members[self.structs[id.index()].members.range()]
    }

    /// Adds a decoration to a member.
    pub fn annotate_member(&mut self, id: StructId, member: usize, annotation: Annotation) {
        let mut list = self.members(id)[member].annotations;
        if list.range().end != self.annotations.len() {
            let start = self.annotations.len();
            self.annotations.extend_from_within(list.range());
            list = List::since(start, &self.annotations);
        }
        self.annotations.push(annotation);
        self.members_mut(id)[member].annotations = List { len: list.len + 1, ..list };
    }

    pub fn annotations(&self, member: &Member) -> &[Annotation] {
        &self.annotations[member.annotations.range()]
    }

    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<StructId> {
        if let TypeKind::Struct(id) = self.kind(ty) { Some(id) } else { None }
    }

    pub fn as_block(&self, ty: Type) -> Option<Block> {
        self.get_struct(self.as_struct(ty)?).block
    }

    /// An array's element type and length.
    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<(Type, Option<Value>)> {
        if let TypeKind::Array { element, length } = self.kind(ty) { Some((element, length)) } else { None }
    }

    /// What is left of a type without its array dimensions.
    pub fn without_arrays(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.as_array(ty) {
            ty = element;
        }
        ty
    }

    /// Whether this is a buffer reference or an array of them.
    pub fn holds_references(&self, ty: Type) -> bool {
        matches!(self.kind(self.without_arrays(ty)), TypeKind::Reference(_))
    }

    /// The component type of a numeric type, a cooperative matrix or a long vector.
    #[inline]
    pub fn component(&self, ty: Type) -> Option<Scalar> {
        ty.scalar().or_else(|| match self.kind(ty) {
            TypeKind::CooperativeMatrix(CooperativeMatrix { component, .. })
            | TypeKind::LongVector { component, .. } => Some(component),
            _ => None,
        })
    }

    /// The type of the same shape as one that has a [`Types::component`], with another component type.
    #[inline]
    pub fn with_component(&mut self, ty: Type, component: Scalar) -> Type {
        match self.kind(ty) {
            TypeKind::Numeric => ty.with_scalar(component),
            TypeKind::CooperativeMatrix(matrix) => {
                self.intern(TypeKind::CooperativeMatrix(CooperativeMatrix { component, ..matrix }))
            }
            TypeKind::LongVector { length, cooperative, .. } => {
                self.intern(TypeKind::LongVector { component, length, cooperative })
            }
            _ => ty,
        }
    }

    /// The type of part `index` of a composite. Only a struct looks at the index.
    #[inline]
    pub fn part(&self, ty: Type, index: u32) -> Option<Type> {
        match self.kind(ty) {
            TypeKind::Numeric => (!ty.is_scalar()).then(|| ty.part()),
            TypeKind::Array { element, .. } => Some(element),
            TypeKind::Struct(id) => self.members(id).get(index as usize).map(|member| member.ty),
            _ => self.component(ty).map(Type::of),
        }
    }
}
