//! Alias analysis (§11.4.1): no function may write memory that it also reaches by another root identifier.

use halfshade_ir::Map;

use super::budget::{ENTRY_STEPS, MAX_STEPS};
use super::expression::{Expr, ExprKind};
use super::function::Function;
use super::place::Origin;
use super::types::Access;
use super::{Checker, Entity};
use crate::Result;

#[derive(Default)]
pub struct Aliases {
    /// For each use of a module-scope variable: how the function itself accesses it.
    direct: Vec<Access>,
    /// How a function and its callees access a variable, by their declarations. Few pairs are ever asked for.
    transitive: Map<(u32, u32), Access>,
    pending: Vec<u32>,
    /// The root of each pointer argument so far, and how the callee accesses it.
    arguments: Vec<(u32, Access, Expr)>,
}

impl Aliases {
    pub fn reset(&mut self, uses: usize) {
        self.direct.clear();
        self.direct.resize(uses, Access::empty());
        self.transitive.clear();
    }
}

impl Checker {
    /// At the end of a function: records how it has accessed its roots.
    pub(super) fn record_accesses(&mut self, function: Function) {
        for index in self.syntax.declarations[function.declaration as usize].uses.range() {
            let entity = self.syntax.uses[index].declaration.map(|used| self.globals[used as usize].entity);
            if let Some(Entity::Expr(Expr { kind: ExprKind::Reference(place), .. })) = entity {
                self.aliases.direct[index] = std::mem::take(&mut self.places.root(place).accessed);
            }
        }
        for (parameter, local) in self.functions.parameters[function.parameters.range()].iter_mut().zip(&self.locals) {
            if let ExprKind::Pointer(place) = local.kind {
                parameter.accessed = self.places.root(place).accessed;
            }
        }
    }

    fn transitive_access(&mut self, function: u32, variable: u32) -> Result<Access> {
        let Aliases { direct, transitive, pending, .. } = &mut self.aliases;
        pending.push(function);
        while let Some(&current) = pending.last() {
            let (waiting, mut access) = (pending.len(), Access::empty());
            if transitive.contains_key(&(current, variable)) {
                pending.pop();
                continue;
            }
            let uses = self.syntax.declarations[current as usize].uses.range();
            self.budget.steps += ENTRY_STEPS + uses.len();
            if self.budget.steps > MAX_STEPS {
                pending.clear();
                return Err(self.over_budget(self.budget.steps));
            }
            for index in uses {
                match self.syntax.uses[index].declaration {
                    Some(used) if used == variable => access |= direct[index],
                    Some(used) if matches!(self.globals[used as usize].entity, Entity::Function(_)) => {
                        match transitive.get(&(used, variable)) {
                            Some(&known) => access |= known,
                            None => pending.push(used),
                        }
                    }
                    _ => {}
                }
            }
            if pending.len() == waiting {
                transitive.insert((current, variable), access);
            }
        }
        Ok(transitive[&(function, variable)])
    }

    /// Checks the pointers among the arguments from `base` on, and counts the callee's accesses as the caller's.
    pub(super) fn check_aliasing(&mut self, callee: Function, base: usize) -> Result {
        let conflict = |a: Access, b: Access| !a.is_empty() && !b.is_empty() && (a | b).contains(Access::WRITE);
        self.aliases.arguments.clear();
        for (position, parameter) in callee.parameters.range().enumerate() {
            let (argument, accessed) = (self.stack[base + position], self.functions.parameters[parameter].accessed);
            let ExprKind::Pointer(place) = argument.kind else { continue };
            let is_alias = |earlier: &&(u32, Access, Expr)| {
                earlier.0 == place.root && (earlier.1 | accessed).contains(Access::WRITE)
            };
            if let Some(&(.., earlier)) = self.aliases.arguments.iter().find(is_alias) {
                let message = "two arguments point into the same variable, and the function writes through one".into();
                return Err(self.syntax.error_with_note(argument.token, message, earlier.token, "this is the other"));
            }
            self.aliases.arguments.push((place.root, accessed, argument));
            let root = self.places.root(place);
            root.accessed |= accessed;
            if let Origin::Global(variable) = root.origin
                && place.access.contains(Access::WRITE)
                && conflict(accessed, self.transitive_access(callee.declaration, variable)?)
            {
                let name = self.syntax.text(self.syntax.declarations[variable as usize].token);
                let message =
                    format!("the function reaches `{name}` both through this pointer and by name, and writes it");
                return Err(self.error(argument.token, message));
            }
        }
        Ok(())
    }
}
