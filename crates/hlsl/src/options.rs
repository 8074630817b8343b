//! What a caller may ask for, and the registers that it is told about.

use std::fmt;
use std::str::FromStr;

/// A shader model of Direct3D 12.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ShaderModel {
    #[default]
    V6_0,
    V6_1,
    V6_2,
    V6_3,
    V6_4,
    V6_5,
    V6_6,
}

impl fmt::Display for ShaderModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "6.{}", *self as u8)
    }
}

/// Reads `6.2`, or `6_2` as in DXC's profiles.
impl FromStr for ShaderModel {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<ShaderModel, &'static str> {
        use ShaderModel::*;
        match text.as_bytes() {
            [b'6', b'.' | b'_', minor @ b'0'..=b'6'] => {
                Ok([V6_0, V6_1, V6_2, V6_3, V6_4, V6_5, V6_6][usize::from(minor - b'0')])
            }
            _ => Err("the shader models are 6.0 to 6.6"),
        }
    }
}

/// A resource as the source addresses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Slot {
    /// A descriptor: GLSL's `set` and `binding`, or WGSL's `@group` and `@binding`.
    Binding { set: u32, binding: u32 },
    /// The constant buffer that holds the push constants.
    PushConstants,
    /// The constant buffer that holds the size of the dispatch, which Direct3D does not tell a shader.
    WorkgroupCount,
}

/// A register, whose class follows from the resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Register {
    pub space: u32,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RegisterClass {
    /// `b`: uniform buffers and push constants.
    ConstantBuffer,
    /// `t`: textures and read-only storage buffers.
    ShaderResource,
    /// `u`: storage images and writable storage buffers.
    UnorderedAccess,
    /// `s`
    Sampler,
}

impl RegisterClass {
    /// The letter that starts the name of a register.
    pub fn letter(self) -> &'static str {
        ["b", "t", "u", "s"][self as usize]
    }
}

/// Where a resource ended up. A combined image sampler has two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding<'a> {
    /// Its name in the HLSL.
    pub name: &'a str,
    pub slot: Slot,
    pub class: RegisterClass,
    pub register: Register,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The highest shader model that the text may need. `None` allows all.
    pub shader_model: Option<ShaderModel>,
    /// The registers of the resources that do not take their default. One that names a class applies only to that
    /// class, which tells the halves of a combined image sampler apart.
    pub registers: halfshade_ir::Map<(Slot, Option<RegisterClass>), Register>,
}
