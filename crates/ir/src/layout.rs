//! Where data lies in a buffer: std140, std430 and scalar layout (GLSL 4.60 §4.4.5, OpenGL 4.6 §7.6.2.2).
//! WGSL's layout is std430 with the members' own sizes and alignments.

use crate::{List, Map, Member, Module, StructId, Type, TypeKind, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    Std140,
    Std430,
    Scalar,
}

/// How a buffer lays out a value. It belongs to the buffer and not to the value's type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub rule: Rule,
    pub row_major: bool,
}

impl Layout {
    pub fn new(rule: Rule) -> Layout {
        Layout { rule, row_major: false }
    }

    /// The layout of a member of a struct that has this one.
    pub fn of_member(self, member: &Member) -> Layout {
        Layout { row_major: member.row_major.unwrap_or(self.row_major), ..self }
    }
}

/// The room that a type takes, in bytes. Sizes saturate, so a front end can refuse what does not fit in 32 bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub size: u64,
    pub align: u32,
    /// From one element of an array, or one column (row, if row-major) of a matrix, to the next.
    pub stride: u64,
}

fn round_up(size: u64, align: u32) -> u64 {
    size.checked_next_multiple_of(align.into()).unwrap_or(u64::MAX)
}

fn vector(component_bits: u32, length: u64, rule: Rule) -> Extent {
    let bytes = component_bits.div_ceil(8);
    let align = if rule == Rule::Scalar { bytes } else { bytes * length.clamp(1, 4).next_power_of_two() as u32 };
    Extent { size: length.saturating_mul(bytes.into()), align, stride: bytes.into() }
}

fn array(element: Extent, length: u64, rule: Rule) -> Extent {
    let align = if rule == Rule::Std140 { element.align.max(16) } else { element.align };
    let stride = round_up(element.size, align);
    let size = match rule {
        Rule::Scalar if length > 0 => stride.saturating_mul(length - 1).saturating_add(element.size),
        _ => stride.saturating_mul(length),
    };
    Extent { size, align, stride }
}

/// Computes layouts, and remembers those of structs. [`Layouts::clear`] it when a module changes.
#[derive(Default)]
pub struct Layouts {
    structs: Map<(StructId, Layout), (Extent, List)>,
    offsets: Vec<u64>,
}

impl Layouts {
    pub fn clear(&mut self) {
        self.structs.clear();
        self.offsets.clear();
    }

    /// A run-time array counts as empty, and a specialized length as its default.
    pub fn extent(&mut self, module: &Module, ty: Type, layout: Layout) -> Extent {
        let count = |length: Value| module.default_integer(length).map_or(1, |length| length.max(1) as u64);
        let rule = layout.rule;
        match (module.types.kind(ty), module.types.component(ty)) {
            (TypeKind::Numeric, Some(scalar)) if ty.is_matrix() => {
                let (count, length) =
                    if layout.row_major { (ty.rows(), ty.columns()) } else { (ty.columns(), ty.rows()) };
                array(vector(scalar.bits(), length.into(), rule), count.into(), rule)
            }
            (TypeKind::LongVector { component, length, .. }, _) => vector(component.bits(), count(length), rule),
            (_, Some(scalar)) => vector(scalar.bits(), ty.rows().into(), rule),
            (TypeKind::Array { element, length }, _) => {
                array(self.extent(module, element, layout), length.map_or(0, count), rule)
            }
            (TypeKind::Struct(id), _) => self.lay_out(module, id, layout).0,
            _ => vector(64, 1, rule),
        }
    }

    /// The offset of each member of a struct.
    pub fn offsets(&mut self, module: &Module, id: StructId, layout: Layout) -> &[u64] {
        let list = self.lay_out(module, id, layout).1;
        &self.offsets[list.range()]
    }

    /// The bytes of a member that the next must stay out of. HLSL lets it into the padding after the last vector of an
    /// array or a matrix.
    pub fn occupied(&mut self, module: &Module, member: &Member, layout: Layout) -> u64 {
        let (layout, inner) = (layout.of_member(member), module.types.without_arrays(member.ty));
        let size = self.extent(module, member.ty, layout).size;
        let is_padded = module.hlsl_offsets && layout.rule == Rule::Std140 && (inner != member.ty || inner.is_matrix());
        let Some(scalar) = inner.scalar().filter(|_| is_padded) else { return size };
        let length = if inner.is_matrix() && layout.row_major { inner.columns() } else { inner.rows() };
        let last = vector(scalar.bits(), length.into(), layout.rule).size;
        size.saturating_sub(round_up(last, 16) - last)
    }

    /// Moves members to where HLSL has them: a vector may lie anywhere within 16 bytes. As in glslang, the struct keeps
    /// its size.
    fn pack(&mut self, module: &Module, members: &[Member], layout: Layout, start: usize) {
        let mut next = 0;
        for (index, member) in members.iter().enumerate() {
            if member.offset.is_none() {
                let extent = self.extent(module, member.ty, layout.of_member(member));
                let is_loose = member.ty.is_vector() && extent.stride <= 4;
                let align = if is_loose { extent.stride as u32 } else { extent.align };
                let offset = round_up(next, align.max(member.align.unwrap_or(1)));
                let straddles = is_loose && offset % 16 + extent.size > 16;
                self.offsets[start + index] = if straddles { round_up(offset, 16) } else { offset };
            }
            next = self.offsets[start + index].saturating_add(self.occupied(module, member, layout));
        }
    }

    fn lay_out(&mut self, module: &Module, id: StructId, layout: Layout) -> (Extent, List) {
        if let Some(&known) = self.structs.get(&(id, layout)) {
            return known;
        }
        let members = module.types.members(id);
        let start = self.offsets.len();
        self.offsets.resize(start + members.len(), 0);
        let list = List::since(start, &self.offsets);
        let (mut next, mut size, mut align) = (0, 0, if layout.rule == Rule::Std140 { 16 } else { 1 });
        for (index, member) in members.iter().enumerate() {
            let extent = self.extent(module, member.ty, layout.of_member(member));
            let asked = member.align.unwrap_or(1);
            let offset = match member.offset {
                Some(offset) => round_up(offset.into(), asked),
                None => round_up(next, extent.align.max(asked)),
            };
            self.offsets[start + index] = offset;
            next = offset.saturating_add(member.size.map_or(extent.size, u64::from));
            size = size.max(next);
            align = align.max(extent.align).max(asked);
        }
        if module.hlsl_offsets && layout.rule != Rule::Scalar {
            self.pack(module, members, layout, start);
        }
        let size = if layout.rule == Rule::Scalar { size } else { round_up(size, align) };
        let result = (Extent { size, align, stride: 0 }, list);
        self.structs.insert((id, layout), result);
        result
    }
}
