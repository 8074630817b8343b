//! Orders the module-scope declarations so that each follows those that it uses, and refuses cycles (§5).

use halfshade_ir::diagnostic::Diagnostic;

use super::{Syntax, TokenId};
use crate::Result;

/// The most steps of a cycle that an error shows.
const MAX_NOTES: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum State {
    New,
    Open,
    Done,
}

#[derive(Default)]
pub struct Walk {
    states: Vec<State>,
    /// The open declarations, each with the index of its next use.
    path: Vec<(u32, usize)>,
}

impl Syntax {
    pub(super) fn order_declarations(&mut self) -> Result {
        for one in &mut self.uses {
            one.declaration =
                self.resolutions[self.tokens[one.token as usize].symbol().index()].declaration.checked_sub(1);
        }
        let Syntax { declarations, uses, order, walk: Walk { states, path }, .. } = self;
        order.clear();
        path.clear();
        states.clear();
        states.resize(declarations.len(), State::New);
        for root in 0..declarations.len() as u32 {
            let mut target = Some(root);
            loop {
                match target.map(|target| (target, states[target as usize])) {
                    Some((target, State::New)) => {
                        states[target as usize] = State::Open;
                        path.push((target, declarations[target as usize].uses.start as usize));
                    }
                    Some((target, State::Open)) => return Err(self.cycle(target)),
                    _ => {}
                }
                let Some((current, next)) = path.last_mut() else { break };
                target = None;
                if *next < declarations[*current as usize].uses.range().end {
                    target = uses[*next].declaration;
                    *next += 1;
                } else {
                    states[*current as usize] = State::Done;
                    order.push(*current);
                    path.pop();
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn cycle(&self, first: u32) -> Box<Diagnostic> {
        let name = |declaration: u32| -> TokenId { self.declarations[declaration as usize].token };
        let message = format!("`{}` depends on itself", self.text(name(first)));
        let mut error = self.error_with_hint(name(first), message, "WGSL has no recursion");
        for &(user, next) in self.walk.path.iter().skip_while(|step| step.0 != first).take(MAX_NOTES) {
            let token = self.uses[next - 1].token;
            error.notes.push((self.span(token), format!("`{}` uses `{}`", self.text(name(user)), self.text(token))));
        }
        error
    }
}
