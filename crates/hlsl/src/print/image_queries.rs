//! The sizes, levels and samples of images. HLSL returns them all at once, through the arguments of `GetDimensions`.

use halfshade_ir::spv::{Dim, Op};
use halfshade_ir::{Image, Type, Value};

use super::expression::COMPONENTS;
use super::{Helper, Printer};

impl Printer<'_> {
    pub(super) fn image_query(&mut self, value: Value, image: Image) {
        let (op, ty, operands) = (self.module[value].op, self.module[value].ty, self.module.operands(value));
        let stem = match op {
            Op::ImageQuerySize | Op::ImageQuerySizeLod => "size",
            Op::ImageQueryLevels => "levels",
            Op::ImageQuerySamples => "samples",
            Op::ImageQueryLod if !image.depth => {
                self.require_derivatives();
                put!(self, ty, "(");
                for (index, method) in ["", "Unclamped"].into_iter().enumerate() {
                    self.separator(index);
                    self.sampling_call(operands[0], ["CalculateLevelOfDetail", method], false);
                    put!(self, operands[1], ")");
                }
                return put!(self, ")");
            }
            _ => return self.refuse_operation(op),
        };
        let (texture, level) = (self.ty(operands[0]), operands.get(1));
        let name = self.helper(
            Helper::Typed(stem, operands.len(), [ty, texture, Type::VOID, Type::VOID, Type::VOID]),
            |printer| {
                put!(printer, stem, "_");
                printer.describe(texture);
            },
            |printer, name| {
                put!(
                    printer,
                    ty,
                    " ",
                    name,
                    "(",
                    texture,
                    if level.is_some() { " image, uint level) {" } else { " image) {" }
                );
                printer.query_body(image, ty, stem == "size", level.is_some());
            },
        );
        put!(self, name, "(", operands[0]);
        level.inspect(|&&level| put!(self, ", ", level));
        put!(self, ")");
    }

    fn query_body(&mut self, image: Image, ty: Type, is_size: bool, has_level: bool) {
        let is_cube = image.dim == Dim::Cube;
        let has_layers = image.arrayed || (is_cube && image.storage);
        let count = image.size_count() + u32::from(has_layers);
        let has_levels = image.has_levels();
        put!(self, "\n    uint4 size;\n    image.GetDimensions(");
        put!(
            self,
            if !has_levels {
                ""
            } else if has_level {
                "level, "
            } else {
                "0, "
            }
        );
        for (index, &component) in COMPONENTS[..count as usize].iter().enumerate() {
            self.separator(index);
            put!(self, "size.", component);
        }
        put!(self, if has_levels || image.multisampled { ", size.w);" } else { ");" });
        put!(self, if is_cube && image.storage { "\n    size.z /= 6;" } else { "" }, "\n    return ", ty, "(size.");
        put!(self, if is_size { &"xyz"[..ty.rows().min(3) as usize] } else { "w" }, ");\n}");
    }
}
