//! Execution modes and the workgroup size, from declarations such as `layout(triangles) in;` (GLSL 4.60 §4.4).

use halfshade_ir::spv::{Decoration, ExecutionMode, Op};
use halfshade_ir::{List, Scalar, Stage, Type, Value};

use super::{LayoutItem, Parser, Precision, Qualifiers, Storage, TokenId};
use crate::language::graphics;
use crate::resources::Limit;
use crate::table::layout::{Effect, ModeGroup, Places};

#[derive(Clone, Copy)]
pub struct Mode {
    pub mode: ExecutionMode,
    pub group: ModeGroup,
    pub value: Option<u32>,
}

#[derive(Default)]
pub struct Modes {
    pub set: Vec<Mode>,
    /// Modes with other operands than one literal.
    pub extra: Vec<(ExecutionMode, List)>,
    local_size: [Option<u32>; 3],
    local_size_id: [Option<u32>; 3],
    /// `gl_WorkGroupSize`, once it is used.
    workgroup_size: Option<Value>,
}

impl Modes {
    pub fn clear(&mut self) {
        self.set.clear();
        self.extra.clear();
        (self.local_size, self.local_size_id, self.workgroup_size) = Default::default();
    }

    pub fn of_group(&self, group: ModeGroup) -> Option<ExecutionMode> {
        self.set.iter().find(|one| one.group == group).map(|one| one.mode)
    }

    pub fn value(&self, mode: ExecutionMode) -> Option<u32> {
        self.set.iter().find(|one| one.mode == mode)?.value
    }

    pub fn has(&self, mode: ExecutionMode) -> bool {
        self.set.iter().any(|one| one.mode == mode)
    }

    /// Sets a mode that nothing in its group has been chosen for.
    pub fn set_default(&mut self, mode: ExecutionMode, group: ModeGroup, value: Option<u32>) {
        if !self.has(mode) && (group == ModeGroup::Alone || self.of_group(group).is_none()) {
            self.set.push(Mode { mode, group, value });
        }
    }

    /// The workgroup's size along each axis that is not specialized.
    pub fn fixed_workgroup_size(&self) -> [Option<u32>; 3] {
        std::array::from_fn(|axis| self.local_size_id[axis].is_none().then(|| self.local_size[axis].unwrap_or(1)))
    }

    pub fn has_workgroup_size(&self) -> bool {
        self.local_size.iter().chain(&self.local_size_id).any(Option::is_some)
    }
}

impl Parser {
    /// A declaration of qualifiers alone.
    pub(super) fn default_declaration(&mut self, qualifiers: &Qualifiers, token: TokenId) {
        self.ensure(self.names.is_global(), token, "this declaration belongs outside functions");
        let is_plain = qualifiers.marks.is_empty() && qualifiers.precision == Precision::None;
        self.ensure(is_plain, token, "only a layout and a storage qualifier can be declared without a variable");
        self.place_layout(qualifiers, Places::DEFAULT);
        self.check_uniform_rule(qualifiers, token);
        let interface = &self.interface;
        match qualifiers.storage {
            Storage::Uniform => {
                self.interface.defaults.uniform_layout =
                    self.with_layout_qualifiers(interface.defaults.uniform_layout, qualifiers)
            }
            Storage::Buffer => {
                self.interface.defaults.buffer_layout =
                    self.with_layout_qualifiers(interface.defaults.buffer_layout, qualifiers)
            }
            Storage::Shared => {
                self.interface.defaults.shared_layout =
                    self.with_layout_qualifiers(interface.defaults.shared_layout, qualifiers)
            }
            Storage::Out => self.set_output_defaults(qualifiers),
            Storage::In => {}
            _ => self.error(token, "a declaration of qualifiers alone needs `uniform`, `buffer`, `in` or `out`"),
        }
        for index in qualifiers.layout.range() {
            let item = self.layout_items[index];
            // Within one declaration, the last of a kind counts.
            let same_kind = |other: &LayoutItem| match (other.row.effect, item.row.effect) {
                (Effect::Mode(_, a), Effect::Mode(_, b)) if !matches!(a, ModeGroup::Alone | ModeGroup::Named(_)) => {
                    a == b
                }
                (a, b) => a == b,
            };
            if self.layout_items[index + 1..qualifiers.layout.range().end].iter().any(same_kind) {
                continue;
            }
            match (item.row.effect, item.value) {
                (Effect::Mode(mode, group), value) => self.set_mode(Mode { mode, group, value }, item.token),
                (Effect::LocalSize(axis), Some(size)) => self.set_local_size(axis, size, item.token),
                (Effect::Named(name), Some(value)) => graphics::set_default(self, name, value, item.token),
                (Effect::LocalSizeId(axis), Some(id)) => {
                    let old = self.modes.local_size_id[axis].replace(id);
                    self.check_workgroup_change(old, id, item.token);
                }
                _ => {}
            }
        }
    }

    pub fn set_mode(&mut self, new: Mode, token: TokenId) {
        let rival = self
            .modes
            .set
            .iter()
            .find(|old| old.mode == new.mode || (old.group == new.group && new.group != ModeGroup::Alone));
        match rival {
            Some(old) if (old.mode, old.value) != (new.mode, new.value) => {
                self.error_about(token, "contradicts an earlier layout qualifier")
            }
            Some(_) => {}
            None => {
                self.modes.set.push(new);
                self.check_mode_limit(new, token);
                for index in 0..self.interface.arrayed.len() {
                    self.size_arrayed_io(self.interface.arrayed[index], token);
                }
            }
        }
    }

    fn check_mode_limit(&mut self, mode: Mode, token: TokenId) {
        let limit = match (mode.mode, self.dialect.stage) {
            (ExecutionMode::OutputVertices, Stage::Geometry) => Limit::MaxGeometryOutputVertices,
            (ExecutionMode::OutputVertices, Stage::TessControl) => Limit::MaxPatchVertices,
            (ExecutionMode::OutputVertices | ExecutionMode::OutputPrimitivesEXT, Stage::Mesh) => {
                if mode.value == Some(0) && !self.names_extension(crate::extension::Ext::NV_mesh_shader) {
                    self.error_about(token, "must be at least 1");
                }
                graphics::output_limit(self, mode.mode)
            }
            _ => return,
        };
        self.check_limit(mode.value.unwrap_or(0), limit, token);
    }

    /// Checks the value of the layout qualifier at `token` against a resource limit.
    pub fn check_limit(&mut self, value: u32, limit: Limit, token: TokenId) {
        let most = self.limits.get(limit);
        if i64::from(value) > most.into() {
            self.error_about(token, format!("is past the limit of {most} ({})", limit.name()));
        }
    }

    fn set_local_size(&mut self, axis: usize, size: u32, token: TokenId) {
        let old = self.modes.local_size[axis];
        self.modes.local_size[axis] = old.or(Some(size));
        self.check_workgroup_change(old, size, token);
        let limits = match self.dialect.stage {
            Stage::Compute => {
                [Limit::MaxComputeWorkGroupSizeX, Limit::MaxComputeWorkGroupSizeY, Limit::MaxComputeWorkGroupSizeZ]
            }
            _ => graphics::workgroup_limits(self),
        };
        self.check_limit(size, limits[axis], token);
    }

    fn check_workgroup_change(&mut self, old: Option<u32>, new: u32, token: TokenId) {
        match old {
            Some(old) if old != new => self.error_about(token, "contradicts an earlier layout qualifier"),
            None if self.modes.workgroup_size.is_some() => {
                self.error_about(token, "comes after a use of `gl_WorkGroupSize`")
            }
            _ => {}
        }
    }

    /// `gl_WorkGroupSize`.
    pub fn workgroup_size(&mut self) -> Value {
        if let Some(size) = self.modes.workgroup_size {
            return size;
        }
        let parts = std::array::from_fn::<_, 3, _>(|axis| {
            let size = self.modes.local_size[axis].unwrap_or(1);
            let Some(id) = self.modes.local_size_id[axis] else { return self.ir.u32(size).into() };
            let constant = self.ir.specialization_constant(Scalar::U32, size.into());
            self.ir.decorate(constant, Decoration::SpecId, &[id]);
            constant.into()
        });
        let size = self.ir.op(Op::CompositeConstruct, Type::vector(Scalar::U32, 3), &parts);
        *self.modes.workgroup_size.insert(size)
    }
}
