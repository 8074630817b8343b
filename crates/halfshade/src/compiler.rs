//! The compiler object: runs the front end, the passes and the writer, and keeps their buffers.

pub(crate) mod hlsl;

use halfshade_glsl::Frontend;
use halfshade_ir::Module;
use halfshade_ir::source::{Origin, Sources};
use halfshade_opt::Optimizer;
use halfshade_spirv::Writer;

use crate::reflect::{self, Reflection, Requirements};
use crate::{
    DebugInfo, Diagnostic, Error, ErrorKind, Input, Language, Optimization, Options, Severity, Source, Stage, Warnings,
    passes, pragma, wgsl,
};

type RawDiagnostic = halfshade_ir::diagnostic::Diagnostic;

/// Compiles one shader after another. It keeps its memory between them, but no results.
#[derive(Default)]
pub struct Compiler {
    frontend: Frontend,
    wgsl: halfshade_wgsl::Frontend,
    /// The language of the latest run, and the warnings of its steps after the front end.
    language: Language,
    late_warnings: Vec<RawDiagnostic>,
    optimizer: Optimizer,
    writer: Writer,
    hlsl: hlsl::Hlsl,
    words: Vec<u32>,
    text: String,
    reflection: Reflection,
    warnings: Vec<Diagnostic>,
}

/// What a successful run made. It borrows the [`Compiler`]'s buffers.
pub struct Output<'a, T: ?Sized = [u32]> {
    product: &'a T,
    stage: Stage,
    warnings: &'a [Diagnostic],
    sources: &'a Sources,
}

impl<'a> Output<'a, [u32]> {
    /// The SPIR-V module.
    pub fn words(&self) -> &'a [u32] {
        self.product
    }
}

impl<'a> Output<'a, str> {
    /// The text.
    pub fn text(&self) -> &'a str {
        self.product
    }
}

impl<'a> Output<'a, Reflection> {
    /// The shader's interface.
    pub fn reflection(&self) -> &'a Reflection {
        self.product
    }
}

impl<'a, T: ?Sized> Output<'a, T> {
    /// The stage that the shader was taken for. In WGSL it is that of the first entry point, or else compute.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// The warnings, in the order of the source.
    pub fn warnings(&self) -> &'a [Diagnostic] {
        self.warnings
    }

    /// The names of the files that were included, each once, in the order of their first use.
    pub fn included_files(&self) -> Vec<&'a str> {
        let mut seen = halfshade_ir::Map::default();
        let included = self.sources.files().filter(|file| matches!(file.origin, Origin::Include(_)));
        included.map(|file| file.name).filter(|&name| seen.insert(name, ()).is_none()).collect()
    }
}

/// What a run makes.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Preprocessed,
    Dump,
    /// As `Spirv`, but WGSL needs no entry point.
    Check,
    Spirv,
    /// As `Spirv`, with what the module needs of a device.
    Requirements,
    Hlsl,
    Reflection,
}

impl Compiler {
    /// A compiler. It is cheap to make, since nothing is built ahead.
    pub fn new() -> Compiler {
        Compiler::default()
    }

    /// A compiler that takes the tokens of GLSL files from a cache, which it shares with others.
    pub fn with_token_cache(cache: &crate::TokenCache) -> Compiler {
        let mut compiler = Compiler::default();
        compiler.frontend.set_token_cache(cache);
        compiler
    }

    /// Compiles a shader to SPIR-V.
    pub fn compile(&mut self, input: Input, options: &Options) -> Result<Output<'_>, Error> {
        let stage = self.run_to_spirv(Goal::Spirv, input, options)?;
        Ok(self.output(&self.words, stage))
    }

    /// As [`Compiler::compile`], with the requirements that [`Compiler::reflect`] would tell, at a fraction of its cost.
    pub fn compile_with_requirements(
        &mut self,
        input: Input,
        options: &Options,
    ) -> Result<(Output<'_>, Requirements), Error> {
        let stage = self.run_to_spirv(Goal::Requirements, input, options)?;
        let requirements = std::mem::take(&mut self.reflection.requirements);
        Ok((self.output(&self.words, stage), requirements))
    }

    fn run_to_spirv(&mut self, goal: Goal, input: Input, options: &Options) -> Result<Stage, Error> {
        let stage = self.run(goal, input, options)?;
        let id_bound = self.words[3];
        if let Some(limit) = options.max_id_bound.filter(|&limit| id_bound > limit)
            && options.optimization != Optimization::None
        {
            let message = format!("the module's id bound is {id_bound}, over the limit of {limit}");
            return Err(Error::new(ErrorKind::Source, message));
        }
        Ok(stage)
    }

    /// Finds a shader's errors and warnings. Unlike [`Compiler::compile`], it takes WGSL that has no entry point.
    pub fn check(&mut self, input: Input, options: &Options) -> Result<Output<'_, ()>, Error> {
        let stage = self.run(Goal::Check, input, options)?;
        Ok(self.output(&(), stage))
    }

    /// Tells a shader's entry points, bindings and constants, and what its SPIR-V needs of a device.
    ///
    /// ```
    /// use halfshade::{Compiler, Input, Options};
    ///
    /// let text = "#version 450\nlayout(binding = 3) buffer Data { float a; vec4 b; };\nvoid main() {}";
    /// let mut compiler = Compiler::new();
    /// let buffer = &compiler.reflect(Input::new("data.comp", text), &Options::new())?.reflection().bindings[0];
    /// assert_eq!((buffer.binding, buffer.variable.members[1].offset), (3, Some(16)));
    /// # Ok::<(), halfshade::Error>(())
    /// ```
    pub fn reflect(&mut self, input: Input, options: &Options) -> Result<Output<'_, Reflection>, Error> {
        let stage = self.run(Goal::Reflection, input, options)?;
        Ok(self.output(&self.reflection, stage))
    }

    /// Only preprocesses a shader. One whose stage nothing tells is taken for a vertex shader.
    ///
    /// ```
    /// use halfshade::{Compiler, Input, Options};
    ///
    /// let mut compiler = Compiler::new();
    /// let input = Input::new("size.comp", "#version 450\nint size = SIZE;");
    /// assert!(compiler.preprocess(input, Options::new().define("SIZE", "64"))?.text().contains("64"));
    /// # Ok::<(), halfshade::Error>(())
    /// ```
    pub fn preprocess(&mut self, mut input: Input, options: &Options) -> Result<Output<'_, str>, Error> {
        input.default_stage.get_or_insert(Stage::Vertex);
        let stage = self.run(Goal::Preprocessed, input, options)?;
        Ok(self.output(&self.text, stage))
    }

    /// Compiles a shader to the compiler's intermediate representation, as text for people. Its form may change.
    pub fn dump_ir(&mut self, input: Input, options: &Options) -> Result<Output<'_, str>, Error> {
        let stage = self.run(Goal::Dump, input, options)?;
        Ok(self.output(&self.text, stage))
    }

    fn output<'a, T: ?Sized>(&'a self, product: &'a T, stage: Stage) -> Output<'a, T> {
        Output { product, stage, warnings: &self.warnings, sources: self.report().1 }
    }

    /// What the latest front end has reported, and on which text.
    fn report(&self) -> (&[RawDiagnostic], &Sources) {
        match self.language {
            Language::Glsl => (self.frontend.diagnostics(), self.frontend.sources()),
            Language::Wgsl => (self.wgsl.diagnostics(), self.wgsl.sources()),
        }
    }

    /// Runs in the stage that the input calls for, and returns it.
    fn run(&mut self, goal: Goal, input: Input, options: &Options) -> Result<Stage, Error> {
        self.find_stage_and_run(goal, input, options).map_err(|mut error| {
            // UTF-16 without a byte order mark, and UTF-32, are read as text with a NUL between the letters.
            let first = error.diagnostics.iter_mut().find(|one| one.severity == Severity::Error);
            if let Some(first) = first.filter(|_| error.kind == ErrorKind::Source)
                && self.report().1.files().any(|file| file.text.contains('\0'))
            {
                first.hint = Some("the text has NUL bytes: save the file as UTF-8".into());
            }
            error
        })
    }

    fn find_stage_and_run(&mut self, goal: Goal, mut input: Input, options: &Options) -> Result<Stage, Error> {
        let Some(&first) = input.files.as_slice().first() else {
            return Err(Error::new(ErrorKind::Source, "there is no file to compile"));
        };
        self.language = input.language;
        self.late_warnings.clear();
        if input.language == Language::Wgsl {
            wgsl::check_settings(&input, options)?;
            return self.run_in(Stage::Compute, goal, &mut input, options);
        }
        // Finding the pragma takes a run of the preprocessor, which most shaders can be spared.
        if let Some(stage) = input.stage.or_else(|| input.default_stage.filter(|_| !pragma::may_be_in(first.text))) {
            let result = self.run_in(stage, goal, &mut input, options);
            if input.stage.is_some() || !pragma::may_be_in(self.frontend.sources().text()) {
                return result;
            }
        }
        let stage = self.find_stage(first, &mut input, options)?;
        self.run_in(stage, goal, &mut input, options)
    }

    fn find_stage(&mut self, file: Source, input: &mut Input, options: &Options) -> Result<Stage, Error> {
        let guess = input.default_stage.unwrap_or(Stage::Vertex);
        let Some(text) = self.frontend.preprocess(file, guess, &options.glsl, &mut input.includer) else {
            return Err(self.failure(None, options));
        };
        let stage = pragma::find(&text, self.frontend.sources())
            .map_err(|fault| Error { kind: ErrorKind::Stage, ..self.failure(Some(fault), options) })?;
        stage.or(input.default_stage).ok_or_else(|| {
            let mut error = Error::new(ErrorKind::Stage, "the shader's stage is unknown");
            let hint =
                "name the file after its stage, as in `.comp`, set the stage, or add `#pragma shader_stage(...)`";
            error.diagnostics[0].hint = Some(hint.into());
            error
        })
    }

    /// Returns the stage, which WGSL tells by itself.
    fn run_in(&mut self, mut stage: Stage, goal: Goal, input: &mut Input, options: &Options) -> Result<Stage, Error> {
        let (files, is_wgsl) = (input.files.as_slice(), self.language == Language::Wgsl);
        if goal == Goal::Preprocessed {
            if is_wgsl {
                return Err(Error::new(ErrorKind::Unsupported, "WGSL has no preprocessor"));
            }
            let [file] = *files else {
                return Err(Error::new(ErrorKind::Unsupported, "files are preprocessed one at a time"));
            };
            let text = self.frontend.preprocess(file, stage, &options.glsl, &mut input.includer);
            self.text = text.ok_or_else(|| self.failure(None, options))?;
        } else {
            let module = match self.language {
                Language::Glsl => self.frontend.compile(files, stage, &options.glsl, &mut input.includer),
                Language::Wgsl => self.wgsl.compile(files[0].name, files[0].text, &wgsl::front_end_options(options)),
            };
            let Some(module) = module else { return Err(self.failure(None, options)) };
            let (mut outcome, target) = (Ok(()), options.target_for(self.language));
            if is_wgsl {
                outcome = wgsl::settle_entry_points(module, input.stage, options).map(|first| stage = first);
                if goal != Goal::Check {
                    outcome = outcome.and_then(|()| wgsl::require_entry_point(module));
                }
            }
            outcome = outcome.and_then(|()| passes::run(module, options));
            if is_wgsl && matches!(goal, Goal::Spirv | Goal::Requirements | Goal::Check | Goal::Reflection) {
                outcome = outcome.and_then(|()| wgsl::adapt_modes(module, target, &mut self.late_warnings));
                // Reflection tells the members of each buffer, which this may replace by plain words.
                if goal != Goal::Reflection {
                    outcome = outcome.and_then(|()| halfshade_spirv::legalize_uniforms(module));
                }
            }
            if outcome.is_ok() {
                outcome = passes::optimize(&mut self.optimizer, module, self.language, options, goal == Goal::Hlsl);
            }
            if goal == Goal::Dump {
                self.text = halfshade_ir::dump(module);
            } else if goal == Goal::Hlsl && outcome.is_ok() {
                verify(module)?;
                self.hlsl.write(module, options);
            } else if outcome.is_ok() {
                verify(module)?;
                outcome = self.writer.write(module, &writer_options(options, target), &mut self.words);
                if goal == Goal::Reflection && outcome.is_ok() {
                    outcome = reflect::describe(module, &self.words).map(|made| self.reflection = made);
                } else if goal == Goal::Requirements && outcome.is_ok() {
                    self.reflection.requirements = reflect::requirements(module, &self.words);
                }
            }
            outcome.map_err(|error| self.failure(Some(error), options))?;
        }
        if options.warnings == Warnings::Deny && !(self.report().0.is_empty() && self.late_warnings.is_empty()) {
            return Err(self.failure(None, options));
        }
        self.warnings = self.diagnostics(None, options);
        Ok(stage)
    }

    fn failure(&self, last: Option<RawDiagnostic>, options: &Options) -> Error {
        Error { kind: ErrorKind::Source, diagnostics: self.diagnostics(last, options) }
    }

    /// The front end's diagnostics and one of a later step, with the warnings treated as the options say.
    fn diagnostics(&self, last: Option<RawDiagnostic>, options: &Options) -> Vec<Diagnostic> {
        let (reported, sources) = self.report();
        let all = reported.iter().chain(&self.late_warnings).chain(&last);
        all.filter_map(|raw| Diagnostic::new(raw, sources).under(options.warnings)).collect()
    }
}

#[allow(clippy::needless_update, reason = "the writer's other options keep their defaults")]
fn writer_options(options: &Options, target: crate::Target) -> halfshade_spirv::Options {
    let is_release = options.optimization != Optimization::None && options.glsl.debug_info == DebugInfo::None;
    let strip_names = options.strip_names || (options.optimization_strips_names && is_release);
    let keep_uncalled = options.keep_uncalled;
    halfshade_spirv::Options { target, keep_uncalled, strip_names, ..Default::default() }
}

/// Debug builds check the front end's work.
fn verify(module: &Module) -> Result<(), Error> {
    let outcome = if cfg!(debug_assertions) { halfshade_ir::verify(module) } else { Ok(()) };
    outcome.map_err(|fault| Error::new(ErrorKind::Internal, format!("the compiler made invalid IR: {fault}")))
}
