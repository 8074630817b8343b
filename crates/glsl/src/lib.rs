//! The GLSL front end: source text in, an IR module out.

pub mod extension;
mod options;
pub mod preprocess;
mod resources;
pub mod symbol;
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
    preprocessor: preprocess::Preprocessor,
    diagnostics: Vec<Diagnostic>,
}

impl Frontend {
    /// Compiles and links the files of one stage. `None` means that [`Frontend::diagnostics`] has an error.
    pub fn compile(
        &mut self,
        _files: &[Source],
        _stage: Stage,
        _options: &Options,
        _includer: &mut dyn Includer,
    ) -> Option<&mut Module> {
        self.diagnostics = vec![Diagnostic::error(None, "the parser is not written yet")];
        None
    }

    /// The text of a file after preprocessing. `None` means that [`Frontend::diagnostics`] has an error.
    pub fn preprocess(
        &mut self,
        file: Source,
        stage: Stage,
        options: &Options,
        includer: &mut dyn Includer,
    ) -> Option<String> {
        self.preprocessor.begin();
        let text = self.preprocessor.list(file, stage, options, includer);
        self.diagnostics = self.preprocessor.diagnostics.drain(..).map(|(_, diagnostic)| diagnostic).collect();
        self.diagnostics.iter().all(|diagnostic| diagnostic.severity != Severity::Error).then_some(text)
    }

    /// The errors and warnings of the last run, in the order of the source.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files of the last run, which its spans refer to.
    pub fn sources(&self) -> &Sources {
        &self.preprocessor.sources
    }
}
