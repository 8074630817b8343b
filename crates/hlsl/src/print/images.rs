//! Textures, images and samplers: their types, and sampling, reading and writing them.

use halfshade_ir::spv::image_operand::{BIAS, CONST_OFFSET, CONST_OFFSETS, GRAD, LOD, MIN_LOD, OFFSET, SAMPLE};
use halfshade_ir::spv::{Dim, ImageFormat, Op};
use halfshade_ir::{Flags, Image, Operand, Scalar, Type, TypeKind, Value};

use super::Printer;
use super::expression::COMPONENTS;
use crate::table::Precedence::*;

/// SPIR-V's optional image operands.
#[derive(Default)]
struct Extras {
    bias: Option<Operand>,
    level: Option<Operand>,
    gradients: Option<[Operand; 2]>,
    offset: Option<Operand>,
    offsets: Option<Operand>,
    sample: Option<Operand>,
    clamp: Option<Operand>,
}

impl Extras {
    fn read(operands: &[Operand]) -> Extras {
        let Some((mask, rest)) = operands.split_first() else { return Extras::default() };
        let mut rest = rest.iter().copied();
        let mut take = |bits: u32| if mask.word() & bits != 0 { rest.next() } else { None };
        Extras {
            bias: take(BIAS),
            level: take(LOD),
            gradients: take(GRAD).zip(take(GRAD)).map(Into::into),
            offset: take(CONST_OFFSET | OFFSET),
            offsets: take(CONST_OFFSETS),
            sample: take(SAMPLE),
            clamp: take(MIN_LOD),
        }
    }
}

/// Atomic operations need an image of scalars.
fn holds_scalars(image: Image) -> bool {
    use ImageFormat as F;
    image.storage && matches!(image.format, F::R32i | F::R32ui | F::R32f | F::R64i | F::R64ui)
}

/// The type that HLSL reads from an image. It has no images of 16-bit values on all devices.
fn texel_type(image: Image) -> Type {
    let scalar = if image.sampled_type == Scalar::F16 { Scalar::F32 } else { image.sampled_type };
    Type::vector(scalar, if holds_scalars(image) { 1 } else { 4 })
}

impl Printer<'_> {
    pub(super) fn texture_type(&mut self, image: Image) {
        use ImageFormat as F;
        let shape = match image.dim {
            Dim::Dim1D => "Texture1D",
            Dim::Dim2D if image.multisampled && image.storage => return self.refuse("a multisampled storage image"),
            Dim::Dim2D if image.multisampled => "Texture2DMS",
            Dim::Dim2D => "Texture2D",
            Dim::Dim3D => "Texture3D",
            // The faces of a cube that is written are the layers of an array.
            Dim::Cube if image.storage => {
                if image.arrayed {
                    "Texture2D"
                } else {
                    "Texture2DArray"
                }
            }
            Dim::Cube => "TextureCube",
            Dim::Buffer => "Buffer",
            Dim::Rect => return self.refuse("a rectangle texture"),
            _ => return self.refuse("an input attachment"),
        };
        let range = match image.format {
            _ if !image.storage => "",
            F::Rgba8 | F::Rgba16 | F::Rgb10A2 | F::Rg16 | F::Rg8 | F::R16 | F::R8 => "unorm ",
            F::Rgba8Snorm | F::Rgba16Snorm | F::Rg16Snorm | F::Rg8Snorm | F::R16Snorm | F::R8Snorm => "snorm ",
            _ => "",
        };
        put!(self, if image.storage { "RW" } else { "" }, shape, if image.arrayed { "Array<" } else { "<" });
        put!(self, range, texel_type(image), ">");
    }

    /// The image of a combined image sampler, or of an array of them, that comes with a sampler.
    pub(super) fn combined_image(&self, ty: Type) -> Option<Image> {
        match self.module.types.kind(self.module.types.without_arrays(ty)) {
            TypeKind::SampledImage(image) if image.dim != Dim::Buffer => Some(image),
            _ => None,
        }
    }

    pub(super) fn resource_indices(&mut self, chain: Value) {
        for &index in &self.module.operands(chain)[1..] {
            if (self.module[chain].flags | self.module[index.value()].flags).contains(Flags::NON_UNIFORM) {
                put!(self, "[NonUniformResourceIndex(", index, ")]");
            } else {
                put!(self, "[", index, "]");
            }
        }
    }

    /// The sampler of a combined image sampler. Written as an expression, that is its texture.
    pub(super) fn sampler(&mut self, value: Value) {
        let operands = self.module.operands(value);
        match self.module[value].op {
            Op::SampledImage => put!(self, operands[1]),
            Op::Load | Op::CopyObject => self.sampler(operands[0].value()),
            Op::AccessChain => {
                self.sampler(operands[0].value());
                self.resource_indices(value);
            }
            _ => match self.b.samplers.get(&value) {
                Some(&name) => put!(self, name),
                None => self.refuse("a choice between samplers"),
            },
        }
    }

    pub(super) fn image_of(&self, operand: Operand) -> Option<Image> {
        match self.module.types.kind(self.ty(operand)) {
            TypeKind::Image(image) | TypeKind::SampledImage(image) => Some(image),
            _ => None,
        }
    }

    pub(super) fn image_operation(&mut self, value: Value) {
        let (op, ty, operands) = (self.module[value].op, self.module[value].ty, self.module.operands(value));
        let Some(image) = self.image_of(operands[0]) else { return self.refuse_value(value) };
        if op > Op::Image {
            return self.image_query(value, image);
        }
        let is_converted = op != Op::ImageWrite && ty.scalar() != texel_type(image).scalar();
        if is_converted {
            put!(self, ty, "(");
        }
        match op {
            Op::ImageFetch | Op::ImageRead => self.fetch(image, ty, operands),
            Op::ImageWrite => self.write_texel(image, operands),
            Op::ImageGather | Op::ImageDrefGather => self.gather(op, image, operands),
            _ => self.sample(op, image, ty, operands),
        }
        put!(self, if is_converted { ")" } else { "" });
    }

    /// The first `count` components of a vector that may have more.
    fn leading(&mut self, vector: Operand, count: u32) {
        if self.ty(vector).rows() <= count {
            return put!(self, vector);
        }
        put!(self, (vector, Postfix), ".");
        COMPONENTS[..count as usize].iter().for_each(|&component| put!(self, component));
    }

    /// `texture.METHOD(sampler, `.
    pub(super) fn sampling_call(&mut self, source: Operand, method: [&str; 2], compares: bool) {
        let value = source.value();
        if self.module[value].op == Op::SampledImage
            && self.module.types.kind(self.ty(self.module.operands(value)[1]))
                != (TypeKind::Sampler { comparison: compares })
        {
            let hint = "use a `samplerShadow` to compare depths, and a `sampler` for anything else";
            self.fail("in HLSL, a sampler either always compares or never does", Some(hint.into()));
        }
        put!(self, source, ".", method[0], method[1], "(");
        self.sampler(value);
        put!(self, ", ");
    }

    fn sample(&mut self, op: Op, image: Image, ty: Type, operands: &[Operand]) {
        let variant = op.0 - Op::ImageSampleImplicitLod.0;
        let (compares, projects) = (variant & 2 != 0, variant & 4 != 0);
        let extras = Extras::read(&operands[2 + usize::from(compares)..]);
        let is_zero = |level: Operand| self.module.bits(level.value()) == Some(0);
        let method = match extras {
            Extras { level: Some(level), .. } if compares && is_zero(level) => "CmpLevelZero",
            Extras { level: None, bias: None, gradients: None, .. } => {
                if compares {
                    "Cmp"
                } else {
                    ""
                }
            }
            _ if compares => return self.refuse("a depth comparison with a bias, gradients or a level other than 0"),
            Extras { level: Some(_), .. } => "Level",
            Extras { bias: Some(_), .. } => "Bias",
            _ => "Grad",
        };
        if !image.sampled_type.is_float() {
            return self.refuse("sampling a texture of integers; `texelFetch` can read one");
        }
        if extras.offset.is_some_and(|offset| !self.module[offset.value()].is_static()) {
            return self.refuse("sampling with an offset that is not constant");
        }
        if variant & 1 == 0 {
            self.require_derivatives();
        }
        self.sampling_call(operands[0], ["Sample", method], compares);
        let count = image.coordinate_count() + u32::from(image.arrayed);
        let project = |printer: &mut Self| {
            if projects {
                put!(printer, " / ", (operands[1], Postfix), ".", COMPONENTS[count as usize % 4]);
            }
        };
        self.leading(operands[1], count);
        project(self);
        if compares {
            put!(self, ", ", (operands[2], if projects { Product } else { Conditional }));
            project(self);
        }
        let level = extras.level.filter(|_| !compares);
        for argument in level.into_iter().chain(extras.bias).chain(extras.gradients.into_iter().flatten()) {
            put!(self, ", ", argument);
        }
        match extras.offset {
            Some(offset) => put!(self, ", ", offset),
            None if extras.clamp.is_some() && image.dim != Dim::Cube => {
                put!(self, ", (", Type::vector(Scalar::I32, image.coordinate_count()), ")0")
            }
            None => {}
        }
        extras.clamp.inspect(|&clamp| put!(self, ", ", clamp));
        put!(self, if ty.is_scalar() && !compares { ").x" } else { ")" });
    }

    fn gather(&mut self, op: Op, image: Image, operands: &[Operand]) {
        let (compares, extras) = (op == Op::ImageDrefGather, Extras::read(&operands[3..]));
        let channel = match self.module.bits(operands[2].value()) {
            _ if extras.bias.or(extras.level).is_some() => return self.refuse("gathering from a level other than 0"),
            _ if compares => {
                if extras.offsets.is_some() {
                    "CmpRed"
                } else {
                    "Cmp"
                }
            }
            Some(component) => ["Red", "Green", "Blue", "Alpha"][component as usize % 4],
            None => return self.refuse("gathering a component that is a specialization constant"),
        };
        self.sampling_call(operands[0], ["Gather", channel], compares);
        self.leading(operands[1], image.coordinate_count() + u32::from(image.arrayed));
        for argument in compares.then_some(operands[2]).into_iter().chain(extras.offset) {
            put!(self, ", ", argument);
        }
        for &offset in extras.offsets.map_or(&[][..], |offsets| self.module.operands(offsets.value())) {
            put!(self, ", ", offset);
        }
        put!(self, ")");
    }

    fn fetch(&mut self, image: Image, ty: Type, operands: &[Operand]) {
        let extras = Extras::read(&operands[2..]);
        if image.storage {
            let is_widened = holds_scalars(image) && ty.is_vector();
            if is_widened {
                put!(self, texel_type(image), "4(");
            }
            self.texel(operands, &extras);
            return put!(self, if is_widened { ", 0, 0, 1)" } else { "" });
        }
        let has_levels = image.has_levels();
        put!(self, operands[0], ".Load(");
        if has_levels {
            put!(self, Type::vector(Scalar::I32, (self.ty(operands[1]).rows() + 1).min(4)), "(");
        }
        // `Load` takes only constant offsets.
        match extras.offset {
            Some(offset) if image.arrayed => {
                put!(self, (operands[1], Sum), " + ", self.ty(operands[1]), "(", offset, ", 0)")
            }
            Some(offset) => put!(self, (operands[1], Sum), " + ", (offset, Product)),
            None => put!(self, operands[1]),
        }
        match extras.level.or(extras.sample) {
            Some(level) => put!(self, ", ", level),
            None => put!(self, if image.dim == Dim::Buffer { "" } else { ", 0" }),
        }
        put!(self, if has_levels { "))" } else { ")" }, if ty.is_scalar() { ".x" } else { "" });
    }

    fn texel(&mut self, operands: &[Operand], extras: &Extras) {
        if extras.level.is_some() {
            self.refuse("a level of a storage image");
        }
        put!(self, operands[0], "[", operands[1], "]");
    }

    fn write_texel(&mut self, image: Image, operands: &[Operand]) {
        self.texel(operands, &Extras::read(&operands[3..]));
        put!(self, " = ");
        self.leading(operands[2], texel_type(image).rows());
    }
}
