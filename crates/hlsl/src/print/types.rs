//! The names of types, and the declarations of structs and arrays.

use halfshade_ir::{Operand, Scalar, StructId, Type, TypeKind};

use super::Printer;
use crate::ShaderModel;
use crate::names::{Id, Kind};

impl Printer<'_> {
    pub(super) fn type_name(&mut self, ty: Type) {
        if let Some(scalar) = ty.scalar() {
            self.scalar_name(scalar);
            match (ty.columns(), ty.rows()) {
                (1, 1) => {}
                (1, size) => put!(self, size),
                (columns, rows) => put!(self, columns, "x", rows),
            }
            return;
        }
        match self.module.types.kind(ty) {
            TypeKind::Void => put!(self, "void"),
            TypeKind::Struct(_) | TypeKind::Array { .. } => put!(self, self.named_type(ty).0),
            TypeKind::Image(image) | TypeKind::SampledImage(image) => self.texture_type(image),
            TypeKind::Sampler { comparison } => self.sampler_type(comparison),
            TypeKind::Reference(_) => self.refuse("a buffer reference"),
            TypeKind::CooperativeMatrix(_) => self.refuse("a cooperative matrix"),
            TypeKind::LongVector { .. } => self.refuse("a vector of more than four components"),
            TypeKind::AtomicCounter => self.refuse("an atomic counter"),
            TypeKind::Opaque { op, .. } => self.refuse(format_args!("a value of SPIR-V's `Op{op:?}`")),
            TypeKind::Numeric | TypeKind::Error => {}
        }
    }

    pub(super) fn sampler_type(&mut self, comparison: bool) {
        put!(self, if comparison { "SamplerComparisonState" } else { "SamplerState" });
    }

    fn scalar_name(&mut self, scalar: Scalar) {
        self.use_scalar(scalar);
        // `half` would silently be 32 bits wide without `-enable-16bit-types`; `float16_t` is an error then.
        put!(
            self,
            match scalar {
                Scalar::Bool => "bool",
                Scalar::I16 => "int16_t",
                Scalar::U16 => "uint16_t",
                Scalar::I8 | Scalar::I32 => "int",
                Scalar::U8 | Scalar::U32 => "uint",
                Scalar::I64 => "int64_t",
                Scalar::U64 => "uint64_t",
                Scalar::F16 => "float16_t",
                Scalar::F64 => "double",
                _ => "float",
            }
        );
    }

    /// Checks that the target has a type.
    #[inline]
    pub(super) fn use_scalar(&mut self, scalar: Scalar) {
        match scalar {
            Scalar::F16 | Scalar::I16 | Scalar::U16 if !self.has_16_bits => {
                self.has_16_bits = true;
                let feature = if scalar == Scalar::F16 { "a 16-bit float" } else { "a 16-bit integer" };
                self.require(ShaderModel::V6_2, feature);
            }
            _ if halfshade_ir::ScalarSet::ENCODED.has(scalar) => {
                self.refuse(format_args!("the float format {scalar:?}"))
            }
            _ => {}
        }
    }

    /// `T name`, or `T name[N][M]`.
    pub(super) fn declarator(&mut self, ty: Type, name: Id) {
        put!(self, self.module.types.without_arrays(ty), " ", name);
        self.dimensions(ty);
    }

    pub(super) fn dimensions(&mut self, mut ty: Type) {
        let types = &self.module.types;
        let is_resource = types.contents(ty).opaque || types.as_block(types.without_arrays(ty)).is_some();
        while let Some((element, length)) = self.module.types.as_array(ty) {
            match length.map(|length| (length, self.module.bits(length))) {
                Some((_, Some(count))) => put!(self, "[", count as u32, "]"),
                Some((length, None)) => put!(self, "[", Operand::from(length), "]"),
                None if is_resource => put!(self, "[]"),
                None => self.refuse("an array without a length outside a storage buffer"),
            }
            ty = element;
        }
    }

    pub(super) fn zero(&mut self, ty: Type) {
        match ty {
            Type::BOOL => put!(self, "false"),
            Type::I32 => put!(self, "0"),
            Type::U32 => put!(self, "0u"),
            Type::F32 => put!(self, "0.0f"),
            _ if ty == Type::of(Scalar::F16) => _ = self.literal(Scalar::F16, 0),
            _ => put!(self, "(", ty, ")0"),
        }
    }

    pub(super) fn member_name(&mut self, ty: Type, index: u32) -> Id {
        let first = self.named_type(ty).1;
        self.b.members[first + index as usize]
    }

    /// An array type needs a name where it is returned or cast to.
    fn named_type(&mut self, ty: Type) -> (Id, usize) {
        if let Some(&known) = self.b.types.get(&ty) {
            return known;
        }
        let made = match self.module.types.as_struct(ty) {
            Some(id) => self.declare_struct(id),
            None => {
                let name = self.claim_written(Kind::Type, |printer| printer.describe(ty));
                self.declare(|printer| {
                    put!(printer, "typedef ");
                    printer.declarator(ty, name);
                    put!(printer, ";");
                });
                (name, 0)
            }
        };
        self.b.types.insert(ty, made);
        made
    }

    /// A type as a part of a name.
    pub(super) fn describe(&mut self, mut ty: Type) {
        while let Some((element, length)) = self.module.types.as_array(ty) {
            put!(self, "array", length.and_then(|length| self.module.default_integer(length)).unwrap_or(0) as u32, "_");
            ty = element;
        }
        let start = self.out.len();
        put!(self, ty);
        let end = self.out[start..].find('<').map_or(self.out.len(), |at| start + at);
        self.out.truncate(end);
    }

    fn declare_struct(&mut self, id: StructId) -> (Id, usize) {
        let (module, members) = (self.module, self.module.types.members(id));
        if module.types.contents(module.types.get_struct(id).ty).opaque {
            self.refuse("a struct that holds a texture or a sampler");
        }
        // The members' names must not hide their types, so those are named first.
        for ty in members.iter().map(|member| module.types.without_arrays(member.ty)) {
            if module.types.as_struct(ty).is_some() {
                self.named_type(ty);
            }
        }
        // Nor the constants in their lengths.
        let mut kind = Kind::Member;
        for member in members.iter().filter(|member| module.types.contents(member.ty).specialized_array) {
            let start = self.out.len();
            self.dimensions(member.ty);
            self.out.truncate(start);
            kind = Kind::Local;
        }
        let text = module.text(module.types.get_struct(id).name).trim_start_matches('_');
        let name = self.b.names.claim(&[if text.is_empty() { "Pair" } else { text }], Kind::Type);
        let (mark, first) = (self.b.names.mark(), self.b.members.len());
        for member in members {
            let text = module.text(member.name);
            let member = self.b.names.claim(&[if text.is_empty() { "part" } else { text }], kind);
            self.b.members.push(member);
        }
        self.b.names.release(mark);
        self.declare(|printer| {
            put!(printer, "struct ", name, " {");
            for (index, member) in members.iter().enumerate() {
                put!(printer, "\n    ");
                printer.declarator(member.ty, printer.b.members[first + index]);
                put!(printer, ";");
            }
            put!(printer, "\n};");
        });
        (name, first)
    }
}
