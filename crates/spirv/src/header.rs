//! The module as a whole: entry points, execution modes, capabilities, and the order of the sections.

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass};
use halfshade_ir::{EntryPoint, Linkage, SpirvVersion, Value};

use crate::annotations::has_ids;
use crate::context::{Context, IDS, Id, Limit, Section};
use crate::grammar;

const MAGIC: u32 = 0x0723_0203;
const GLOBALS: Limit = ("global variables", 65_535);
const MODES: Limit = ("execution modes of an entry point", 255);
/// Addressing models.
const LOGICAL: u32 = 0;
const PHYSICAL_STORAGE_BUFFER: u32 = 5348;
/// Memory models.
const GLSL450: u32 = 1;
const VULKAN: u32 = 3;

impl Context<'_> {
    pub fn write_module(&mut self, words: &mut Vec<u32>) -> Result<(), Diagnostic> {
        let module = self.module;
        module.capabilities.iter().for_each(|&capability| self.b.needs.require(capability));
        module.extensions.iter().for_each(|&name| self.b.needs.require_extension(module.text(name)));
        if module.vulkan_memory_model {
            self.b.needs.require(Capability::VulkanMemoryModel);
        }
        if let Some(tables) = self.debug {
            self.begin_debug(tables);
        }
        module.entry_points.iter().for_each(|entry| self.write_modes(entry));
        for &value in &module.interface {
            self.id(value);
        }
        for function in &module.functions {
            let is_kept = || self.options.keep_uncalled && !module.body(function.value).is_empty();
            if function.linkage.map_or_else(is_kept, |linkage| linkage == Linkage::Export) {
                self.id(function.value);
            }
        }
        self.write_functions();
        if let Some(tables) = self.debug {
            self.end_debug(tables);
        }
        self.declare_annotation_operands();
        self.write_annotations();
        module.entry_points.iter().for_each(|entry| self.write_entry_point(entry));
        self.write_source();
        let needs = &self.b.needs;
        if self.options.target.is_vulkan() && (needs.has(Capability::SampledRect) || needs.has(Capability::ImageRect)) {
            self.fail("Vulkan has no rectangle textures or images: use 2D ones");
        }
        self.write_needs();
        self.within(GLOBALS, self.b.globals.len());
        self.within(IDS, self.next_id as usize - 1);
        if let Some(error) = self.error.take() {
            return Err(error);
        }
        let sections = self.b.sections.iter().chain([&self.b.code]);
        words.reserve(5 + sections.clone().map(Vec::len).sum::<usize>());
        words.extend([MAGIC, 1 << 16 | (self.options.target.spirv as u32) << 8, 0, self.next_id, 0]);
        sections.for_each(|section| words.extend_from_slice(section));
        Ok(())
    }

    fn write_modes(&mut self, entry: &EntryPoint) {
        let function = self.id(entry.function);
        self.b.needs.item(&grammar::EXECUTION_MODELS, entry.model.0, &entry.model);
        self.within(MODES, entry.modes.len() + usize::from(entry.workgroup_size.is_some()));
        if let Some(size) = entry.workgroup_size {
            self.write_workgroup_size(function, size);
        }
        for &(mode, operands) in &entry.modes {
            let operands = self.module.list(operands);
            let op = if has_ids(operands) { Op::ExecutionModeId } else { Op::ExecutionMode };
            self.b.needs.op(op);
            self.b.needs.item(&grammar::EXECUTION_MODES, mode.0, &mode);
            let start = self.open();
            self.push_words(&[function, mode.0.into()]);
            self.push_operands(operands);
            self.close_in(Section::Modes, op, start);
        }
    }

    /// A specialized size is the `WorkgroupSize` constant, until SPIR-V 1.6 deprecates that for `LocalSizeId`.
    fn write_workgroup_size(&mut self, function: Id, size: Value) {
        let module = self.module;
        let (parts, specialized) = (module.operands(size), !module[size].is_constant());
        let by_id = specialized && !self.before(SpirvVersion::V1_6);
        let (op, mode) = match by_id {
            true => (Op::ExecutionModeId, ExecutionMode::LocalSizeId),
            false => (Op::ExecutionMode, ExecutionMode::LocalSize),
        };
        let start = self.open();
        self.push_words(&[function, mode.0.into()]);
        for part in parts.iter().map(|part| part.value()) {
            let word = if by_id { self.id(part) } else { module.default_integer(part).map_or(1, |count| count as u32) };
            self.push(word);
        }
        self.close_in(Section::Modes, op, start);
        if specialized && !by_id {
            let id = self.id(size);
            self.decorate(id, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.0.into()]);
        }
    }

    fn write_entry_point(&mut self, entry: &EntryPoint) {
        let (function, start) = (self.id(entry.function), self.open());
        self.push_words(&[entry.model.0.into(), function]);
        self.push_string(self.module.text(entry.name));
        let lists_all = !self.before(SpirvVersion::V1_4);
        let own = entry.variables.as_ref().filter(|_| self.module.entry_points.len() > 1);
        let own: Option<halfshade_ir::Map<Value, ()>> = own.map(|own| own.iter().map(|&one| (one, ())).collect());
        for &variable in &self.b.globals {
            let is_private = self.module[variable].class() == Some(StorageClass::Private);
            if !is_private && own.as_ref().is_some_and(|own| !own.contains_key(&variable)) {
                continue;
            }
            if lists_all || matches!(self.module[variable].class(), Some(StorageClass::Input | StorageClass::Output)) {
                self.b.code.push(self.b.slots[variable.index()].id);
            }
        }
        self.close_in(Section::EntryPoints, Op::EntryPoint, start);
    }

    fn write_source(&mut self) {
        if self.options.strip_names {
            return;
        }
        let (language, version) = self.module.source_language;
        if !self.has_source() {
            self.put_in(Section::Sources, Op::Source, &[language, version]);
        }
        if let Some(tables) = self.debug {
            self.write_settings(tables);
        }
        for extension in &self.module.source_extensions {
            self.put_text(Section::Sources, Op::SourceExtension, &[], extension);
        }
    }

    fn write_needs(&mut self) {
        self.b.needs.finish(self.model());
        let mut needs = std::mem::take(&mut self.b.needs);
        if let Some(message) = needs.error.take() {
            self.fail(message);
        }
        needs.capabilities.sort_unstable();
        for capability in &needs.capabilities {
            self.put_in(Section::Capabilities, Op::Capability, &[capability.0.into()]);
        }
        for extension in needs.extensions.lines() {
            self.put_text(Section::Capabilities, Op::Extension, &[], extension);
        }
        let vulkan = needs.has(Capability::VulkanMemoryModel);
        if vulkan && needs.coherent_decoration {
            self.fail(
                "the shader needs the Vulkan memory model, in which `coherent` needs `#pragma use_vulkan_memory_model`",
            );
        }
        let addressing =
            if needs.has(Capability::PhysicalStorageBufferAddresses) { PHYSICAL_STORAGE_BUFFER } else { LOGICAL };
        self.put_in(Section::MemoryModel, Op::MemoryModel, &[addressing, if vulkan { VULKAN } else { GLSL450 }]);
        self.b.needs = needs;
    }
}
