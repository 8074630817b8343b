//! Evaluates the arguments of attributes (§12), which wait for the declaration that follows them.

use halfshade_ir::spv::{Decoration, ExecutionMode};
use halfshade_ir::{Scalar, Stage, Type, Value};

use super::Checker;
use super::builtin_values::BuiltinValue;
use super::expression::Phase;
use super::stage_io::{Interpolation, Io};
use super::types::ABSTRACT_INT;
use crate::Result;
use crate::syntax::{Attribute, Extensions, TokenId};

const MAX_ID: i128 = 65_535;

#[derive(Default)]
pub struct Attributes {
    pub align: Option<u32>,
    pub size: Option<u32>,
    pub group: Option<u32>,
    pub binding: Option<u32>,
    pub id: Option<u32>,
    pub io: Io,
    pub must_use: bool,
    pub stage: Option<Stage>,
    pub workgroup_size: Option<Value>,
    pub subgroup_size: Option<u32>,
}

impl Checker {
    pub(super) fn attribute(&mut self, name: Attribute, count: usize, token: TokenId) -> Result {
        // The names in an argument list follow the `(`, with commas between them.
        let (first, second) = (token + 2, (count == 2).then_some(token + 4));
        match name {
            Attribute::Align => {
                let align = self.number(1, u32::MAX.into(), token)?;
                self.ensure(align.is_power_of_two(), token, "`@align` must be a power of two")?;
                self.attributes.align = Some(align);
            }
            Attribute::Size => self.attributes.size = Some(self.number(1, u32::MAX.into(), token)?),
            Attribute::Group => self.attributes.group = Some(self.number(0, u32::MAX.into(), token)?),
            Attribute::Binding => self.attributes.binding = Some(self.number(0, u32::MAX.into(), token)?),
            Attribute::Id => self.attributes.id = Some(self.number(0, MAX_ID, token)?),
            Attribute::Location => self.attributes.io.location = Some(self.number(0, u32::MAX.into(), token)?),
            Attribute::BlendSrc => {
                self.syntax.require(Extensions::DUAL_SOURCE_BLENDING, token)?;
                self.attributes.io.blend_source = Some(self.number(0, 1, token)? as u8);
            }
            Attribute::Builtin => self.builtin_attribute(first, second)?,
            Attribute::Interpolate => self.attributes.io.interpolation = Some(self.interpolation(first, second)?),
            Attribute::Invariant => self.attributes.io.invariant = true,
            Attribute::MustUse => self.attributes.must_use = true,
            Attribute::Stage(stage) => {
                let is_first = self.attributes.stage.replace(stage).is_none();
                self.ensure(is_first, token, "a function can be the entry point of one stage only")?;
            }
            Attribute::WorkgroupSize => self.attributes.workgroup_size = Some(self.workgroup_size(count)?),
            Attribute::SubgroupSize => self.attributes.subgroup_size = Some(self.subgroup_size(token)?),
        }
        Ok(())
    }

    fn number(&mut self, least: i128, greatest: i128, token: TokenId) -> Result<u32> {
        let expr = self.pop();
        let number = self.const_integer(expr, "the argument of this attribute")?;
        let bound = match number {
            _ if number < least => format!("at least {least}"),
            _ if number > greatest => format!("at most {greatest}"),
            _ => return Ok(number as u32),
        };
        Err(self.error(expr.token, format!("`@{}` must be {bound}, not {number}", self.syntax.text(token))))
    }

    fn builtin_attribute(&mut self, name: TokenId, depth_mode: Option<TokenId>) -> Result {
        let text = self.syntax.text(name);
        let builtin =
            BuiltinValue::named(text).ok_or_else(|| self.error(name, format!("`{text}` is not a built-in value")))?;
        self.syntax.require(builtin.extension, name)?;
        self.attributes.io.depth_mode = match depth_mode.map(|token| (token, self.syntax.text(token))) {
            None => None,
            Some((token, _)) if text != "frag_depth" => {
                return Err(self.error(token, "only `frag_depth` takes a depth mode"));
            }
            Some((_, "less")) => Some(ExecutionMode::DepthLess),
            Some((_, "greater")) => Some(ExecutionMode::DepthGreater),
            Some((token, _)) => return Err(self.error(token, "a depth mode is `less` or `greater`")),
        };
        self.attributes.io.builtin = Some(builtin);
        Ok(())
    }

    fn interpolation(&self, kind: TokenId, sampling: Option<TokenId>) -> Result<Interpolation> {
        let decoration = match self.syntax.text(kind) {
            "perspective" => None,
            "linear" => Some(Decoration::NoPerspective),
            "flat" => Some(Decoration::Flat),
            _ => return Err(self.error(kind, "an interpolation type is `perspective`, `linear` or `flat`")),
        };
        let Some(token) = sampling else { return Ok([decoration, None]) };
        match (decoration == Some(Decoration::Flat), self.syntax.text(token)) {
            (true, "first" | "either") | (false, "center") => Ok([decoration, None]),
            (false, "centroid") => Ok([decoration, Some(Decoration::Centroid)]),
            (false, "sample") => Ok([decoration, Some(Decoration::Sample)]),
            (true, _) => Err(self.error(token, "the sampling of `flat` is `first` or `either`")),
            (false, _) => Err(self.error(token, "the sampling of this type is `center`, `centroid` or `sample`")),
        }
    }

    fn workgroup_size(&mut self, count: usize) -> Result<Value> {
        let (base, mut scalar) = (self.stack.len() - count, ABSTRACT_INT);
        for &expr in &self.stack[base..] {
            let own = self.value(expr)?.ty.scalar().filter(|_| expr.ty.is_integer());
            let common = own.and_then(|own| Checker::common(scalar, own));
            scalar = common.ok_or_else(|| self.expected("sizes that are all `i32` or all `u32`", expr))?;
        }
        let mut sizes = [self.ir.u32(1); 3];
        for (size, index) in sizes.iter_mut().zip(base..self.stack.len()) {
            let val = self.convert_components(self.value(self.stack[index])?, scalar)?;
            let val = self.concretize(val)?;
            *size = self.positive(val, "a workgroup size")?;
        }
        self.stack.truncate(base);
        Ok(self.op(halfshade_ir::spv::Op::CompositeConstruct, Type::vector(Scalar::U32, 3), sizes))
    }

    fn subgroup_size(&mut self, token: TokenId) -> Result<u32> {
        const WHAT: &str = "a subgroup size";
        self.syntax.require(Extensions::SUBGROUP_SIZE_CONTROL, token)?;
        let expr = self.pop();
        let val = self.integer(expr)?;
        let size = self.positive(val, WHAT)?;
        match self.ir.bits(size) {
            Some(size) if !size.is_power_of_two() => {
                self.refuse(val.phase, val.token, format!("{WHAT} must be a power of two"))?
            }
            None if val.phase == Phase::Override => self.refuse_unspecializable(val, WHAT)?,
            _ => {}
        }
        Ok(self.ir.bits(size).unwrap_or(1) as u32)
    }
}
