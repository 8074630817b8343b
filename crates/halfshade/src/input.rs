//! What is compiled: the files, their stage and the way to their includes.

use std::borrow::Cow;

use crate::{IncludeRequest, Includer, Source, Stage, Target};

/// The text of a file: UTF-8, or UTF-16 after a byte order mark. Bytes that are neither, as in a comment that was
/// saved in a legacy encoding, become U+FFFD.
///
/// ```
/// assert_eq!(halfshade::decode(b"\xff\xfeh\0i\0"), "hi");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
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

/// The source of one shader.
pub struct Input<'a> {
    pub(crate) files: Files<'a>,
    pub(crate) stage: Option<Stage>,
    pub(crate) default_stage: Option<Stage>,
    pub(crate) includer: OptionalIncluder<'a>,
}

impl<'a> Input<'a> {
    /// One file. `name` appears in messages and is the base of relative includes.
    ///
    /// Unless [`Input::stage`] sets the stage, it comes from a `#pragma shader_stage(...)` line, or else from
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
        Input { files, stage: None, default_stage, includer: OptionalIncluder(None) }
    }

    /// Sets the stage, whatever the name and the source say. `None` leaves it to them.
    pub fn stage(self, stage: impl Into<Option<Stage>>) -> Input<'a> {
        Input { stage: stage.into(), ..self }
    }

    /// Sets the stage of a source that has no `#pragma shader_stage`, in place of the one that its name stands for.
    pub fn default_stage(self, stage: impl Into<Option<Stage>>) -> Input<'a> {
        Input { default_stage: stage.into(), ..self }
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
