//! What happens after the last declaration: the call graph, implicit array sizes and the entry point.

use halfshade_ir::spv::{ExecutionMode, ExecutionModel, Op};
use halfshade_ir::{EntryPoint, Operand, Stage, StructId, Type};

use super::{FunctionId, MemberInfo, Parser, Storage, Variable, precise};
use crate::extension::Ext;
use crate::table::gate::Stages;
use crate::table::layout::ModeGroup;
use crate::{Options, mapping};

/// SPIR-V's numbers for the source languages.
const ESSL: u32 = 1;
const GLSL: u32 = 2;

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    NotYet,
    Open,
    Done,
}

impl Parser {
    pub fn finish(&mut self, options: &Options) {
        for index in 0..self.interface.references.len() {
            let (id, token) = self.interface.references[index];
            self.ensure(!self.structs.members(id).is_empty(), token, "this buffer reference never gets its members");
        }
        self.size_arrays();
        self.finish_transform_feedback();
        crate::language::graphics::finish(self);
        crate::language::ray::finish(self);
        crate::language::heap::finish(self);
        // These checks would only echo a fault that is already reported.
        if self.errors > 0 {
            return;
        }
        self.check_calls(options.no_link);
        self.check_shared_memory();
        if options.hlsl_offsets {
            self.check_hlsl_offsets();
        }
        self.entry_point(options);
        if self.errors > 0 {
            return;
        }
        if options.no_link {
            self.export_functions();
        }
        if self.uses_precise {
            precise::propagate(&mut self.ir);
        }
        if self.compares_textures {
            super::depth::mark_textures(&mut self.ir);
        }
        self.ir.source_language = (if self.dialect.is_es() { ESSL } else { GLSL }, self.dialect.version.number.into());
        self.ir.source_extensions.extend(self.named_extensions.iter().map(Ext::name));
        mapping::assign(self, options);
        self.finish_recording(options);
    }

    /// Finds recursion, and calls of functions without a body in code that runs.
    fn check_calls(&mut self, may_import: bool) {
        let count = self.functions.all.len();
        let mut visits = vec![Visit::NotYet; count];
        let initial = self.functions.initial_calls.iter().map(|&(id, token)| (id, Some(token)));
        let running: Vec<_> = self.functions.entry.map(|id| (id, None)).into_iter().chain(initial).collect();
        let roots = running.iter().map(|&(id, token)| (id, token, true));
        let mut stack: Vec<(FunctionId, std::ops::Range<usize>)> = Vec::new();
        for (root, token, runs) in roots.chain((0..count as u32).map(|index| (FunctionId(index), None, false))) {
            // The global initializers run as part of the entry point.
            if let Some(entry) = self.functions.entry.filter(|_| token.is_some() || !runs) {
                visits[entry.0 as usize] = if runs { Visit::Open } else { Visit::Done };
            }
            let mut next = Some((root, token));
            loop {
                if let Some((id, token)) = next.take() {
                    let function = *self.functions.get(id);
                    match (visits[id.0 as usize], token) {
                        (Visit::NotYet, _) => {
                            if let Some(token) = token.filter(|_| runs && !function.defined && !may_import) {
                                self.error_about(token, "is called, but has no body");
                            }
                            visits[id.0 as usize] = Visit::Open;
                            stack.push((id, function.calls.range()));
                        }
                        (Visit::Open, Some(token)) => {
                            self.error_about(token, "is called recursively, which GLSL forbids")
                        }
                        _ => {}
                    }
                }
                let Some((id, calls)) = stack.last_mut() else { break };
                next = calls.next().map(|call| (self.functions.calls[call].0, Some(self.functions.calls[call].1)));
                if next.is_none() {
                    visits[id.0 as usize] = Visit::Done;
                    stack.pop();
                }
            }
        }
    }

    /// Shared blocks all start at the same address, which leaves no place for a plain shared variable.
    fn check_shared_memory(&mut self) {
        if !self.dialect.has(Ext::EXT_shared_memory_block) {
            return;
        }
        let is_block = |variable: &&Variable| self.block_of(self.ir[variable.value].ty).is_some();
        let mut shared = self.variables.iter().filter(|variable| variable.storage == Storage::Shared);
        if shared.clone().any(|variable| is_block(&variable))
            && let Some(plain) = shared.find(|variable| !is_block(variable))
        {
            self.error_about(plain.token, "must be in a block, since this shader has `shared` blocks");
        }
    }

    fn sized(&mut self, ty: Type, length: u32) -> Type {
        let Some((element, None)) = self.ir.types.as_array(ty).filter(|_| length != Variable::RUN_TIME) else {
            return ty;
        };
        let length = self.ir.u32(length.max(1));
        self.ir.array(element, Some(length))
    }

    /// Gives each array that still has no size the least that holds the indices used.
    fn size_arrays(&mut self) {
        let mut grown = Vec::new();
        for index in 0..self.interface.unsized_arrays.len() {
            let variable = *self.variable(self.interface.unsized_arrays[index]);
            let ty = self.sized(self.ir[variable.value].ty, variable.implicit_length);
            self.ir[variable.value].ty = ty;
            let Some(block) = self.ir.types.as_struct(self.ir.types.without_arrays(ty)) else { continue };
            if self.size_members(block, variable.storage == Storage::Buffer) {
                grown.push((block, variable.token));
            }
        }
        for index in 0..self.interface.references.len() {
            let (block, token) = self.interface.references[index];
            if self.size_members(block, true) {
                grown.push((block, token));
            }
        }
        self.layouts.clear();
        if self.errors == 0 {
            grown.into_iter().for_each(|(block, token)| self.check_offsets(block, None, token));
            self.complete_claims();
        }
    }

    /// Returns whether any member has got a size. The last of a buffer needs none.
    fn size_members(&mut self, block: StructId, is_buffer: bool) -> bool {
        let mut has_grown = false;
        for member in 0..self.structs.members(block).len().saturating_sub(is_buffer.into()) {
            let MemberInfo { implicit_length, builtin, .. } = self.structs.members(block)[member];
            let old = self.ir.types.members(block)[member].ty;
            let new = self.sized(old, implicit_length);
            self.ir.types.members_mut(block)[member].ty = new;
            has_grown |= new != old && builtin.is_none();
        }
        has_grown
    }

    fn require_mode(&mut self, is_set: bool, what: &str, example: &str) {
        if !is_set {
            self.global_error(
                format!("a {} shader must declare {what}", self.dialect.stage.name()),
                format!("add `{example}`"),
            );
        }
    }

    /// Checks the execution modes that the stage needs, and adds those that have defaults.
    fn complete_modes(&mut self) {
        let has_input = self.modes.of_group(ModeGroup::InputPrimitive).is_some();
        let has_output = self.modes.of_group(ModeGroup::OutputPrimitive).is_some();
        let has_vertices = self.modes.has(ExecutionMode::OutputVertices);
        match self.dialect.stage {
            Stage::TessControl => {
                self.require_mode(has_vertices, "its number of vertices", "layout(vertices = 3) out;")
            }
            Stage::TessEvaluation => {
                self.require_mode(has_input, "its input primitive", "layout(triangles) in;");
                self.modes.set_default(ExecutionMode::SpacingEqual, ModeGroup::Spacing, None);
                self.modes.set_default(ExecutionMode::VertexOrderCcw, ModeGroup::VertexOrder, None);
            }
            Stage::Geometry => {
                self.require_mode(has_input, "its input primitive", "layout(triangles) in;");
                self.require_mode(has_output, "its output primitive", "layout(triangle_strip) out;");
                self.require_mode(has_vertices, "its number of vertices", "layout(max_vertices = 3) out;");
                self.modes.set_default(ExecutionMode::Invocations, ModeGroup::Alone, Some(1));
            }
            Stage::Mesh => {
                self.require_mode(has_output, "its output primitive", "layout(triangles) out;");
                self.require_mode(has_vertices, "its number of vertices", "layout(max_vertices = 3) out;");
                let has_primitives = self.modes.has(ExecutionMode::OutputPrimitivesEXT);
                self.require_mode(has_primitives, "its number of primitives", "layout(max_primitives = 1) out;");
            }
            Stage::Fragment => {
                let origin = if self.dialect.target.is_vulkan() {
                    ExecutionMode::OriginUpperLeft
                } else {
                    ExecutionMode::OriginLowerLeft
                };
                self.modes.set_default(origin, ModeGroup::Named("origin"), None);
            }
            _ => {}
        }
    }

    fn entry_point(&mut self, options: &Options) {
        let Some(&entry) = self.functions.entry.map(|id| self.functions.get(id)).filter(|entry| entry.defined) else {
            let name = options.source_entry.as_deref().unwrap_or("main");
            if options.no_link {
                if self.ir.code.iter().any(|&value| self.ir[value].op != Op::Locate) {
                    let message = "a global initializer that is not constant needs an entry point to run in";
                    self.global_error(message, "assign the value in a function");
                }
                return;
            }
            return self.global_error("the shader has no entry point", format!("define `void {name}() {{ ... }}`"));
        };
        self.complete_modes();
        if !self.ir.code.is_empty() {
            self.ir.code.extend_from_slice(self.ir.module.body(entry.value));
            self.ir.module.set_body(entry.value, &self.ir.code);
        }
        let has_size = Stages::WORKGROUP.has(self.dialect.stage) && !crate::language::graphics::has_tile_rate(self);
        let mut modes = std::mem::take(&mut self.modes.extra);
        for mode in &self.modes.set {
            let value: Option<Operand> = mode.value.map(|value| self.ir.literal(value));
            modes.push((mode.mode, self.ir.add_list(value.as_slice())));
        }
        let is_nv = self.names_extension(Ext::NV_mesh_shader) && !self.names_extension(Ext::EXT_mesh_shader);
        let model = match self.dialect.stage {
            Stage::Mesh if is_nv => ExecutionModel::MeshNV,
            Stage::Task if is_nv => ExecutionModel::TaskNV,
            stage => stage.execution_model(),
        };
        let workgroup_size = has_size.then(|| self.workgroup_size());
        let name = self.ir.add_name(options.entry_name.as_deref().unwrap_or("main"));
        self.ir.entry_points.push(EntryPoint {
            model,
            name,
            function: entry.value,
            workgroup_size,
            modes,
            variables: None,
        });
    }
}
