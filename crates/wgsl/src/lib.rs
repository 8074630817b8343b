//! The WGSL front end: source text in, an IR module out.
//!
//! `syntax` turns the text into one flat list of nodes in postorder, and orders the declarations. `check` runs over the
//! nodes of each declaration as a stack machine that types them and appends IR. `uniformity` runs over them once more,
//! if the shader calls anything that needs it. Only the parser recurses on the source, and its depth is limited.

mod builtins;
mod check;
mod syntax;
mod uniformity;

use halfshade_ir::Module;
use halfshade_ir::debug::DebugInfo;
use halfshade_ir::diagnostic::{Diagnostic, Severity};
use halfshade_ir::source::Sources;

/// The error is boxed to keep results small.
type Result<T = ()> = std::result::Result<T, Box<Diagnostic>>;

/// After so many messages, further warnings are left out.
const MAX_WARNINGS: usize = 1000;

#[cold]
fn warn(diagnostics: &mut Vec<Diagnostic>, warning: impl FnOnce() -> Diagnostic) {
    let is_closing = |one: &Diagnostic| one.span.is_none() && one.severity == Severity::Warning;
    if diagnostics.len() < MAX_WARNINGS {
        diagnostics.push(warning());
    } else if !diagnostics[MAX_WARNINGS..].iter().any(is_closing) {
        diagnostics.push(Diagnostic::warning(None, format!("leaving out warnings past the limit of {MAX_WARNINGS}")));
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// The one entry point that the module gets, in place of all.
    pub entry: Option<&'a str>,
    /// Values for `override` declarations, by name or decimal `@id`, as text. The last for a declaration counts.
    pub overrides: &'a [(String, String)],
    pub debug_info: DebugInfo,
}

/// Compiles one shader after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Frontend {
    checker: check::Checker,
}

impl Frontend {
    /// Compiles a file, which need not have an entry point. `None` means that [`Frontend::diagnostics`] has an error.
    pub fn compile(&mut self, name: &str, text: &str, options: &Options) -> Option<&mut Module> {
        let checker = &mut self.checker;
        checker.diagnostics.clear();
        checker.syntax.marks_statements = options.debug_info != DebugInfo::None;
        let parsed = checker.syntax.parse(name, text, &mut checker.diagnostics);
        if let Err(error) = parsed.and_then(|()| checker.check_module(options)) {
            checker.diagnostics.push(*error);
        }
        checker.diagnostics.sort_by_key(|diagnostic| diagnostic.span.map_or(u32::MAX, |span| span.start));
        let is_valid = checker.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error);
        is_valid.then_some(&mut checker.ir.module)
    }

    /// The errors and warnings of the last run, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.checker.diagnostics
    }

    /// The file of the last run, which its spans refer to.
    pub fn sources(&self) -> &Sources {
        &self.checker.syntax.sources
    }
}
