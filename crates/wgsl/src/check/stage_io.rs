//! The inputs and outputs of entry points (§13.3.1): their rules, and the variables that stand for them.

use halfshade_ir::spv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};
use halfshade_ir::{List, Map, Scalar, Stage, Type, Value};

use super::Checker;
use super::builtin_values::{BuiltinValue, VEC3U};
use super::expression::{Expr, Val};
use super::function::Function;
use super::types::{Count, Field, Form, Ty};
use crate::Result;
use crate::syntax::TokenId;

const MAX_CLIP_DISTANCES: u32 = 8;

/// The decorations for the type of interpolation and for the sampling, where they are not the default.
pub type Interpolation = [Option<Decoration>; 2];

/// The attributes of an input or an output.
#[derive(Clone, Copy, Default)]
pub struct Io {
    pub builtin: Option<&'static BuiltinValue>,
    pub location: Option<u32>,
    pub blend_source: Option<u8>,
    pub depth_mode: Option<ExecutionMode>,
    pub interpolation: Option<Interpolation>,
    pub invariant: bool,
}

impl Io {
    pub fn is_empty(&self) -> bool {
        self.builtin.is_none() && self.location.is_none() && self.interpolation.is_none() && !self.invariant
    }
}

/// The state of one direction of an entry point's interface.
#[derive(Default)]
pub struct Interface {
    /// By the name of a built-in value, or by a location and a blend source.
    taken: Map<(&'static str, u32, u8), TokenId>,
    built_ins: Vec<(BuiltIn, Value)>,
    outputs: Vec<Value>,
}

impl Checker {
    /// The rules that hold whether an entry point uses the declaration or not.
    pub(super) fn check_io(&self, io: Io, ty: Ty, token: TokenId) -> Result {
        let has_location = io.location.is_some();
        self.ensure(has_location || io.interpolation.is_none(), token, "`@interpolate` needs `@location`")?;
        self.ensure(has_location || io.blend_source.is_none(), token, "`@blend_src` needs `@location`")?;
        let is_position = io.builtin.is_some_and(|builtin| builtin.built_in == BuiltIn::Position);
        self.ensure(is_position || !io.invariant, token, "`@invariant` is only for `@builtin(position)`")?;
        if has_location && ty.lane().is_none_or(|scalar| scalar == Scalar::Bool) {
            return Err(self.error(
                token,
                format!("a `@location` holds a numeric scalar or vector, not `{}`", self.type_name(ty)),
            ));
        }
        let Some(builtin) = io.builtin else { return Ok(()) };
        self.ensure(!has_location, token, "`@builtin` and `@location` exclude each other")?;
        let wanted = Ty::of(builtin.ty);
        let name = match (builtin.built_in, self.types.form(ty)) {
            (BuiltIn::ClipDistance, Form::Array(element, Count::Constant(..=MAX_CLIP_DISTANCES)))
                if element == wanted =>
            {
                return Ok(());
            }
            (BuiltIn::ClipDistance, _) => format!("`array<f32, N>` with N up to {MAX_CLIP_DISTANCES}"),
            _ if ty == wanted => return Ok(()),
            _ => format!("`{}`", self.type_name(wanted)),
        };
        Err(self.error(token, format!("`{}` is {name}, not `{}`", builtin.name, self.type_name(ty))))
    }

    /// The locations of a struct's members, whether an entry point uses it or not.
    pub(super) fn check_locations(&mut self, fields: List, token: TokenId) -> Result {
        let mut located = self.types.fields[fields.range()].iter().filter(|field| field.io.location.is_some());
        if located.clone().any(|field| field.io.blend_source.is_some()) {
            let is_source = |field: &Field| field.io.location == Some(0) && field.io.blend_source.is_some();
            let is_pair = matches!([located.next(), located.next(), located.next()], [Some(a), Some(b), None]
                if is_source(a) && is_source(b) && a.io.blend_source != b.io.blend_source && a.ty == b.ty);
            let message = "with `@blend_src`, the only locations are two of one type: `@location(0)` with `@blend_src(0)` and `@blend_src(1)`";
            return self.ensure(is_pair, token, message);
        }
        self.entry.interface.taken.clear();
        fields.range().try_for_each(|index| match self.types.fields[index] {
            field if field.io.location.is_some() => self.claim(field),
            _ => Ok(()),
        })
    }

    fn claim(&mut self, Field { token, io, .. }: Field) -> Result {
        let key =
            (io.builtin.map_or("", |builtin| builtin.name), io.location.unwrap_or(0), io.blend_source.unwrap_or(0));
        let Some(earlier) = self.entry.interface.taken.insert(key, token) else { return Ok(()) };
        let what = if io.builtin.is_some() { format!("builtin({})", key.0) } else { format!("location({})", key.1) };
        Err(self.syntax.error_with_note(token, format!("`@{what}` is used twice"), earlier, "this is the other"))
    }

    /// Member `index` of a struct. Any other value is its own one leaf.
    pub fn leaf(&self, whole: Field, index: usize) -> Option<Field> {
        match self.types.form(whole.ty) {
            Form::Struct(fields) => self.types.fields[fields.range()].get(index).copied(),
            _ => (index == 0).then_some(whole),
        }
    }

    fn check_leaf(&mut self, field: Field, stage: Stage, is_output: bool) -> Result {
        let (Field { token, io, ty }, direction) = (field, if is_output { "output" } else { "input" });
        let stage_name = stage.name();
        match io.builtin {
            Some(builtin)
                if if is_output { builtin.output_of == Some(stage) } else { builtin.input_of.contains(&stage) } => {}
            Some(builtin) => {
                return Err(
                    self.error(token, format!("`{}` is not an {direction} of a {stage_name} shader", builtin.name))
                );
            }
            None if io.location.is_none() => {
                return Err(
                    self.error(token, format!("an {direction} of an entry point needs `@builtin` or `@location`"))
                );
            }
            None => {
                self.ensure(stage != Stage::Compute, token, "a compute shader has no `@location`")?;
                let may_blend = is_output && stage == Stage::Fragment;
                self.ensure(
                    may_blend || io.blend_source.is_none(),
                    token,
                    "`@blend_src` is only for fragment outputs",
                )?;
                let is_flat = io.interpolation.is_some_and(|[kind, _]| kind == Some(Decoration::Flat));
                let needs_flat = is_interpolated(stage, is_output) && ty.lane().is_some_and(Scalar::is_integer);
                self.ensure(is_flat || !needs_flat, token, "an integer between stages needs `@interpolate(flat)`")?;
            }
        }
        self.claim(field)
    }

    fn io_variable(&mut self, class: StorageClass, ty: Type) -> Value {
        let variable = self.ir.global_variable(class, ty, None);
        self.entry.variables.push(variable);
        variable
    }

    fn location_variable(&mut self, class: StorageClass, Field { ty, io, .. }: Field, stage: Stage) -> Value {
        let variable = self.io_variable(class, ty.ir);
        self.ir.decorate(variable, Decoration::Location, &[io.location.unwrap_or(0)]);
        if let Some(source) = io.blend_source {
            self.ir.decorate(variable, Decoration::Index, &[source.into()]);
        }
        if is_interpolated(stage, class == StorageClass::Output) {
            io.interpolation
                .iter()
                .flatten()
                .flatten()
                .for_each(|&decoration| self.ir.decorate(variable, decoration, &[]));
        }
        variable
    }

    fn built_in_variable(&mut self, class: StorageClass, built_in: BuiltIn, mut ty: Type) -> Value {
        if built_in == BuiltIn::SampleMask {
            let one = self.ir.u32(1);
            ty = self.ir.array(ty, Some(one));
        }
        let variable = self.io_variable(class, ty);
        self.ir.decorate(variable, Decoration::BuiltIn, &[built_in.0.into()]);
        variable
    }

    /// The pointer to what a variable holds. A sample mask is the first element of its array.
    fn io_pointer(&mut self, variable: Value, ty: Type) -> Value {
        if self.ir[variable].ty == ty {
            return variable;
        }
        let (class, first) = (self.ir[variable].class().unwrap_or(StorageClass::Input), self.ir.u32(0));
        self.ir.pointer(Op::AccessChain, class, ty, &[variable.into(), first.into()])
    }

    /// An entry point has one variable for each built-in, which gets the name of its first use.
    pub(super) fn load_built_in(
        &mut self,
        built_in: BuiltIn,
        ty: Type,
        name: std::result::Result<TokenId, &str>,
    ) -> Value {
        let known = self.entry.interface.built_ins.iter().find(|known| known.0 == built_in).map(|known| known.1);
        let variable = known.unwrap_or_else(|| {
            let variable = self.built_in_variable(StorageClass::Input, built_in, ty);
            self.ir.set_name(variable, name.map_or_else(|text| text, |token| self.syntax.text(token)));
            self.entry.interface.built_ins.push((built_in, variable));
            if self.functions.enclosing().stage == Some(Stage::Fragment) && self.ir[variable].ty == Type::U32 {
                self.ir.decorate(variable, Decoration::Flat, &[]);
            }
            variable
        });
        let pointer = self.io_pointer(variable, ty);
        self.ir.emit(Op::Load, ty, &[pointer.into()])
    }

    fn load_input(&mut self, field: Field, stage: Stage) -> Value {
        let (ty, name) = (field.ty.ir, Ok(field.token));
        match field.io.builtin.map(|builtin| builtin.built_in) {
            Some(BuiltIn::Position) => self.load_built_in(BuiltIn::FragCoord, ty, name),
            Some(built_in @ (BuiltIn::GlobalInvocationId | BuiltIn::WorkgroupId)) if ty.is_scalar() => {
                self.linear_index(built_in)
            }
            Some(built_in) => {
                if built_in == BuiltIn::PrimitiveId && self.entry.is_emitted {
                    self.ir.require(Capability::Geometry);
                }
                self.load_built_in(built_in, ty, name)
            }
            None => {
                let variable = self.location_variable(StorageClass::Input, field, stage);
                self.set_name(variable, field.token);
                self.ir.emit(Op::Load, ty, &[variable.into()])
            }
        }
    }

    fn linear_index(&mut self, built_in: BuiltIn) -> Value {
        let name = if built_in == BuiltIn::WorkgroupId { "workgroup_id" } else { "global_invocation_id" };
        let position = self.load_built_in(built_in, VEC3U, Err(name));
        let mut extent = self.load_built_in(BuiltIn::NumWorkgroups, VEC3U, Err("num_workgroups"));
        if let Some(size) = self.entry.workgroup_size.filter(|_| built_in == BuiltIn::GlobalInvocationId) {
            extent = self.op(Op::IMul, VEC3U, [extent, size]);
        }
        let outermost = self.ir.extract(position, 2);
        [1, 0].into_iter().fold(outermost, |outer, axis| {
            let [length, inner] = [extent, position].map(|vector| self.ir.extract(vector, axis));
            let scaled = self.op(Op::IMul, Type::U32, [outer, length]);
            self.op(Op::IAdd, Type::U32, [scaled, inner])
        })
    }

    /// Binds the parameters of an entry point, and declares its outputs.
    pub(super) fn declare_interface(&mut self, function: Function, stage: Stage, token: TokenId) -> Result {
        let interface = &mut self.entry.interface;
        interface.taken.clear();
        interface.built_ins.clear();
        interface.outputs.clear();
        for index in function.parameters.range() {
            let super::function::Parameter { token, ty, io, .. } = self.functions.parameters[index];
            let start = self.operands.len();
            while let Some(field) = self.leaf(Field { token, ty, io }, self.operands.len() - start) {
                self.check_leaf(field, stage, false)?;
                let value = self.load_input(field, stage);
                self.operands.push(value.into());
            }
            let value = match self.types.form(ty) {
                Form::Struct(_) => self.assemble(ty.ir, start),
                _ => self.operands.pop().map_or(function.value, |operand| operand.value()),
            };
            if matches!(self.types.form(ty), Form::Struct(_)) {
                self.set_name(value, token);
            }
            self.locals.push(Expr::runtime(ty, value, token));
        }
        self.entry.interface.taken.clear();
        if function.result != Ty::VOID {
            self.ensure(stage != Stage::Compute, token, "a compute shader returns nothing")?;
            let whole = Field { token, ty: function.result, io: function.result_io };
            while let Some(field) = self.leaf(whole, self.entry.interface.outputs.len()) {
                self.check_leaf(field, stage, true)?;
                self.declare_output(field, stage, field.token == token);
            }
        }
        let has_position = self.entry.interface.taken.contains_key(&("position", 0, 0));
        self.ensure(stage != Stage::Vertex || has_position, token, "a vertex shader must return `@builtin(position)`")
    }

    fn declare_output(&mut self, field: Field, stage: Stage, is_whole: bool) {
        let variable = match field.io.builtin {
            Some(builtin) => self.built_in_variable(StorageClass::Output, builtin.built_in, field.ty.ir),
            None => self.location_variable(StorageClass::Output, field, stage),
        };
        match field.io.builtin {
            _ if !is_whole => self.set_name(variable, field.token),
            builtin => self.ir.set_name(variable, builtin.map_or("result", |builtin| builtin.name)),
        }
        if field.io.invariant {
            self.ir.decorate(variable, Decoration::Invariant, &[]);
        }
        if field.io.builtin.is_some_and(|builtin| builtin.built_in == BuiltIn::FragDepth) {
            let modes = [ExecutionMode::DepthReplacing].into_iter().chain(field.io.depth_mode);
            self.entry.modes.extend(modes.map(|mode| (mode, List::default())));
        }
        self.entry.interface.outputs.push(variable);
    }

    pub(super) fn store_outputs(&mut self, result: Val) {
        let is_struct = matches!(self.types.form(result.ty), Form::Struct(_));
        for index in 0..self.entry.interface.outputs.len() {
            let value = if is_struct { self.extract(result.value, index as u32) } else { result.value };
            let pointer = self.io_pointer(self.entry.interface.outputs[index], self.ir[value].ty);
            self.store_value(pointer, value);
        }
    }
}

fn is_interpolated(stage: Stage, is_output: bool) -> bool {
    stage == if is_output { Stage::Vertex } else { Stage::Fragment }
}
