//! What is compiled: the files, their stage and the way to their includes.

use std::borrow::Cow;

use halfshade_ir::spv::ExecutionModel;

use crate::{IncludeRequest, Includer, Source, Stage, Target};

/// The text of a file: UTF-8, or UTF-16 after a byte order mark. Bytes that are neither, as in a comment that was
/// saved in a legacy encoding, become U+FFFD.
///
/// ```
/// assert_eq!(halfshade::decode(b"\xff\xfeh\0i\0"), "hi");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    if !is_malformed {
        return text;
    }
    // In Shift-JIS and GBK a character's second byte can be that of `\`, which must not join the next line to a comment.
    let mended = text.split_inclusive(['\n', '\r']).flat_map(|line| {
        let body = line.trim_end_matches(['\n', '\r']);
        let start = body.strip_suffix('\\').filter(|start| start.ends_with(|last: char| !last.is_ascii()));
        start.map_or([line, "", ""], |start| [start, "\u{fffd}", &line[body.len()..]])
    });
    mended.collect()
}

/// The stage of an entry point. `SPV_NV_mesh_shader` has models of its own for two stages.
pub(crate) fn stage_of_model(model: ExecutionModel) -> Option<Stage> {
    match model {
        ExecutionModel::MeshNV => Some(Stage::Mesh),
        ExecutionModel::TaskNV => Some(Stage::Task),
        _ => Stage::all().find(|stage| stage.execution_model() == model),
    }
}

/// The stage that a name such as `blur.comp` or `blur.comp.glsl` stands for.
pub fn stage_of_file(name: &str) -> Option<Stage> {
    Stage::from_extension(name.strip_suffix(".glsl").unwrap_or(name).rsplit_once('.')?.1)
}

/// The target that a name such as `vulkan1.2` or `opengl` stands for.
pub fn target_named(name: &str) -> Option<Target> {
    match name {
        "vulkan" => Some(Target::vulkan(0)),
        "opengl" | "opengl4.5" => Some(Target::OPENGL),
        _ => name.strip_prefix("vulkan1.")?.parse().ok().filter(|&minor| minor <= 4).map(Target::vulkan),
    }
}

/// A source language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// The OpenGL Shading Language.
    #[default]
    Glsl,
    /// The WebGPU Shading Language.
    Wgsl,
}

/// The source of one shader.
pub struct Input<'a> {
    pub(crate) language: Language,
    pub(crate) files: Files<'a>,
    pub(crate) stage: Option<Stage>,
    pub(crate) default_stage: Option<Stage>,
    pub(crate) includer: OptionalIncluder<'a>,
}

impl<'a> Input<'a> {
    /// One file. `name` appears in messages and is the base of relative includes.
    ///
    /// A name that ends in `.wgsl` stands for WGSL, whose entry points state their stages, and any other for GLSL.
    /// Unless [`Input::stage`] sets GLSL's stage, it comes from a `#pragma shader_stage(...)` line, or else from
    /// [`stage_of_file`].
    pub fn new(name: &'a str, text: &'a str) -> Input<'a> {
        Input::of(Files::One(Source { name, text }))
    }

    /// Several files of one stage, which are linked into one module. The first one tells the stage.
    pub fn linked(files: &'a [Source<'a>]) -> Input<'a> {
        Input::of(Files::Many(files))
    }

    fn of(files: Files<'a>) -> Input<'a> {
        let default_stage = files.as_slice().first().and_then(|file| stage_of_file(file.name));
        let is_wgsl = files.as_slice().first().is_some_and(|file| file.name.ends_with(".wgsl"));
        let language = if is_wgsl { Language::Wgsl } else { Language::Glsl };
        Input { language, files, stage: None, default_stage, includer: OptionalIncluder(None) }
    }

    /// Sets the language, whatever the name says. `None` leaves it to the name.
    ///
    /// ```
    /// use halfshade::{Compiler, Input, Language, Options};
    ///
    /// let text = "override size = 64; @compute @workgroup_size(size) fn main() {}";
    /// let input = Input::new("generated", text).language(Language::Wgsl);
    /// let mut compiler = Compiler::new();
    /// let output = compiler.reflect(input, Options::new().override_value("size", 32))?;
    /// assert_eq!(output.reflection().entry_points[0].workgroup_size, Some([32, 1, 1]));
    /// # Ok::<(), halfshade::Error>(())
    /// ```
    pub fn language(self, language: impl Into<Option<Language>>) -> Input<'a> {
        Input { language: language.into().unwrap_or(self.language), ..self }
    }

    /// Sets the stage, whatever the name and the source say. `None` leaves it to them.
    pub fn stage(self, stage: impl Into<Option<Stage>>) -> Input<'a> {
        Input { stage: stage.into(), ..self }
    }

    /// Sets the stage of a source that has no `#pragma shader_stage`, in place of the one that its name stands for.
    pub fn default_stage(self, stage: impl Into<Option<Stage>>) -> Input<'a> {
        Input { default_stage: stage.into(), ..self }
    }

    /// The same input, for one of several runs.
    pub(crate) fn reborrow(&mut self) -> Input<'_> {
        Input { includer: OptionalIncluder(Some(&mut self.includer)), ..*self }
    }

    /// Sets what finds included files. Without one, `#include` is an error.
    ///
    /// ```
    /// use halfshade::{Compiler, IncludeRequest, Includer, Input, Options, Source};
    ///
    /// struct Embedded;
    ///
    /// impl Includer for Embedded {
    ///     fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
    ///         match request.path {
    ///             "pi.glsl" => Ok(Source { name: "pi.glsl", text: "const float pi = 3.14159;" }),
    ///             _ => Err("it is not embedded".into()),
    ///         }
    ///     }
    /// }
    ///
    /// let text = "#version 450\n#include \"pi.glsl\"\nvoid main() { gl_PointSize = pi; }";
    /// let mut compiler = Compiler::new();
    /// let mut options = Options::new();
    /// options.include_by_default(true);
    /// let output = compiler.compile(Input::new("dot.vert", text).includer(&mut Embedded), &options)?;
    /// assert_eq!(output.included_files(), ["pi.glsl"]);
    /// # Ok::<(), halfshade::Error>(())
    /// ```
    pub fn includer(self, includer: &'a mut dyn Includer) -> Input<'a> {
        Input { includer: OptionalIncluder(Some(includer)), ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Files<'a> {
    One(Source<'a>),
    Many(&'a [Source<'a>]),
}

impl<'a> Files<'a> {
    pub(crate) fn as_slice(&self) -> &[Source<'a>] {
        match self {
            Files::One(file) => std::slice::from_ref(file),
            Files::Many(files) => files,
        }
    }
}

pub(crate) struct OptionalIncluder<'a>(Option<&'a mut dyn Includer>);

impl Includer for OptionalIncluder<'_> {
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
        self.0.as_mut().ok_or("the compiler was given no way to read included files")?.include(request)
    }
}
