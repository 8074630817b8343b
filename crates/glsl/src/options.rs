//! What the front end is given: sources, options and a way to find included files.

use halfshade_ir::Target;

use crate::Limits;

/// One source file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The name in messages, and the base of relative includes.
    pub name: &'a str,
    pub text: &'a str,
}

/// The profile of a `#version` line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    #[default]
    Core,
    Compatibility,
    Es,
}

/// A version of the language, such as 450 core or 310 es.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    pub number: u16,
    pub profile: Profile,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub target: Target,
    /// Lines that are read after `#version` and before the rest of each file: `#define`, `#undef` and any other text.
    pub preamble: String,
    /// Takes the place of the `#version` line, which may then be missing.
    pub forced_version: Option<Version>,
    /// Allows `#include` without an `#extension` line, as glslc does.
    pub include_by_default: bool,
    /// The name that the entry point gets in the module, if not `main`.
    pub entry_name: Option<String>,
    /// The function that is the entry point, if not `main`.
    pub source_entry: Option<String>,
    /// Numbers the inputs and outputs that have no `location`.
    pub auto_map_locations: bool,
    /// Numbers the resources that have no `binding`.
    pub auto_map_bindings: bool,
    pub limits: Limits,
}

/// An `#include` line.
#[derive(Clone, Copy, Debug)]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or the angle brackets.
    pub path: &'a str,
    /// Whether it is in angle brackets.
    pub system: bool,
    /// The name of the file that has the line.
    pub from: &'a str,
    /// 1 for a line of the main file.
    pub depth: usize,
}

/// Finds included files. The front end reads none by itself.
pub trait Includer {
    /// The file, which the front end copies at once, or why there is none.
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String>;
}
