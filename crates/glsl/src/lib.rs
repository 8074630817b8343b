//! The GLSL front end: source text in, an IR module out.

#[doc(hidden)]
pub mod catalog;
mod emit;
mod expression;
pub mod extension;
mod language;
mod mapping;
mod options;
mod parse;
pub mod preprocess;
mod resources;
pub mod symbol;
mod table;
pub mod token;

use halfshade_ir::diagnostic::{Diagnostic, Severity};
use halfshade_ir::source::Sources;
use halfshade_ir::{Module, Stage};
pub use options::{
    BindingShift, DebugInfo, IncludeRequest, Includer, Options, Profile, ResourceClass, Source, Version,
};
pub use resources::{Limit, Limits};

/// Compiles one shader after another, and keeps its buffers between them.
#[derive(Default)]
pub struct Frontend {
    parser: parse::Parser,
    diagnostics: Vec<Diagnostic>,
}

impl Frontend {
    /// Compiles and links the files of one stage. `None` means that [`Frontend::diagnostics`] has an error.
    pub fn compile(
        &mut self,
        files: &[Source],
        stage: Stage,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Option<&mut Module> {
        self.begin();
        if files.is_empty() {
            self.diagnostics.push(Diagnostic::error(None, "there is no file to compile"));
            return None;
        }
        let parser = &mut self.parser;
        parser.read_files(files, stage, options, includer);
        parser.diagnostics.clear();
        if !parser.pp.fatal {
            parser.parse(stage, options);
        }
        parser.pp.diagnostics.append(&mut parser.diagnostics);
        parser.pp.diagnostics.sort_by_key(|&(token, _)| token);
        self.take_diagnostics().then_some(&mut self.parser.ir.module)
    }

    /// Takes the tokens of each file from a cache from now on.
    pub fn set_token_cache(&mut self, cache: &preprocess::TokenCache) {
        self.parser.pp.set_token_cache(cache);
    }

    fn begin(&mut self) {
        self.diagnostics.clear();
        if self.parser.pp.begin() {
            self.parser.names = Default::default();
        }
    }

    /// Returns whether none is an error.
    fn take_diagnostics(&mut self) -> bool {
        self.diagnostics.extend(self.parser.pp.diagnostics.drain(..).map(|(_, diagnostic)| diagnostic));
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error)
    }

    /// The text of a file after preprocessing. `None` means that [`Frontend::diagnostics`] has an error.
    pub fn preprocess(
        &mut self,
        file: Source,
        stage: Stage,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Option<String> {
        self.begin();
        let text = self.parser.pp.list(file, stage, options, includer);
        self.take_diagnostics().then_some(text)
    }

    /// The errors and warnings of the last run, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files of the last run, which its spans refer to.
    pub fn sources(&self) -> &Sources {
        &self.parser.pp.sources
    }
}
