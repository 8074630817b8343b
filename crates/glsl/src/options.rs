//! What the front end is given: sources, options and a way to find included files.

pub use halfshade_ir::debug::DebugInfo;
use halfshade_ir::{Stage, Target};

use crate::Limits;

/// One source file.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The name in messages, and the base of relative includes.
    pub name: &'a str,
    /// Its contents.
    pub text: &'a str,
}

/// The profile of a `#version` line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Profile {
    /// Desktop GLSL.
    #[default]
    Core,
    /// Desktop GLSL with its deprecated features, which Vulkan lacks.
    Compatibility,
    /// ESSL.
    Es,
}

/// A version of the language, such as 450 core or 310 es.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version {
    /// As in the `#version` line.
    pub number: u16,
    /// Desktop or ES.
    pub profile: Profile,
}

const DESKTOP: [u16; 13] = [110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
const ES: [u16; 4] = [100, 300, 310, 320];

impl Version {
    /// The version that a number and the word after it name.
    pub(crate) fn named(number: &str, profile: Option<&str>) -> Result<Version, String> {
        let Some(number) = number.parse().ok().filter(|number| DESKTOP.contains(number) || ES.contains(number)) else {
            return Err(format!("{number} is not a version of GLSL"));
        };
        let profile = match (profile, ES.contains(&number)) {
            (None, true) if number == 100 => Profile::Es,
            (None, false) => Profile::Core,
            (Some(_), _) if number < 150 => return Err(format!("version {number} takes no profile")),
            (Some("es"), true) => Profile::Es,
            (_, true) => return Err(format!("version {number} needs the profile `es`")),
            (Some("core"), false) => Profile::Core,
            (Some("compatibility"), false) => Profile::Compatibility,
            (Some(_), false) => return Err(format!("the profile of version {number} is `core` or `compatibility`")),
        };
        Ok(Version { number, profile })
    }

    /// Reads a number with an optional profile behind it, such as `450`, `450core` or `310es`.
    pub fn parse(text: &str) -> Option<Version> {
        let (number, profile) = text.split_at_checked(3)?;
        // Unlike in a `#version` line, the profile that the number implies may always be written or left out.
        let is_es = ES.contains(&number.parse().ok()?);
        let is_implied = profile.is_empty() || profile == if is_es { "es" } else { "core" };
        let profile = if is_implied { (is_es && number != "100").then_some("es") } else { Some(profile) };
        Version::named(number, profile).ok()
    }
}

/// The kinds of resource whose bindings can be shifted apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceClass {
    /// `sampler` and `samplerShadow`.
    Sampler,
    /// `texture2D` and its kin, and input attachments.
    Texture,
    /// `sampler2D` and its kin.
    CombinedSampler,
    /// `image2D` and its kin.
    Image,
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// `accelerationStructureEXT`.
    AccelerationStructure,
}

/// A number that is added to the bindings of one class, and from which its automatic bindings count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BindingShift {
    /// The resources that it moves.
    pub class: ResourceClass,
    /// The one stage that it holds for, or all.
    pub stage: Option<Stage>,
    /// The one descriptor set that it holds for, or all that have no shift of their own.
    pub set: Option<u32>,
    /// What is added.
    pub amount: u32,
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
    /// Of the shifts that fit a resource, one for its set goes before one for all sets, and else the last counts.
    pub binding_shifts: Vec<BindingShift>,
    /// Each [`ResourceClass`] counts its automatic bindings by itself.
    pub bindings_per_class: bool,
    /// The descriptor set of resources that name none, in one stage or all. The last that fits counts.
    pub default_sets: Vec<(Option<Stage>, u32)>,
    /// The first automatic location of OpenGL's plain uniforms.
    pub uniform_location_base: u32,
    /// Locations for such uniforms by name, in place of automatic ones.
    pub uniform_locations: Vec<(String, u32)>,
    /// A later pass will remove the samplers and make combined image samplers of the textures: bind them so.
    pub auto_sampled_textures: bool,
    pub limits: Limits,
    pub debug_info: DebugInfo,
    /// Makes warnings of the errors that drivers commonly let pass, such as a missing `#extension` line.
    pub relaxed_errors: bool,
    /// `discard` ends the invocation in SPIR-V 1.6 too, where it would else demote it to a helper.
    pub discard_is_terminate: bool,
    /// Block members without an `offset` are packed by HLSL's rules.
    pub hlsl_offsets: bool,
    /// Allows `set` and `binding` numbers of any size.
    pub relax_set_binding_limits: bool,
    /// The file needs no entry point, and its functions are exported for a SPIR-V linker.
    pub no_link: bool,
    /// Keeps the tokens of each file for later compilations of the same text.
    pub share_tokens: bool,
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
