//! Relaxed error checking: warnings in place of the errors that drivers commonly let pass.

use halfshade_ir::diagnostic::Diagnostic;

use super::{Parser, TokenId};
use crate::extension::{Ext, ExtSet, Needs};
use crate::table::gate::Gate;

#[derive(Default)]
pub struct Relaxed {
    pub is_on: bool,
    /// The extensions that count as enabled although no `#extension` line names them.
    pub assumed: ExtSet,
    /// Those that the shader has been found to need so far.
    wanted: ExtSet,
    warnings: Vec<(TokenId, Diagnostic)>,
}

impl Parser {
    /// Reports an error that is a warning under relaxed checking. The caller goes on as if all were well.
    #[cold]
    pub fn relaxable_error(&mut self, token: TokenId, message: String, hint: String) {
        let (span, hint) = (self.token(token).span(), Some(hint));
        match self.relaxed.is_on {
            true => self.report_warning(token, Diagnostic { hint, ..Diagnostic::warning(span, message) }),
            false => self.report(token, Diagnostic { hint, ..Diagnostic::error(span, message) }),
        }
    }

    /// Notes the extension that would open a closed gate, with the error that its absence has caused.
    pub(super) fn want_extension(&mut self, gate: &Gate, token: TokenId, error: &Diagnostic) {
        let is_possible = |extension: &&Ext| {
            let dialect = crate::table::gate::Dialect { extensions: extension.with_implied(), ..self.dialect };
            let holds = |needs: &Needs| matches!(*needs, Needs::Spirv(version) if dialect.target.spirv >= version);
            gate.is_open(&dialect) && extension.needs().iter().all(holds)
        };
        if self.relaxed.is_on
            && !gate.extensions.iter().any(|&extension| self.relaxed.wanted.has(extension))
            && let Some(extension) = gate.extensions.iter().find(is_possible)
        {
            self.relaxed.wanted = self.relaxed.wanted.or(extension.with_implied());
            let warning = Diagnostic::warning(error.span, error.message.as_str());
            self.relaxed.warnings.push((token, Diagnostic { hint: error.hint.clone(), ..warning }));
        }
    }

    /// Reads the shader again as long as that finds missing extensions, each time with all that were found.
    pub(super) fn read_relaxed(&mut self, mut read: impl FnMut(&mut Parser)) {
        self.relaxed = Relaxed { is_on: true, ..Relaxed::default() };
        read(self);
        while self.relaxed.wanted != self.relaxed.assumed {
            self.relaxed.assumed = self.relaxed.wanted;
            read(self);
        }
        self.diagnostics.append(&mut std::mem::take(&mut self.relaxed).warnings);
    }
}
