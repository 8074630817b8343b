//! The table of built-in values (§13.3.1.1).

use halfshade_ir::spv::BuiltIn;
use halfshade_ir::{Scalar, Stage, Type};

use crate::syntax::Extensions;
use crate::uniformity::Scope;

pub const VEC3U: Type = Type::vector(Scalar::U32, 3);

pub struct BuiltinValue {
    pub name: &'static str,
    pub built_in: BuiltIn,
    pub ty: Type,
    pub input_of: &'static [Stage],
    pub output_of: Option<Stage>,
    pub extension: Extensions,
    /// The widest scope in which a compute shader's invocations all get the same value.
    pub uniform_in: Option<Scope>,
}

const fn input(name: &'static str, built_in: BuiltIn, ty: Type, input_of: &'static [Stage]) -> BuiltinValue {
    BuiltinValue { name, built_in, ty, input_of, output_of: None, extension: Extensions::empty(), uniform_in: None }
}

impl BuiltinValue {
    const fn output(self, stage: Stage) -> BuiltinValue {
        BuiltinValue { output_of: Some(stage), ..self }
    }

    const fn needs(self, extension: Extensions) -> BuiltinValue {
        BuiltinValue { extension, ..self }
    }

    const fn uniform(self, scope: Scope) -> BuiltinValue {
        BuiltinValue { uniform_in: Some(scope), ..self }
    }

    pub fn named(name: &str) -> Option<&'static BuiltinValue> {
        BUILTIN_VALUES.iter().find(|builtin| builtin.name == name)
    }
}

/// A scalar whose built-in is a vector is that vector's linear index.
static BUILTIN_VALUES: [BuiltinValue; 20] = {
    use {BuiltIn as B, Extensions as E, Stage::*};
    const U32: Type = Type::U32;
    [
        input("position", B::Position, Type::vector(Scalar::F32, 4), &[Fragment]).output(Vertex),
        input("vertex_index", B::VertexIndex, U32, &[Vertex]),
        input("instance_index", B::InstanceIndex, U32, &[Vertex]),
        input("clip_distances", B::ClipDistance, Type::F32, &[]).output(Vertex).needs(E::CLIP_DISTANCES),
        input("front_facing", B::FrontFacing, Type::BOOL, &[Fragment]),
        input("frag_depth", B::FragDepth, Type::F32, &[]).output(Fragment),
        input("primitive_index", B::PrimitiveId, U32, &[Fragment]).needs(E::PRIMITIVE_INDEX),
        input("sample_index", B::SampleId, U32, &[Fragment]),
        input("sample_mask", B::SampleMask, U32, &[Fragment]).output(Fragment),
        input("local_invocation_id", B::LocalInvocationId, VEC3U, &[Compute]),
        input("local_invocation_index", B::LocalInvocationIndex, U32, &[Compute]),
        input("global_invocation_id", B::GlobalInvocationId, VEC3U, &[Compute]),
        input("global_invocation_index", B::GlobalInvocationId, U32, &[Compute]),
        input("workgroup_id", B::WorkgroupId, VEC3U, &[Compute]).uniform(Scope::Workgroup),
        input("workgroup_index", B::WorkgroupId, U32, &[Compute]).uniform(Scope::Workgroup),
        input("num_workgroups", B::NumWorkgroups, VEC3U, &[Compute]).uniform(Scope::Workgroup),
        input("subgroup_invocation_id", B::SubgroupLocalInvocationId, U32, &[Compute, Fragment]).needs(E::SUBGROUPS),
        input("subgroup_size", B::SubgroupSize, U32, &[Compute, Fragment])
            .needs(E::SUBGROUPS)
            .uniform(Scope::Workgroup),
        input("subgroup_id", B::SubgroupId, U32, &[Compute]).needs(E::SUBGROUPS).uniform(Scope::Subgroup),
        input("num_subgroups", B::NumSubgroups, U32, &[Compute]).needs(E::SUBGROUPS).uniform(Scope::Workgroup),
    ]
};
