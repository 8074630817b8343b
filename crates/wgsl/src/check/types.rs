//! WGSL's types (§6). They tell apart what the IR does not: atomics, pointers, and the access modes of textures.
//!
//! AbstractInt is the IR's `I64` and AbstractFloat its `F64`, so that the IR's folder computes with them.

use halfshade_ir::spv::StorageClass;
use halfshade_ir::words::LAYOUT;
use halfshade_ir::{Image, List, Map, Scalar, Type, TypeKind, Value};

use super::Checker;
use super::stage_io::Io;
use crate::syntax::TokenId;
use crate::syntax::words::{Meaning, Symbol, name_of};

pub const ABSTRACT_INT: Scalar = Scalar::I64;
pub const ABSTRACT_FLOAT: Scalar = Scalar::F64;

pub fn is_abstract(scalar: Scalar) -> bool {
    matches!(scalar, ABSTRACT_INT | ABSTRACT_FLOAT)
}

pub fn scalar_name(scalar: Scalar) -> &'static str {
    match scalar {
        ABSTRACT_INT => "abstract-int",
        ABSTRACT_FLOAT => "abstract-float",
        _ => name_of(|meaning| matches!(meaning, Meaning::Numeric(ty) if ty == Type::of(scalar))),
    }
}

pub fn numeric_name(ty: Type) -> String {
    match (ty.scalar().map(scalar_name), ty.columns(), ty.rows()) {
        (None, ..) => "no value".into(),
        (Some(scalar), 1, 1) => scalar.into(),
        (Some(scalar), 1, rows) => format!("vec{rows}<{scalar}>"),
        (Some(scalar), columns, rows) => format!("mat{columns}x{rows}<{scalar}>"),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Space {
    Function,
    Private,
    Workgroup,
    Uniform,
    Storage,
    Immediate,
}

impl Space {
    pub fn class(self) -> StorageClass {
        match self {
            Space::Function => StorageClass::Function,
            Space::Private => StorageClass::Private,
            Space::Workgroup => StorageClass::Workgroup,
            Space::Uniform => StorageClass::Uniform,
            Space::Storage => StorageClass::StorageBuffer,
            Space::Immediate => StorageClass::PushConstant,
        }
    }

    pub fn is_host_shared(self) -> bool {
        matches!(self, Space::Uniform | Space::Storage | Space::Immediate)
    }

    pub fn name(self) -> &'static str {
        name_of(|meaning| matches!(meaning, Meaning::Space(space) if space == self))
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
    pub struct Access: u8 {
        const READ = 1;
        const WRITE = 2;
        const READ_WRITE = 3;
    }

    /// What a type is or holds, at any depth.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Traits: u8 {
        const BOOL = 1;
        const ATOMIC = 1 << 1;
        const ARRAY = 1 << 2;
        const RUNTIME_SIZED = 1 << 3;
        const OVERRIDE_SIZED = 1 << 4;
        /// Not a plain type: a pointer, a texture, a sampler or a buffer.
        const OPAQUE = 1 << 5;
    }
}

impl Access {
    pub fn name(self) -> &'static str {
        name_of(|meaning| matches!(meaning, Meaning::Access(access) if access == self))
    }
}

/// Two types are the same exactly when they are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ty {
    pub ir: Type,
    /// 0 for a scalar, a vector, a matrix or no type at all; else one more than its index.
    id: u32,
}

impl Ty {
    pub const VOID: Ty = Ty::of(Type::VOID);
    pub const BOOL: Ty = Ty::of(Type::BOOL);
    pub const U32: Ty = Ty::of(Type::U32);

    pub const fn of(numeric: Type) -> Ty {
        Ty { ir: numeric, id: 0 }
    }

    /// The component type of a scalar, a vector or a matrix.
    #[inline]
    pub fn scalar(self) -> Option<Scalar> {
        if self.id == 0 { self.ir.scalar() } else { None }
    }

    /// The component type of a scalar or a vector.
    #[inline]
    pub fn lane(self) -> Option<Scalar> {
        self.scalar().filter(|_| !self.ir.is_matrix())
    }

    pub fn is_integer(self) -> bool {
        self.ir.is_scalar() && self.scalar().is_some_and(Scalar::is_integer)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Count {
    Runtime,
    Constant(u32),
    /// `identity` is the name in the declaration of the override, or else a token of the expression.
    Override {
        identity: TokenId,
        value: Value,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum TextureClass {
    Sampled,
    Multisampled,
    Depth,
    DepthMultisampled,
    External,
    Storage,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Texture {
    pub class: TextureClass,
    pub image: Image,
    pub access: Access,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ResultOf {
    Frexp,
    Modf,
    CompareExchange,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Numeric,
    Atomic(Scalar),
    Array(Ty, Count),
    /// The range of its fields.
    Struct(List),
    /// The struct that a built-in function returns for an argument of this type.
    Result(ResultOf, Type),
    Pointer(Space, Ty, Access),
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    Buffer(Count),
}

#[derive(Clone, Copy)]
pub struct Field {
    pub token: TokenId,
    pub ty: Ty,
    pub io: Io,
}

#[derive(Default)]
pub struct Types {
    forms: Vec<(Form, Traits)>,
    known: Map<Form, Ty>,
    pub fields: Vec<Field>,
    /// The index of each member, by the start of its struct's fields and by its name.
    pub members: Map<(u32, Symbol), u32>,
    /// The members of the struct that is being declared.
    pub pending: Vec<(Field, halfshade_ir::Member, Traits)>,
}

impl Types {
    pub fn clear(&mut self) {
        self.forms.clear();
        self.known.clear();
        self.fields.clear();
        self.members.clear();
    }

    #[inline]
    pub fn form(&self, ty: Ty) -> Form {
        ty.id.checked_sub(1).map_or(Form::Numeric, |index| self.forms[index as usize].0)
    }

    #[inline]
    pub fn traits(&self, ty: Ty) -> Traits {
        match ty.id.checked_sub(1) {
            Some(index) => self.forms[index as usize].1,
            None if ty.ir.scalar() == Some(Scalar::Bool) => Traits::BOOL,
            None => Traits::empty(),
        }
    }

    #[inline]
    pub fn is_constructible(&self, ty: Ty) -> bool {
        !self.traits(ty).intersects(Traits::ATOMIC | Traits::RUNTIME_SIZED | Traits::OVERRIDE_SIZED | Traits::OPAQUE)
    }

    pub fn add(&mut self, form: Form, traits: Traits, ir: Type) -> Ty {
        self.forms.push((form, traits));
        Ty { ir, id: self.forms.len() as u32 }
    }

    /// The scalar type that automatic conversions can change.
    #[inline]
    pub fn leaf(&self, mut ty: Ty) -> Option<Scalar> {
        loop {
            match self.form(ty) {
                Form::Numeric => return ty.ir.scalar(),
                Form::Array(element, _) => ty = element,
                Form::Result(_, argument) => return argument.scalar(),
                _ => return None,
            }
        }
    }
}

impl Checker {
    /// The type of any form but a numeric type or a declared struct.
    pub fn intern(&mut self, form: Form) -> Ty {
        if let Some(&known) = self.types.known.get(&form) {
            return known;
        }
        let (ir, traits) = match form {
            Form::Atomic(scalar) => (Type::of(scalar), Traits::ATOMIC),
            Form::Array(element, count) => {
                let (length, sized) = self.length(count, 1);
                (self.ir.array(element.ir, length), self.types.traits(element) | Traits::ARRAY | sized)
            }
            Form::Buffer(bytes) => {
                let (length, sized) = self.length(bytes, 4);
                (self.ir.array(Type::U32, length), Traits::OPAQUE | sized)
            }
            Form::Result(function, argument) => self.result_struct(function, argument),
            Form::Texture(texture) => (self.ir.types.intern(TypeKind::Image(texture.image)), Traits::OPAQUE),
            Form::Sampler { comparison } => (self.ir.types.intern(TypeKind::Sampler { comparison }), Traits::OPAQUE),
            Form::Pointer(..) | Form::Numeric | Form::Struct(_) => (Type::VOID, Traits::OPAQUE),
        };
        let ty = self.types.add(form, traits, ir);
        self.types.known.insert(form, ty);
        ty
    }

    /// How many units it takes to hold a count.
    fn length(&mut self, count: Count, unit: u32) -> (Option<Value>, Traits) {
        use halfshade_ir::spv::Op;
        match count {
            Count::Runtime => (None, Traits::RUNTIME_SIZED),
            Count::Constant(count) => (Some(self.ir.u32(count.div_ceil(unit))), Traits::empty()),
            Count::Override { value, .. } if unit == 1 => (Some(value), Traits::OVERRIDE_SIZED),
            Count::Override { value, .. } => {
                let (rest, unit) = (self.ir.u32(unit - 1), self.ir.u32(unit));
                let sum = self.ir.binary(Op::IAdd, Type::U32, value, rest);
                (Some(self.ir.binary(Op::UDiv, Type::U32, sum, unit)), Traits::OVERRIDE_SIZED)
            }
        }
    }

    fn result_struct(&mut self, function: ResultOf, argument: Type) -> (Type, Traits) {
        let exponent = if argument.scalar() == Some(ABSTRACT_FLOAT) { ABSTRACT_INT } else { Scalar::I32 };
        let (name, members) = match function {
            ResultOf::Frexp => ("frexp", [("fract", argument), ("exp", argument.with_scalar(exponent))]),
            ResultOf::Modf => ("modf", [("fract", argument), ("whole", argument)]),
            ResultOf::CompareExchange => ("compare_exchange", [("old_value", argument), ("exchanged", Type::BOOL)]),
        };
        let name = format!("{name}_result_{}", self.type_name(Ty::of(argument))).replace('<', "_").replace('>', "");
        let name = self.ir.add_name(&name);
        let members = members.map(|(name, ty)| halfshade_ir::Member::new(self.ir.add_name(name), ty));
        let id = self.ir.types.declare_struct(name, None);
        self.ir.types.define_struct(id, members);
        (self.ir.types.get_struct(id).ty, self.types.traits(Ty::of(members[1].ty)))
    }

    /// The type of part `index` of a composite.
    pub fn part_type(&self, ty: Ty, index: u32) -> Ty {
        match self.types.form(ty) {
            Form::Array(element, _) => element,
            Form::Struct(fields) => self.types.fields[(fields.start + index) as usize].ty,
            _ => Ty::of(self.ir.types.part(ty.ir, index).unwrap_or(Type::ERROR)),
        }
    }

    /// The type with another [`Types::leaf`].
    pub fn with_leaf(&mut self, ty: Ty, leaf: Scalar) -> Ty {
        match self.types.form(ty) {
            Form::Numeric => Ty::of(ty.ir.with_scalar(leaf)),
            Form::Array(element, count) => {
                let element = self.with_leaf(element, leaf);
                self.intern(Form::Array(element, count))
            }
            Form::Result(function, argument) => self.intern(Form::Result(function, argument.with_scalar(leaf))),
            _ => ty,
        }
    }

    pub fn extent(&mut self, ty: Ty) -> halfshade_ir::layout::Extent {
        self.layouts.extent(&self.ir, ty.ir, LAYOUT)
    }

    pub fn type_name(&self, ty: Ty) -> String {
        let count = |count| match count {
            Count::Runtime => None,
            Count::Constant(count) => Some(count.to_string()),
            Count::Override { identity, .. } if self.syntax.token(identity).kind.is_word() => {
                Some(self.syntax.text(identity).into())
            }
            Count::Override { .. } => Some("an override-expression".into()),
        };
        match self.types.form(ty) {
            Form::Numeric => numeric_name(ty.ir),
            Form::Atomic(scalar) => format!("atomic<{}>", scalar_name(scalar)),
            Form::Array(element, length) => {
                format!(
                    "array<{}{}>",
                    self.type_name(element),
                    count(length).map_or(String::new(), |n| format!(", {n}"))
                )
            }
            Form::Struct(_) | Form::Result(..) => {
                self.ir.types.as_struct(ty.ir).map_or("", |id| self.ir.text(self.ir.types.get_struct(id).name)).into()
            }
            Form::Pointer(space, store, access) => self.pointer_name(space, store, access),
            Form::Texture(texture) => texture_name(texture),
            Form::Sampler { comparison } => if comparison { "sampler_comparison" } else { "sampler" }.into(),
            Form::Buffer(bytes) => count(bytes).map_or("buffer".into(), |bytes| format!("buffer<{bytes}>")),
        }
    }

    pub fn pointer_name(&self, space: Space, store: Ty, access: Access) -> String {
        let access = if space == Space::Storage { format!(", {}", access.name()) } else { String::new() };
        format!("ptr<{}, {}{access}>", space.name(), self.type_name(store))
    }
}

fn texture_name(Texture { class, image, access }: Texture) -> String {
    let key = (class, image.dim, image.arrayed);
    let name =
        name_of(|meaning| matches!(meaning, Meaning::Texture { class, dim, arrayed } if (class, dim, arrayed) == key));
    match class {
        TextureClass::Sampled | TextureClass::Multisampled => format!("{name}<{}>", scalar_name(image.sampled_type)),
        TextureClass::Storage => {
            let format = name_of(|meaning| matches!(meaning, Meaning::Format(format, _) if format == image.format));
            format!("{name}<{format}, {}>", access.name())
        }
        _ => name.into(),
    }
}
