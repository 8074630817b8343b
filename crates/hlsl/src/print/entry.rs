//! Entry points: their names and attributes, and the comment that says how to compile them.

use halfshade_ir::layout::{Layout, Rule};
use halfshade_ir::spv::{ExecutionMode, ExecutionModel, StorageClass};
use halfshade_ir::{EntryPoint, Operand};

use super::Printer;
use crate::ShaderModel;
use crate::names::Kind;
use crate::table::Precedence;

fn profile(model: ExecutionModel) -> Option<&'static str> {
    match model {
        ExecutionModel::GLCompute => Some("cs"),
        ExecutionModel::Vertex => Some("vs"),
        ExecutionModel::Fragment => Some("ps"),
        _ => None,
    }
}

/// Direct3D's limits on a workgroup: along each axis, and in all.
const MAX_THREADS: [i128; 3] = [1024, 1024, 64];
const MAX_GROUP: i128 = 1024;
const MAX_SHARED_MEMORY: u64 = 32768;
const WAVE_SIZES: std::ops::RangeInclusive<u32> = 4..=128;

impl Printer<'_> {
    pub(super) fn name_entry_points(&mut self) {
        let module = self.module;
        for entry in &module.entry_points {
            self.position = module
                .debug
                .as_ref()
                .and_then(|tables| tables.functions.get(&entry.function))
                .map(|found| found.position);
            if profile(entry.model).is_none() {
                let text =
                    format!("HLSL is written for compute, vertex and fragment shaders, not for `{:?}`", entry.model);
                self.fail(text, None);
            }
            let wanted = module.text(entry.name);
            let name = self.b.names.claim(&[if wanted.is_empty() { "main" } else { wanted }], Kind::Global);
            if self.b.names.text(name) != wanted {
                let text = format!("an entry point cannot be called {wanted:?} in HLSL");
                self.fail(text, Some("give it an ASCII name that is not a keyword or an intrinsic".into()));
            }
            self.b.ids[entry.function.index()] = name;
        }
    }

    pub(super) fn write_prelude(&mut self) {
        let model = self.options.shader_model.unwrap_or(self.model) as u32;
        for entry in &self.module.entry_points {
            put!(
                self,
                "// dxc -T ",
                profile(entry.model).unwrap_or(""),
                "_6_",
                model,
                " -E ",
                Operand::from(entry.function)
            );
            put!(self, if self.has_16_bits { " -enable-16bit-types\n" } else { "\n" });
        }
        let macros = [
            (self.has_attributes, "VK(attribute)", [" [[vk::attribute]]", ""]),
            (self.has_specializations, "SPECIALIZED(id)", [" [[vk::constant_id(id)]] const", " static const"]),
        ];
        if macros.iter().any(|row| row.0) {
            for (branch, directive) in ["\n#ifdef __spirv__\n", "#else\n"].into_iter().enumerate() {
                put!(self, directive);
                macros.iter().filter(|row| row.0).for_each(|row| put!(self, "#define ", row.1, row.2[branch], "\n"));
            }
            put!(self, "#endif\n");
        }
    }

    /// Everything up to the first statement of the source.
    pub(super) fn entry_point(&mut self, index: usize) {
        let entry = &self.module.entry_points[index];
        let mut depth_semantic = "SV_Depth";
        for &(mode, operands) in &entry.modes {
            match (mode, self.module.list(operands)) {
                (ExecutionMode::EarlyFragmentTests, _) => put!(self, "[earlydepthstencil]\n"),
                (ExecutionMode::DepthGreater, _) => depth_semantic = "SV_DepthGreaterEqual",
                (ExecutionMode::DepthLess, _) => depth_semantic = "SV_DepthLessEqual",
                (ExecutionMode::SubgroupSize, &[size]) => {
                    self.require(ShaderModel::V6_6, "a fixed subgroup size");
                    let size = self
                        .module
                        .literal_word(size)
                        .or_else(|| self.module.default_integer(size.value()).map(|size| size as u32));
                    let size = size.unwrap_or(0);
                    if !WAVE_SIZES.contains(&size) {
                        let (least, most) = WAVE_SIZES.into_inner();
                        self.fail(
                            format!("a subgroup size of {size} is outside Direct3D's limit of {least} to {most}"),
                            None,
                        );
                    }
                    put!(self, "[WaveSize(", size, ")]\n");
                }
                // These say what Direct3D does anyway, or only make a promise.
                (
                    ExecutionMode::OriginUpperLeft
                    | ExecutionMode::DepthReplacing
                    | ExecutionMode::DepthUnchanged
                    | ExecutionMode::StencilRefReplacingEXT
                    | ExecutionMode::MaximallyReconvergesKHR
                    | ExecutionMode::SubgroupUniformControlFlowKHR
                    | ExecutionMode::DerivativeGroupQuadsKHR,
                    _,
                ) => {}
                _ => self.refuse(format_args!("the execution mode `{mode:?}`")),
            }
        }
        if entry.workgroup_size.is_some() {
            self.check_workgroup(entry);
            self.check_shared_memory(index);
            put!(self, "[numthreads(");
            self.workgroup_size(entry, ", ");
            put!(self, ")]\n");
        }
        put!(self, "void ", Operand::from(entry.function), "(");
        self.entry_parameters(index, depth_semantic);
        put!(self, ") {");
        self.copy_inputs(entry);
    }

    fn check_workgroup(&mut self, entry: &EntryPoint) {
        let parts = entry.workgroup_size.map_or(&[][..], |size| self.module.operands(size));
        let sizes = parts.iter().map(|part| self.module.default_integer(part.value()).unwrap_or(1));
        if sizes.clone().product::<i128>() > MAX_GROUP || sizes.zip(MAX_THREADS).any(|(size, most)| size > most) {
            self.fail(
                format!("the workgroup is over Direct3D's limit of {MAX_GROUP} invocations, with 64 along z"),
                None,
            );
        }
    }

    fn check_shared_memory(&mut self, entry: usize) {
        let (module, layout) = (self.module, Layout::new(Rule::Scalar));
        let variables =
            self.reach.globals.iter().filter(|global| global.is_used_by(entry)).map(|global| &module[global.value]);
        let shared = variables.filter(|variable| variable.class() == Some(StorageClass::Workgroup));
        let size = shared
            .fold(0u64, |sum, variable| sum.saturating_add(self.b.layouts.extent(module, variable.ty, layout).size));
        if size > MAX_SHARED_MEMORY {
            self.fail(
                format!("the shared variables take {size} bytes, over Direct3D's limit of {MAX_SHARED_MEMORY}"),
                None,
            );
        }
    }

    /// The three sizes, joined by a separator.
    pub(super) fn workgroup_size(&mut self, entry: &EntryPoint, separator: &str) {
        let parts = entry.workgroup_size.map_or(&[][..], |size| self.module.operands(size));
        for (index, &part) in parts.iter().enumerate() {
            put!(self, if index > 0 { separator } else { "" });
            match self.module.bits(part.value()) {
                Some(size) => put!(self, size as u32),
                None => put!(self, (part, Precedence::Prefix)),
            }
        }
    }
}
