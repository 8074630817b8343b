//! Where each built-in variable comes from in HLSL.

use halfshade_ir::spv::BuiltIn;
use halfshade_ir::{Scalar, Type};

use crate::ShaderModel;

#[derive(Clone, Copy)]
pub enum Source {
    /// A parameter of the entry point, with this semantic and type.
    Semantic(&'static str, Type),
    /// An array of floats, which goes four at a time into the semantics that start like this.
    Distances(&'static str),
    /// An expression, in which `#` stands for the index of the invocation in its workgroup and `*` for their number.
    Computed(&'static str),
    /// The lanes from the first expression up to the second.
    Lanes(&'static str, &'static str),
    /// The constant buffer that the application fills.
    WorkgroupCount,
}

/// Whether a semantic takes a row of its signature, as a location does.
pub fn takes_row(semantic: &str) -> bool {
    !matches!(
        semantic,
        "SV_SampleIndex" | "SV_Coverage" | "SV_Depth" | "SV_StencilRef" | "SV_ViewID" | "SV_Barycentrics"
    )
}

pub fn source(builtin: BuiltIn) -> Option<(Source, ShaderModel)> {
    use Source::*;
    const UINT3: Type = Type::vector(Scalar::U32, 3);
    const FLOAT4: Type = Type::vector(Scalar::F32, 4);
    let source = match builtin {
        BuiltIn::Position | BuiltIn::FragCoord => Semantic("SV_Position", FLOAT4),
        BuiltIn::PointSize => Semantic("PSIZE", Type::F32),
        BuiltIn::ClipDistance => Distances("SV_ClipDistance"),
        BuiltIn::CullDistance => Distances("SV_CullDistance"),
        BuiltIn::VertexIndex | BuiltIn::VertexId => Semantic("SV_VertexID", Type::U32),
        BuiltIn::InstanceIndex | BuiltIn::InstanceId => Semantic("SV_InstanceID", Type::U32),
        BuiltIn::PrimitiveId => Semantic("SV_PrimitiveID", Type::U32),
        BuiltIn::Layer => Semantic("SV_RenderTargetArrayIndex", Type::U32),
        BuiltIn::ViewportIndex => Semantic("SV_ViewportArrayIndex", Type::U32),
        BuiltIn::FrontFacing => Semantic("SV_IsFrontFace", Type::BOOL),
        BuiltIn::SampleId => Semantic("SV_SampleIndex", Type::U32),
        BuiltIn::SampleMask => Semantic("SV_Coverage", Type::U32),
        BuiltIn::FragDepth => Semantic("SV_Depth", Type::F32),
        BuiltIn::FragStencilRefEXT => Semantic("SV_StencilRef", Type::U32),
        BuiltIn::GlobalInvocationId => Semantic("SV_DispatchThreadID", UINT3),
        BuiltIn::LocalInvocationId => Semantic("SV_GroupThreadID", UINT3),
        BuiltIn::WorkgroupId => Semantic("SV_GroupID", UINT3),
        BuiltIn::LocalInvocationIndex => Semantic("SV_GroupIndex", Type::U32),
        BuiltIn::NumWorkgroups => WorkgroupCount,
        BuiltIn::SubgroupSize => Computed("WaveGetLaneCount()"),
        BuiltIn::SubgroupLocalInvocationId => Computed("WaveGetLaneIndex()"),
        BuiltIn::SubgroupId => Computed("# / WaveGetLaneCount()"),
        BuiltIn::NumSubgroups => Computed("(* + WaveGetLaneCount() - 1) / WaveGetLaneCount()"),
        BuiltIn::SubgroupEqMask => Lanes("WaveGetLaneIndex()", "WaveGetLaneIndex() + 1"),
        BuiltIn::SubgroupGeMask => Lanes("WaveGetLaneIndex()", "WaveGetLaneCount()"),
        BuiltIn::SubgroupGtMask => Lanes("WaveGetLaneIndex() + 1", "WaveGetLaneCount()"),
        BuiltIn::SubgroupLeMask => Lanes("0u", "WaveGetLaneIndex() + 1"),
        BuiltIn::SubgroupLtMask => Lanes("0u", "WaveGetLaneIndex()"),
        BuiltIn::ViewIndex => return Some((Semantic("SV_ViewID", Type::U32), ShaderModel::V6_1)),
        BuiltIn::BaryCoordKHR => {
            return Some((Semantic("SV_Barycentrics", Type::vector(Scalar::F32, 3)), ShaderModel::V6_1));
        }
        BuiltIn::PrimitiveShadingRateKHR | BuiltIn::ShadingRateKHR => {
            return Some((Semantic("SV_ShadingRate", Type::U32), ShaderModel::V6_4));
        }
        BuiltIn::HelperInvocation => return Some((Computed("IsHelperLane()"), ShaderModel::V6_6)),
        _ => return None,
    };
    Some((source, ShaderModel::V6_0))
}
