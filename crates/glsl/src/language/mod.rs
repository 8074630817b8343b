//! The language as tables: one file for each part of the core language and for each extension or family of them.

mod atomic;
pub mod barrier;
mod buffer_reference;
mod common;
mod derivative;
mod geometry;
pub mod graphics;
pub mod heap;
mod image;
mod integer;
mod intrinsics;
mod keywords;
mod layouts;
mod limits;
mod matrix;
pub mod ml;
mod packing;
pub mod ray;
mod subgroup;
mod texture;
mod variables;

use halfshade_ir::{Scalar, ScalarSet, Type};

use crate::table::Table;

pub const FAMILIES: &[&[&Table]] = &[BASE, ml::TABLES, ray::TABLES, heap::TABLES, graphics::TABLES];

const BASE: &[&Table] = &[
    &keywords::TABLE,
    &layouts::TABLE,
    &variables::TABLE,
    &limits::TABLE,
    &common::TABLE,
    &matrix::TABLE,
    &integer::TABLE,
    &packing::TABLE,
    &derivative::TABLE,
    &barrier::TABLE,
    &geometry::TABLE,
    &atomic::TABLE,
    &texture::TABLE,
    &image::TABLE,
    &subgroup::TABLE,
    &buffer_reference::TABLE,
    &intrinsics::TABLE,
];

pub const VEC2: Type = Type::vector(Scalar::F32, 2);
pub const VEC3: Type = Type::vector(Scalar::F32, 3);
pub const VEC4: Type = Type::vector(Scalar::F32, 4);
pub const IVEC2: Type = Type::vector(Scalar::I32, 2);
pub const IVEC3: Type = Type::vector(Scalar::I32, 3);
pub const UVEC2: Type = Type::vector(Scalar::U32, 2);
pub const UVEC3: Type = Type::vector(Scalar::U32, 3);
pub const UVEC4: Type = Type::vector(Scalar::U32, 4);

const NUMBERS: ScalarSet = ScalarSet::FLOATS.or(ScalarSet::INTEGERS);
