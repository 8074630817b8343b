//! Passes a local variable itself where the IR passes a temporary and copies it back. HLSL's `inout` makes that copy.

use halfshade_ir::spv::{Op, StorageClass};
use halfshade_ir::{Module, Value};

use super::{Form, Plan, Reach};

/// How far back the declaration of a temporary is looked for, which keeps the search linear.
const MAX_DISTANCE: usize = 64;

impl Plan {
    /// For the call at a position, once all that follows it has been counted. Returns how many copies it dropped.
    pub(super) fn pass_variables(&mut self, module: &Module, reach: &Reach, body: &[Value], position: usize) -> u32 {
        let arguments = module.operands(body[position]);
        let first = self.aliases.len();
        for pair in body[position + 1..].chunks_exact(2) {
            let (load, store) = (pair[0], pair[1]);
            if module[load].op != Op::Load || module[store].op != Op::Store {
                break;
            }
            let (temporary, variable) = (module.operands(load)[0].value(), module.operands(store)[0].value());
            let is_copy_back = module.operands(store)[1] == load.into()
                && (self[load].uses, self[temporary].uses) == (1, 1)
                && module[temporary].op == Op::Variable
                && !reach.is_named(temporary)
                && arguments.contains(&temporary.into());
            // DXC leaves the copy out where it can, so the callee must have no other way to the variable.
            let is_private = module[variable].class() == Some(StorageClass::Function)
                && module.root(variable) == variable
                && !arguments.contains(&variable.into())
                && self.aliases[first..].iter().all(|alias| alias.1 != variable);
            if !(is_copy_back && is_private && self.drop_copy_in(module, &body[..position], temporary, variable)) {
                // A later copy must not overtake this one.
                break;
            }
            (self[load].form, self[store].form) = (Form::Silent, Form::Silent);
            (self[variable].first, self[variable].expiry) = (position as u32, position as u32);
            self.aliases.push((temporary, variable));
        }
        (self.aliases.len() - first) as u32
    }

    /// Whether the temporary is declared shortly before, and holds nothing but the variable's present value.
    fn drop_copy_in(&mut self, module: &Module, before: &[Value], temporary: Value, variable: Value) -> bool {
        let mut copy_in = None;
        for &value in before.iter().rev().take(MAX_DISTANCE) {
            let operands = module.operands(value);
            match module[value].op {
                Op::Variable if value == temporary => {
                    copy_in.into_iter().chain([temporary]).for_each(|dropped| self[dropped].form = Form::Silent);
                    return true;
                }
                Op::Store if operands[0] == temporary.into() => {
                    let stored = operands[1].value();
                    if module[stored].op != Op::Load || module.operands(stored)[0] != variable.into() {
                        return false;
                    }
                    copy_in = Some(value);
                }
                Op::Store if module.root(operands[0].value()) == variable => return false,
                Op::FunctionCall | Op::EndIf | Op::Continuing => return false,
                _ => {}
            }
        }
        false
    }
}
