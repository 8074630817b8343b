//! The options that say how to read a shader, which `compile`, `check` and `reflect` share.

use std::path::{Path, PathBuf};

use clap::Args;
use halfshade::{Diagnostic, FileIncluder, Input, Language, Options, Precision, Stage, Target};

use crate::input::{self, File};
use crate::{arguments, output};

#[derive(Args)]
pub struct Shader {
    /// The function that is the entry point [default: main in GLSL, all of them in WGSL]
    #[arg(long, value_name = "NAME")]
    entry: Option<String>,
    /// vert, frag, comp and so on [default: from #pragma shader_stage or the file's extension]
    #[arg(long, value_parser = |name: &str| halfshade::stage_named(name).ok_or("it is not a stage"))]
    stage: Option<Stage>,
    /// glsl or wgsl [default: wgsl for a .wgsl file, else glsl]
    #[arg(long, value_parser = language)]
    language: Option<Language>,
    /// vulkan1.0 to vulkan1.4, or opengl [default: vulkan1.0 for GLSL, vulkan1.1 for WGSL]
    #[arg(long, value_name = "ENV")]
    #[arg(value_parser = |name: &str| arguments::environment(name).ok_or("it is not a target environment"))]
    target_env: Option<Target>,
    /// Fix a specialization constant or a WGSL override to a number, true or false; NAME may be its id
    #[arg(long = "override", value_name = "NAME=VALUE", value_parser = override_value)]
    overrides: Vec<(String, String)>,
    /// Define the macros of a precision variant: fp32, fp16p, fp16pa, fp16s, fp16sa, image, image_fp16p and so on
    #[arg(long, value_name = "VARIANT")]
    precision: Option<Precision>,
    /// Define a macro, which may have parameters
    #[arg(short = 'D', value_name = "NAME[=VALUE]")]
    defines: Vec<String>,
    /// Look for included files in this folder too
    #[arg(short = 'I', value_name = "DIR")]
    folders: Vec<PathBuf>,
}

fn language(name: &str) -> Result<Language, &'static str> {
    match name {
        "glsl" => Ok(Language::Glsl),
        "wgsl" => Ok(Language::Wgsl),
        _ => Err("it is not glsl or wgsl"),
    }
}

fn override_value(argument: &str) -> Result<(String, String), &'static str> {
    argument.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("it is not NAME=VALUE")
}

impl Shader {
    pub fn read(&self, path: &Path) -> Result<File, String> {
        if self.language.is_none() && path.extension().is_none_or(|extension| extension != "wgsl") {
            input::require_glsl(path)?;
        }
        File::read_or_standard_input(path)
    }

    pub fn input<'a>(&self, file: &'a File, includer: &'a mut FileIncluder) -> Input<'a> {
        file.input().language(self.language).stage(self.stage).includer(includer)
    }

    pub fn settings(&self) -> (Options, FileIncluder) {
        let (mut options, mut includer) = (Options::new(), FileIncluder::new());
        options.include_by_default(true);
        if let Some(target) = self.target_env {
            options.target(target);
        }
        for (name, value) in &self.overrides {
            options.override_value(name, value);
        }
        if let Some(entry) = &self.entry {
            options.source_entry_point(entry).entry_point(entry);
        }
        if let Some(precision) = self.precision {
            options.precision(precision);
        }
        for definition in &self.defines {
            options.define_argument(definition);
        }
        for folder in &self.folders {
            includer.folder(folder);
        }
        (options, includer)
    }
}

pub fn show(diagnostics: &[Diagnostic], file: &str) {
    for diagnostic in diagnostics {
        let color = output::has_color();
        let text = if diagnostic.location.is_some() { diagnostic.render(color) } else { diagnostic.line(file) };
        output::report(&(text + "\n\n"));
    }
}
