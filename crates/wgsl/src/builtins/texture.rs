//! Texture functions (§17.7). Their overloads follow from the texture's type. A load stays within the texture, and a
//! store outside it is dropped.

use halfshade_ir::spv::image_operand::{BIAS, CONST_OFFSET, GRAD, LOD, SAMPLE};
use halfshade_ir::spv::{Dim, Op, Std450};
use halfshade_ir::{Image, Operand, Scalar, Type, TypeKind, Value};

use crate::Result;
use crate::check::Checker;
use crate::check::expression::{Expr, ExprKind, Phase};
use crate::check::types::{Access, Form, Texture, TextureClass, Ty, numeric_name};
use crate::syntax::TokenId;

#[derive(Clone, Copy, PartialEq)]
pub enum Function {
    Dimensions,
    NumLayers,
    NumLevels,
    NumSamples,
    Load,
    Store,
    Gather,
    GatherCompare,
    Sample,
    SampleBias,
    SampleCompare,
    SampleCompareLevel,
    SampleGrad,
    SampleLevel,
    SampleBaseClampToEdge,
}

/// The parameters, in their order in every overload.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Component,
    Texture,
    Sampler,
    Coordinates,
    Layer,
    Level,
    SampleIndex,
    Bias,
    Reference,
    GradientX,
    GradientY,
    Texel,
    Offset,
}

const ROLES: usize = Role::Offset as usize + 1;
const ROLE_NAMES: [&str; ROLES] = [
    "component",
    "t",
    "s",
    "coords",
    "array_index",
    "level",
    "sample_index",
    "bias",
    "depth_ref",
    "ddx",
    "ddy",
    "value",
    "offset",
];

#[derive(Clone, Copy)]
enum Wanted {
    Texture,
    Sampler {
        comparison: bool,
    },
    Exactly(Type),
    /// So many components of `i32` or of `u32`.
    Integers(u32),
}

/// What each role takes, and whether the last may be left out.
struct Overload([Option<Wanted>; ROLES], bool);

/// The value of each role.
struct Arguments([Option<Value>; ROLES], Value);

impl std::ops::Index<Role> for Arguments {
    type Output = Option<Value>;

    fn index(&self, role: Role) -> &Option<Value> {
        &self.0[role as usize]
    }
}

fn overload(function: Function, Texture { class, image, access }: Texture) -> Option<Overload> {
    use Function::*;
    let (is_depth, is_cube, is_line) = (class == TextureClass::Depth, image.dim == Dim::Cube, image.dim == Dim::Dim1D);
    let is_mipmapped = is_depth || class == TextureClass::Sampled;
    let is_filterable = class == TextureClass::Sampled && image.sampled_type == Scalar::F32;
    let exists = match function {
        Dimensions => true,
        NumLayers => image.arrayed,
        NumLevels => is_mipmapped,
        NumSamples => image.multisampled,
        Load => !is_cube && access.contains(Access::READ),
        Store => access.contains(Access::WRITE),
        Gather => is_mipmapped && (is_cube || image.dim == Dim::Dim2D),
        GatherCompare | SampleCompare | SampleCompareLevel => is_depth,
        Sample | SampleLevel => is_depth || is_filterable,
        SampleBias | SampleGrad => is_filterable && !is_line,
        SampleBaseClampToEdge => {
            class == TextureClass::External || (is_filterable && image.dim == Dim::Dim2D && !image.arrayed)
        }
    };
    let (count, mut roles) = (image.coordinate_count(), [None; ROLES]);
    let (samples, addresses) = (function as u8 >= Gather as u8, matches!(function, Load | Store));
    let compares = matches!(function, GatherCompare | SampleCompare | SampleCompareLevel);
    let has_offset = samples && !is_cube && !is_line && function != SampleBaseClampToEdge;
    let (integer, float, floats) =
        (Wanted::Integers(1), Wanted::Exactly(Type::F32), Wanted::Exactly(Type::vector(Scalar::F32, count)));
    let mut take = |role: Role, is_taken: bool, wanted| roles[role as usize] = is_taken.then_some(wanted);
    take(Role::Component, function == Gather && !is_depth, integer);
    take(Role::Texture, true, Wanted::Texture);
    take(Role::Sampler, samples, Wanted::Sampler { comparison: compares });
    take(Role::Coordinates, samples || addresses, if samples { floats } else { Wanted::Integers(count) });
    take(Role::Layer, image.arrayed && (samples || addresses), integer);
    let has_level = is_mipmapped && matches!(function, Dimensions | Load | SampleLevel);
    take(Role::Level, has_level, if samples && !is_depth { float } else { integer });
    take(Role::SampleIndex, function == Load && image.multisampled, integer);
    take(Role::Bias, function == SampleBias, float);
    take(Role::Reference, compares, float);
    take(Role::GradientX, function == SampleGrad, floats);
    take(Role::GradientY, function == SampleGrad, floats);
    take(Role::Texel, function == Store, Wanted::Exactly(Type::vector(image.sampled_type, 4)));
    take(Role::Offset, has_offset, Wanted::Exactly(Type::vector(Scalar::I32, count)));
    exists.then_some(Overload(roles, has_offset || (function == Dimensions && has_level)))
}

impl Overload {
    fn parameters(&self) -> impl Iterator<Item = (usize, Wanted)> {
        self.0.iter().enumerate().filter_map(|(role, wanted)| Some((role, (*wanted)?)))
    }

    fn describe(&self, function: &str) -> String {
        let describe = |(role, wanted): (usize, Wanted)| match wanted {
            Wanted::Texture => "t".into(),
            Wanted::Sampler { comparison } => format!("s: sampler{}", if comparison { "_comparison" } else { "" }),
            Wanted::Exactly(ty) => format!("{}: {}", ROLE_NAMES[role], numeric_name(ty)),
            Wanted::Integers(1) => format!("{}: i32 or u32", ROLE_NAMES[role]),
            Wanted::Integers(count) => format!("{}: vec{count}i or vec{count}u", ROLE_NAMES[role]),
        };
        let (list, optional) = (self.parameters().map(describe).collect::<Vec<_>>(), ", where the last is optional");
        format!("for this texture it is `{function}({})`{}", list.join(", "), if self.1 { optional } else { "" })
    }
}

impl Checker {
    pub(super) fn texture_call(&mut self, function: Function, base: usize, token: TokenId) -> Result<Expr> {
        let texture = self.stack[base..].iter().take(2).find_map(|expr| match (expr.kind, self.types.form(expr.ty)) {
            (ExprKind::Handle(pointer), Form::Texture(texture)) => Some((pointer, texture)),
            _ => None,
        });
        let (pointer, texture) = texture.ok_or_else(|| self.no_overload(base, token, "it needs a texture".into()))?;
        let overload = overload(function, texture)
            .ok_or_else(|| self.no_overload(base, token, "it is not for this type of texture".into()))?;
        let arguments = self.texture_arguments(&overload, pointer, base, token)?;
        let image = texture.image;
        let value = match function {
            Function::Dimensions => {
                let level =
                    arguments[Role::Level].map(|level| self.clamp_to_query(level, Op::ImageQueryLevels, arguments.1));
                let size = self.image_size(arguments.1, image, level);
                self.leading(size, image.size_count())
            }
            Function::NumLayers => {
                let size = self.image_size(arguments.1, image, None);
                self.ir.extract(size, 2)
            }
            Function::NumLevels => self.ir.emit(Op::ImageQueryLevels, Type::U32, &[arguments.1.into()]),
            Function::NumSamples => self.ir.emit(Op::ImageQuerySamples, Type::U32, &[arguments.1.into()]),
            Function::Load => {
                self.mutable_loads.extend(texture.access.contains(Access::WRITE).then_some((token, ())));
                self.load_texel(image, &arguments)
            }
            Function::Store => {
                self.store_texel(image, &arguments);
                return Ok(Expr::nothing(token));
            }
            _ => self.sample(function, image, &arguments),
        };
        Ok(Expr::runtime(Ty::of(self.ir[value].ty), value, token))
    }

    fn texture_arguments(
        &mut self,
        overload: &Overload,
        texture: Value,
        base: usize,
        token: TokenId,
    ) -> Result<Arguments> {
        let refuse = |this: &Self| this.no_overload(base, token, overload.describe(this.syntax.text(token)));
        let (given, most) = (self.stack.len() - base, overload.parameters().count());
        if given > most || given + usize::from(overload.1) < most {
            return Err(refuse(self));
        }
        let load =
            |this: &mut Self, pointer: Value| this.ir.emit(Op::Load, this.ir.module[pointer].ty, &[pointer.into()]);
        let mut arguments = Arguments([None; ROLES], load(self, texture));
        for ((role, wanted), index) in overload.parameters().zip(base..self.stack.len()) {
            let expr = self.stack[index];
            let ty = match (wanted, expr.kind, self.types.form(expr.ty)) {
                (Wanted::Texture, ExprKind::Handle(_), Form::Texture(_)) => continue,
                (Wanted::Sampler { comparison }, ExprKind::Handle(pointer), form)
                    if form == (Form::Sampler { comparison }) =>
                {
                    arguments.0[role] = Some(load(self, pointer));
                    continue;
                }
                (Wanted::Exactly(ty), ..) => ty,
                (Wanted::Integers(count), ..) => {
                    Type::vector(if expr.ty.scalar() == Some(Scalar::U32) { Scalar::U32 } else { Scalar::I32 }, count)
                }
                _ => return Err(refuse(self)),
            };
            if !self.converts(expr.ty, Ty::of(ty)) {
                return Err(refuse(self));
            }
            let val = self.expect(expr, Ty::of(ty))?;
            let range =
                [(Role::Component, 0..=3), (Role::Offset, -8..=7)].into_iter().find(|known| known.0 as usize == role);
            if let Some((_, range)) = range
                && !self
                    .integers(val.value)
                    .is_some_and(|lanes| val.phase == Phase::Const && lanes.iter().all(|lane| range.contains(lane)))
            {
                let (name, least, greatest) = (ROLE_NAMES[role], range.start(), range.end());
                return Err(
                    self.error(val.token, format!("the {name} must be a const-expression, from {least} to {greatest}"))
                );
            }
            arguments.0[role] = Some(val.value);
        }
        Ok(arguments)
    }

    /// The size at a level, and the number of layers after it.
    fn image_size(&mut self, value: Value, image: Image, level: Option<Value>) -> Value {
        let ty = Type::vector(Scalar::U32, image.size_count() + u32::from(image.arrayed));
        if !image.has_levels() {
            return self.ir.emit(Op::ImageQuerySize, ty, &[value.into()]);
        }
        let level = level.unwrap_or_else(|| self.ir.u32(0));
        self.ir.emit(Op::ImageQuerySizeLod, ty, &[value.into(), level.into()])
    }

    /// The first two components of three, or the vector itself.
    fn leading(&mut self, vector: Value, count: u32) -> Value {
        if self.ir[vector].ty.rows() == count {
            return vector;
        }
        let operands = [vector.into(), vector.into(), Operand::literal(0), Operand::literal(1)];
        self.ir.op(Op::VectorShuffle, Type::vector(Scalar::U32, 2), &operands)
    }

    fn clamp_to_query(&mut self, index: Value, query: Op, image: Value) -> Value {
        if self.ir.bits(index) == Some(0) {
            return self.ir.u32(0);
        }
        let count = self.ir.emit(query, Type::U32, &[image.into()]);
        self.clamp_below(index, count)
    }

    /// The coordinates with the layer after them, both converted to a component type.
    fn address(&mut self, arguments: &Arguments, scalar: Scalar) -> Value {
        let coordinates = self.ir.convert(arguments[Role::Coordinates].unwrap_or(arguments.1), scalar);
        let Some(layer) = arguments[Role::Layer].map(|layer| self.ir.convert(layer, scalar)) else {
            return coordinates;
        };
        self.op(Op::CompositeConstruct, Type::vector(scalar, self.ir[coordinates].ty.rows() + 1), [coordinates, layer])
    }

    fn load_texel(&mut self, image: Image, arguments: &Arguments) -> Value {
        let (value, address) = (arguments.1, self.address(arguments, Scalar::U32));
        let level = arguments[Role::Level].map(|level| self.clamp_to_query(level, Op::ImageQueryLevels, value));
        let level = level.or_else(|| image.has_levels().then(|| self.ir.u32(0)));
        let sample =
            arguments[Role::SampleIndex].map(|sample| self.clamp_to_query(sample, Op::ImageQuerySamples, value));
        let size = self.image_size(value, image, level);
        let (address, op) =
            (self.clamp_below(address, size), if image.storage { Op::ImageRead } else { Op::ImageFetch });
        let texel = self.image_operation(
            op,
            Type::vector(image.sampled_type, 4),
            [Some(value), Some(address), None],
            &[(LOD, level), (SAMPLE, sample)],
        );
        if image.depth { self.ir.extract(texel, 0) } else { texel }
    }

    fn store_texel(&mut self, image: Image, arguments: &Arguments) {
        let (address, size) = (self.address(arguments, Scalar::U32), self.image_size(arguments.1, image, None));
        let ty = self.ir[size].ty.with_scalar(Scalar::Bool);
        let inside = self.op(Op::ULessThan, ty, [address, size]);
        let inside = if ty.is_scalar() { inside } else { self.op(Op::All, Type::BOOL, [inside]) };
        self.begin_if(inside);
        self.image_operation(
            Op::ImageWrite,
            Type::VOID,
            [Some(arguments.1), Some(address), arguments[Role::Texel]],
            &[],
        );
        self.marker(Op::EndIf);
    }

    fn sample(&mut self, function: Function, image: Image, arguments: &Arguments) -> Value {
        let mut address = self.address(arguments, Scalar::F32);
        let mut level = arguments[Role::Level].map(|level| self.ir.convert(level, Scalar::F32));
        if function == Function::SampleBaseClampToEdge {
            let (ty, size) = (self.ir[address].ty, self.image_size(arguments.1, image, None));
            let (size, [half, one]) =
                (self.ir.convert(size, Scalar::F32), [0.5, 1.0].map(|number| self.ir.splat_number(ty, number)));
            let low = self.op(Op::FDiv, ty, [half, size]);
            let high = self.op(Op::FSub, ty, [one, low]);
            address = self.op(Std450::FClamp.op(), ty, [address, low, high]);
        }
        if matches!(function, Function::SampleCompareLevel | Function::SampleBaseClampToEdge) {
            level = Some(self.ir.number(Scalar::F32, 0.0));
        }
        let bias = arguments[Role::Bias].map(|bias| {
            let [low, high] = [-16.0, 15.99].map(|bound| self.ir.number(Scalar::F32, bound));
            self.op(Std450::FClamp.op(), Type::F32, [bias, low, high])
        });
        let (texel, reference) = (Type::vector(image.sampled_type, 4), arguments[Role::Reference]);
        let (op, ty, third) = match function {
            Function::Gather => {
                (Op::ImageGather, texel, Some(arguments[Role::Component].unwrap_or_else(|| self.ir.u32(0))))
            }
            Function::GatherCompare => (Op::ImageDrefGather, texel, reference),
            Function::SampleCompare => (Op::ImageSampleDrefImplicitLod, Type::F32, reference),
            Function::SampleCompareLevel => (Op::ImageSampleDrefExplicitLod, Type::F32, reference),
            Function::Sample | Function::SampleBias => (Op::ImageSampleImplicitLod, texel, None),
            _ => (Op::ImageSampleExplicitLod, texel, None),
        };
        let (combined, sampler) =
            (self.ir.types.intern(TypeKind::SampledImage(image)), arguments[Role::Sampler].unwrap_or(arguments.1));
        let sampled = self.ir.emit(Op::SampledImage, combined, &[arguments.1.into(), sampler.into()]);
        let [x, y, offset] = [Role::GradientX, Role::GradientY, Role::Offset].map(|role| arguments[role]);
        let optional = [(BIAS, bias), (LOD, level), (GRAD, x), (GRAD, y), (CONST_OFFSET, offset)];
        let result = self.image_operation(op, ty, [Some(sampled), Some(address), third], &optional);
        if image.depth && third.is_none() { self.ir.extract(result, 0) } else { result }
    }

    fn image_operation(
        &mut self,
        op: Op,
        ty: Type,
        head: [Option<Value>; 3],
        optional: &[(u32, Option<Value>)],
    ) -> Value {
        let mask = optional.iter().filter(|operand| operand.1.is_some()).fold(0, |mask, operand| mask | operand.0);
        let head = head.into_iter().flatten().map(Operand::from).chain((mask != 0).then_some(Operand::literal(mask)));
        self.emit_all(op, ty, head.chain(optional.iter().filter_map(|operand| operand.1).map(Operand::from)))
    }
}
