//! Entry points: what their shaders statically access, and the rules on that (§13).

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{ExecutionMode, StorageClass};
use halfshade_ir::{EntryPoint, List, Map, Stage, Value};

use super::attribute::Attributes;
use super::function::Function;
use super::stage_io::Interface;
use super::{Checker, STAGES};
use crate::syntax::TokenId;
use crate::{Options, Result};

/// The entry point that is being checked.
#[derive(Default)]
pub struct Entry {
    pub is_emitted: bool,
    pub workgroup_size: Option<Value>,
    pub modes: Vec<(ExecutionMode, List)>,
    pub variables: Vec<Value>,
    pub interface: Interface,
    /// The declarations that it statically accesses, its own first.
    pub accessed: Vec<u32>,
    bindings: Map<Option<(u32, u32)>, TokenId>,
    /// The names of all entry points so far.
    names: Vec<TokenId>,
}

impl Entry {
    pub fn reset(&mut self) {
        self.names.clear();
    }
}

impl Checker {
    /// Checks the attributes of any function.
    pub(super) fn prepare_entry_point(&mut self, attributes: &Attributes, token: TokenId) -> Result {
        let is_compute = attributes.stage == Some(Stage::Compute);
        self.ensure(
            !is_compute || attributes.workgroup_size.is_some(),
            token,
            "a compute shader needs `@workgroup_size`",
        )?;
        self.ensure(
            is_compute || attributes.workgroup_size.is_none(),
            token,
            "`@workgroup_size` is only for compute shaders",
        )?;
        self.ensure(
            is_compute || attributes.subgroup_size.is_none(),
            token,
            "`@subgroup_size` is only for compute shaders",
        )?;
        self.entry.workgroup_size = attributes.workgroup_size;
        self.entry.modes.clear();
        if attributes.stage == Some(Stage::Fragment) {
            self.entry.modes.push((ExecutionMode::OriginUpperLeft, List::default()));
        }
        if let Some((size, workgroup)) = attributes.subgroup_size.zip(attributes.workgroup_size) {
            if self.ir.bits(self.ir.operands(workgroup)[0].value()).is_some_and(|width| width % u64::from(size) != 0) {
                let message = "the first workgroup size must be a multiple of the subgroup size";
                self.refuse(super::expression::Phase::Override, token, message)?;
            }
            let size = self.ir.literal(size);
            self.entry.modes.push((ExecutionMode::SubgroupSize, self.ir.add_list(&[size])));
        }
        Ok(())
    }

    pub(super) fn begin_entry_point(
        &mut self,
        function: Function,
        stage: Stage,
        token: TokenId,
        options: &Options,
    ) -> Result {
        self.entry.is_emitted = options.entry.is_none_or(|name| name == self.syntax.text(token));
        self.entry.names.push(token);
        self.entry.variables.clear();
        self.find_accessed();
        self.declare_interface(function, stage, token)?;
        if self.entry.accessed.iter().any(|&accessed| self.globals[accessed as usize].needs_initializer) {
            self.call_initializer();
        }
        if let Some(size) = self.entry.workgroup_size {
            self.zero_workgroup_memory(size)?;
        }
        Ok(())
    }

    fn find_accessed(&mut self) {
        let (accessed, visit, mut next) = (&mut self.entry.accessed, self.entry.names.len() as u32, 0);
        accessed.clear();
        accessed.push(self.declaration);
        while let Some(&user) = accessed.get(next) {
            let is_new = |&used: &u32| std::mem::replace(&mut self.globals[used as usize].visit, visit) != visit;
            accessed.extend(self.syntax.dependencies(user).filter(is_new));
            self.budget.steps += 2 + self.syntax.declarations[user as usize].uses.len as usize;
            next += 1;
        }
    }

    pub(super) fn end_entry_point(&mut self, function: Function, stage: Stage) -> Result {
        let (entry, syntax) = (&mut self.entry, &self.syntax);
        let name = syntax.declarations[function.declaration as usize].token;
        let slot = STAGES.iter().position(|&known| known == stage).unwrap_or(0);
        entry.bindings.clear();
        for &accessed in &entry.accessed {
            let (global, token) = (&self.globals[accessed as usize], syntax.declarations[accessed as usize].token);
            if let Some(forbidden) = global.forbidden[slot] {
                let kind = match global.variable.and_then(|variable| self.ir[variable].class()) {
                    Some(StorageClass::Workgroup) => "the `workgroup` variable ",
                    Some(_) => "the writable resource ",
                    None => "",
                };
                let message = format!("a {} shader cannot use {kind}`{}`", stage.name(), syntax.text(forbidden));
                return Err(syntax.error_with_note(forbidden, message, name, "this entry point uses it"));
            }
            if let Some(error) = global.pipeline_error.as_ref().filter(|_| entry.is_emitted) {
                return Err(error.clone());
            }
            let Some(variable) = global.variable else { continue };
            let class = self.ir[variable].class();
            if (global.binding.is_some() || class == Some(StorageClass::PushConstant))
                && let Some(other) = entry.bindings.insert(global.binding, token)
            {
                let what = match global.binding {
                    Some((group, binding)) => format!("at `@group({group}) @binding({binding})`"),
                    None => "in the `immediate` address space".into(),
                };
                let message = format!("`{}` uses two variables {what}", syntax.text(name));
                return Err(syntax.error_with_note(token, message, other, "this is the other"));
            }
            entry.variables.extend((class != Some(StorageClass::Private)).then_some(variable));
        }
        if entry.is_emitted {
            self.ir.interface.extend_from_slice(&entry.variables);
            let name = self.ir.add_name(syntax.text(name));
            self.ir.entry_points.push(EntryPoint {
                model: stage.execution_model(),
                name,
                function: function.value,
                workgroup_size: entry.workgroup_size,
                modes: entry.modes.clone(),
                variables: Some(entry.variables.clone()),
            });
        }
        Ok(())
    }

    pub(super) fn finish_entry_points(&mut self, options: &Options) -> Result {
        self.ir.interface.sort_unstable();
        self.ir.interface.dedup();
        let Some(wanted) = options.entry.filter(|_| self.ir.entry_points.is_empty()) else { return Ok(()) };
        let names: Vec<_> =
            self.entry.names.iter().take(8).map(|&token| format!("`{}`", self.syntax.text(token))).collect();
        let error = Diagnostic::error(None, format!("the shader has no entry point `{wanted}`"));
        Err(Box::new(if names.is_empty() { error } else { error.with_hint(format!("it has {}", names.join(", "))) }))
    }
}
