//! Loads and stores in buffers. HLSL's packing rules are neither Vulkan's nor WGSL's, so a storage buffer is a
//! byte-address buffer, a uniform buffer is an array of `uint4`, and each value is read at its own offset.

use halfshade_ir::layout::Layout;
use halfshade_ir::spv::StorageClass;
use halfshade_ir::{Flags, List, Operand, Scalar, Type, TypeKind, Value};

use super::bytes::is_byte;
use super::casts::bits_of;
use super::expression::COMPONENTS;
use super::{Helper, Printer};
use crate::analysis::block_layout;
use crate::names::Id;
use crate::table::Precedence::{self, *};

#[derive(Clone, Copy)]
enum Index {
    Value(Value),
    /// A variable of a helper function.
    Own(&'static str),
}

/// A part of an offset that is not known: an index, and the bytes that one step of it makes.
#[derive(Clone, Copy)]
pub(super) struct Term(Index, u32);

/// What a helper function for a load or a store has to know.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Access {
    root: Value,
    ty: Type,
    layout: Layout,
    /// Of a column of a row-major matrix: the bytes between its components. Else 0.
    step: u32,
    /// Whether the terms of the offset are all multiples of 16, so that the place within a `uint4` is known.
    is_aligned: bool,
    is_store: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Address {
    access: Access,
    /// The index into an array of buffers, and whether it may differ between invocations.
    element: Option<(Index, bool)>,
    /// In [`super::Buffers::terms`].
    terms: List,
    constant: u32,
}

impl Printer<'_> {
    pub(super) fn is_in_buffer(&self, pointer: Value) -> bool {
        match self.module[pointer].class() {
            Some(StorageClass::StorageBuffer | StorageClass::Uniform) => true,
            Some(StorageClass::PushConstant) => self.plain_block.is_none(),
            _ => false,
        }
    }

    /// Runs `write` with the address that a pointer stands for.
    pub(super) fn with_address<T>(&mut self, pointer: Value, write: impl FnOnce(&mut Self, Address) -> T) -> T {
        let start = self.b.terms.len();
        let address = self.address(pointer);
        let result = write(self, address);
        self.b.terms.truncate(start);
        result
    }

    fn address(&mut self, pointer: Value) -> Address {
        let (module, operands) = (self.module, self.module.operands(pointer));
        if module.root(pointer) == pointer {
            let (ty, layout) = (module[pointer].ty, block_layout(module, module[pointer].ty));
            let access = Access { root: pointer, ty, layout, step: 0, is_aligned: true, is_store: false };
            return Address {
                access,
                element: None,
                terms: List::since(self.b.terms.len(), &self.b.terms),
                constant: 0,
            };
        }
        let mut address = self.address(operands[0].value());
        for index in operands[1..].iter().map(|index| index.value()) {
            let is_whole = address.access.ty == module[address.access.root].ty;
            address = match (module.types.as_array(address.access.ty), module.bits(index)) {
                (Some((ty, _)), _) if is_whole => {
                    let varies = (module[pointer].flags | module[index].flags).contains(Flags::NON_UNIFORM);
                    let element = Some((Index::Value(index), varies));
                    Address { access: Access { ty, ..address.access }, element, ..address }
                }
                (_, Some(index)) => self.part(address, index as u32),
                _ => self.indexed(address, Index::Value(index)),
            };
        }
        address
    }

    /// The first part of an array, a matrix or a vector, and the bytes from one part to the next.
    fn first_part(&mut self, whole: Access) -> (Access, u32) {
        let ty = self.module.types.part(whole.ty, 0).unwrap_or(whole.ty);
        let stride = self.b.layouts.extent(self.module, whole.ty, whole.layout).stride as u32;
        let size = ty.scalar().map_or(4, |scalar| scalar.bits().div_ceil(8));
        let (stride, step) = match whole.step {
            0 if whole.ty.is_matrix() && whole.layout.row_major => (size, stride),
            0 => (stride, 0),
            step => (step, 0),
        };
        (Access { ty, step, ..whole }, stride)
    }

    fn part(&mut self, whole: Address, index: u32) -> Address {
        let (access, offset) = match self.module.types.as_struct(whole.access.ty) {
            Some(id) => {
                let (member, layout) = (&self.module.types.members(id)[index as usize], whole.access.layout);
                let offset = self.b.layouts.offsets(self.module, id, layout)[index as usize] as u32;
                (Access { ty: member.ty, layout: layout.of_member(member), ..whole.access }, offset)
            }
            None => {
                let (access, stride) = self.first_part(whole.access);
                (access, stride.wrapping_mul(index))
            }
        };
        Address { access, constant: whole.constant.wrapping_add(offset), ..whole }
    }

    /// `whole` has the latest terms.
    fn indexed(&mut self, whole: Address, index: Index) -> Address {
        let (access, stride) = self.first_part(whole.access);
        self.b.terms.push(Term(index, stride));
        let access = Access { is_aligned: access.is_aligned && stride % 16 == 0, ..access };
        Address { access, terms: List { len: whole.terms.len + 1, ..whole.terms }, ..whole }
    }

    fn index(&mut self, index: Index, least: Precedence) {
        match index {
            Index::Own(name) => put!(self, name),
            Index::Value(value) if self.module[value].ty.scalar().is_some_and(|scalar| scalar.bits() == 32) => {
                // An index that is in bounds is the same with either sign.
                self.at_least(least, |printer| {
                    printer.without_sign_change(|printer| printer.expression(value)).unwrap_or_else(|found| found)
                })
            }
            Index::Value(value) => put!(self, "uint(", Operand::from(value), ")"),
        }
    }

    /// The offset, in units of 1 or of 16 bytes.
    pub(super) fn offset(&mut self, address: Address, unit: u32) {
        for (position, at) in address.terms.range().enumerate() {
            let Term(index, stride) = self.b.terms[at];
            put!(self, if position > 0 { " + " } else { "" });
            self.index(index, if stride == unit && position == 0 { Sum } else { Product });
            match stride.cmp(&unit) {
                std::cmp::Ordering::Less => put!(self, " / ", unit / stride.max(1), "u"),
                std::cmp::Ordering::Equal => {}
                std::cmp::Ordering::Greater => put!(self, " * ", stride / unit, "u"),
            }
        }
        let constant = address.constant / unit;
        if constant != 0 || address.terms.len == 0 {
            put!(
                self,
                if address.terms.len > 0 { " + " } else { "" },
                constant,
                if constant >> 31 != 0 { "u" } else { "" }
            );
        }
    }

    /// The resource: a byte-address buffer or an array of `uint4`.
    pub(super) fn buffer(&mut self, address: Address) {
        let root = address.access.root;
        put!(self, self.b.ids[root.index()]);
        if let Some((index, varies)) = address.element {
            put!(self, if varies { "[NonUniformResourceIndex(" } else { "[" });
            self.index(index, Conditional);
            put!(self, if varies { ")]" } else { "]" });
        }
        let class = self.module[root].class();
        if class == Some(StorageClass::PushConstant)
            || (class == Some(StorageClass::Uniform) && address.element.is_some())
        {
            put!(self, ".words");
        }
    }

    pub(super) fn load(&mut self, pointer: Value) -> Precedence {
        self.with_address(pointer, Self::load_at);
        Postfix
    }

    /// The type in which a scalar or a vector lies in memory, if it lies in one piece.
    fn stored_type(access: Access) -> Option<Type> {
        let scalar =
            access.ty.scalar().filter(|_| !access.ty.is_matrix() && !is_byte(access.ty) && access.step == 0)?;
        Some(if scalar.bits() == 32 { access.ty.with_scalar(Scalar::U32) } else { access.ty })
    }

    /// `.Load3` or `.Store<float16_t2>`.
    fn method(&mut self, verb: &str, stored: Type) {
        match (stored.scalar(), stored.rows()) {
            (Some(Scalar::U32), 1) => put!(self, verb, "("),
            (Some(Scalar::U32), size) => put!(self, verb, size, "("),
            _ => put!(self, verb, "<", stored, ">("),
        }
    }

    fn load_at(&mut self, address: Address) {
        let Access { root, ty, is_aligned, .. } = address.access;
        let size = ty.scalar().map_or(0, Scalar::bits) / 8;
        match Self::stored_type(address.access) {
            Some(stored) if self.module[root].class() == Some(StorageClass::StorageBuffer) => {
                self.reinterpret(stored, ty, |printer| {
                    printer.buffer(address);
                    printer.method(".Load", stored);
                    printer.offset(address, 1);
                    put!(printer, ")");
                })
            }
            Some(_) if is_aligned && size <= 4 && address.constant % 16 + size * ty.rows() <= 16 => {
                self.reinterpret(bits_of(ty), ty, |printer| printer.load_from_row(address, size))
            }
            _ => self.call_access(address, None),
        }
    }

    /// The bits of components of `size` bytes that lie in one `uint4`, at a known place.
    fn load_from_row(&mut self, address: Address, size: u32) {
        let ty = address.access.ty;
        let bytes = (0..ty.rows()).map(|component| address.constant % 16 + component * size);
        if size < 4 {
            put!(self, bits_of(ty), "(");
        }
        self.buffer(address);
        put!(self, "[");
        self.offset(address, 16);
        put!(self, "]");
        if size * ty.rows() < 16 {
            put!(self, ".");
            bytes.clone().for_each(|byte| put!(self, COMPONENTS[byte as usize / 4]));
        }
        if size < 4 && ty.is_vector() {
            put!(self, " >> ", ty.with_scalar(Scalar::U32), "(");
            for (index, byte) in bytes.enumerate() {
                self.separator(index);
                put!(self, byte % 4 * 8);
            }
            put!(self, ")");
        } else if !address.constant.is_multiple_of(4) {
            put!(self, " >> ", address.constant % 4 * 8);
        }
        put!(self, if size < 4 { ")" } else { "" });
    }

    pub(super) fn store(&mut self, pointer: Value, value: Operand) {
        self.with_address(pointer, |printer, address| {
            printer.store_at(address, &|printer| _ = printer.anchored(value, false))
        });
    }

    fn store_at(&mut self, address: Address, value: &dyn Fn(&mut Self)) {
        let Some(stored) = Self::stored_type(address.access) else { return self.call_access(address, Some(value)) };
        self.buffer(address);
        self.method(".Store", stored);
        self.offset(address, 1);
        put!(self, ", ");
        self.reinterpret(address.access.ty, stored, value);
        put!(self, ")");
    }

    /// Calls the helper function that loads a value part by part, or stores the one that `value` writes.
    fn call_access(&mut self, address: Address, value: Option<&dyn Fn(&mut Self)>) {
        let is_uniform = self.module[address.access.root].class() != Some(StorageClass::StorageBuffer);
        let is_aligned = is_uniform && address.access.is_aligned && address.constant.is_multiple_of(16);
        let access = Access { is_aligned, is_store: value.is_some(), ..address.access };
        let name = self.helper(
            Helper::Access(access),
            |printer| {
                put!(printer, printer.b.ids[access.root.index()], if access.is_store { "_store_" } else { "_load_" });
                printer.describe(access.ty);
            },
            |printer, name| printer.declare_access(access, address.element.is_some(), name),
        );
        put!(self, name, "(");
        if let Some((element, _)) = address.element {
            self.index(element, Conditional);
            put!(self, ", ");
        }
        self.offset(address, 1);
        if let Some(value) = value {
            put!(self, ", ");
            value(self);
        }
        put!(self, ")");
    }

    fn declare_access(&mut self, access: Access, has_element: bool, name: Id) {
        let (ty, start) = (access.ty, self.b.terms.len());
        self.b.terms.push(Term(Index::Own("_offset"), 1));
        let is_storage = self.module[access.root].class() == Some(StorageClass::StorageBuffer);
        let element = has_element.then_some((Index::Own("_element"), true));
        let whole = Address { access, element, terms: List::since(start, &self.b.terms), constant: 0 };
        put!(self, if access.is_store { Type::VOID } else { ty }, " ", name);
        put!(self, if has_element { "(uint _element, uint _offset" } else { "(uint _offset" });
        if access.is_store {
            put!(self, ", ", ty, " _value");
        }
        put!(self, ") {");
        match self.module.types.kind(ty) {
            TypeKind::Array { length: Some(length), .. } => self.access_elements(whole, length),
            TypeKind::Struct(id) => self.access_parts(whole, self.module.types.members(id).len() as u32),
            _ if ty.is_scalar() && is_storage => self.access_byte(whole, ty, access.is_store),
            _ if ty.is_scalar() => self.load_words(whole),
            _ if ty.is_numeric() => self.access_parts(whole, if ty.is_matrix() { ty.columns() } else { ty.rows() }),
            _ => {}
        }
        put!(self, "\n}");
        self.b.terms.truncate(start);
    }

    fn access_elements(&mut self, whole: Address, length: Value) {
        let (is_store, element) = (whole.access.is_store, self.indexed(whole, Index::Own("_i")));
        if !is_store {
            put!(self, "\n    ", whole.access.ty, " _result;");
        }
        put!(self, "\n    for (uint _i = 0; _i < ", (length.into(), Shift), "; _i++) {\n        ");
        if is_store {
            self.store_at(element, &|printer| put!(printer, "_value[_i]"));
        } else {
            put!(self, "_result[_i] = ");
            self.load_at(element);
        }
        put!(self, ";\n    }", if is_store { "" } else { "\n    return _result;" });
    }

    fn access_parts(&mut self, whole: Address, count: u32) {
        let Access { ty, is_store, .. } = whole.access;
        if !is_store {
            put!(self, "\n    ", ty, " _result;");
        }
        for index in 0..count {
            let part = self.part(whole, index);
            put!(self, "\n    ");
            if is_store {
                self.store_at(part, &|printer| {
                    put!(printer, "_value");
                    printer.selector(ty, index);
                });
            } else {
                put!(self, "_result");
                self.selector(ty, index);
                put!(self, " = ");
                self.load_at(part);
            }
            put!(self, ";");
        }
        put!(self, if is_store { "" } else { "\n    return _result;" });
    }

    /// A scalar in a uniform buffer that is 64 bits wide, or whose place in its `uint4` is not known.
    fn load_words(&mut self, address: Address) {
        let ty = address.access.ty;
        put!(self, "\n    uint4 _value = ");
        self.buffer(address);
        put!(self, "[_offset / 16];\n    uint _i = _offset / 4 % 4;\n    return ");
        match ty.scalar() {
            Some(Scalar::F64) => put!(self, "asdouble(_value[_i], _value[_i + 1])"),
            scalar => self.reinterpret(bits_of(ty), ty, |printer| match scalar.map_or(32, Scalar::bits) {
                64 => put!(printer, "uint64_t(_value[_i]) | (uint64_t(_value[_i + 1]) << 32)"),
                32 => put!(printer, "_value[_i]"),
                _ => {
                    printer.conversion(bits_of(ty));
                    put!(printer, "(_value[_i] >> (_offset % 4 * 8))");
                }
            }),
        }
        put!(self, ";");
    }

    /// The number of elements of the array that ends a storage buffer.
    pub(super) fn array_length(&mut self, block: Value, member: u32) {
        self.with_address(block, |printer, block| {
            let (array, root) = (printer.part(block, member), block.access.root);
            let stride = printer.first_part(array.access).1;
            let name = printer.helper(
                Helper::Length(root),
                |printer| put!(printer, printer.b.ids[root.index()], "_length"),
                |printer, name| {
                    let element = block.element.map(|_| (Index::Own("_element"), true));
                    put!(printer, "uint ", name, if element.is_some() { "(uint _element)" } else { "()" });
                    put!(printer, " {\n    uint _size;\n    ");
                    printer.buffer(Address { element, ..block });
                    put!(printer, ".GetDimensions(_size);\n    return ");
                    match array.constant {
                        0 => put!(printer, "_size / ", stride, ";\n}"),
                        offset => put!(printer, "(_size - ", offset, ") / ", stride, ";\n}"),
                    }
                },
            );
            put!(printer, name, "(");
            block.element.inspect(|&(element, _)| printer.index(element, Conditional));
            put!(printer, ")");
        });
    }
}
