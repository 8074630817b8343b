//! The built-in constants that give the resource limits (GLSL 4.60 §7.3).

use halfshade_ir::Type;

use super::IVEC3;
use crate::resources::Limit::*;
use crate::table::Table;
use crate::table::gate::Gate;
use crate::table::variable::{Origin, variable};

macro_rules! limits {
    ($($gate:ident: $($limit:ident)*;)*) => {
        &[
            $($(variable(concat!("gl_", stringify!($limit)), Type::I32, Origin::Limit(&[$limit]), &Gate::$gate),)*)*
            variable("gl_MaxComputeWorkGroupCount", IVEC3, COUNTS, &Gate::ALWAYS),
            variable("gl_MaxComputeWorkGroupSize", IVEC3, SIZES, &Gate::ALWAYS),
        ]
    };
}

const COUNTS: Origin =
    Origin::Limit(&[MaxComputeWorkGroupCountX, MaxComputeWorkGroupCountY, MaxComputeWorkGroupCountZ]);
const SIZES: Origin = Origin::Limit(&[MaxComputeWorkGroupSizeX, MaxComputeWorkGroupSizeY, MaxComputeWorkGroupSizeZ]);

pub const TABLE: Table = Table {
    variables: limits! {
        ALWAYS:
            MaxAtomicCounterBindings MaxAtomicCounterBufferSize MaxCombinedAtomicCounterBuffers
            MaxCombinedAtomicCounters MaxCombinedImageUniforms MaxCombinedShaderOutputResources
            MaxCombinedTextureImageUnits MaxComputeAtomicCounterBuffers MaxComputeAtomicCounters MaxComputeImageUniforms
            MaxComputeTextureImageUnits MaxComputeUniformComponents MaxDrawBuffers MaxFragmentAtomicCounterBuffers
            MaxFragmentAtomicCounters MaxFragmentImageUniforms MaxFragmentInputVectors MaxFragmentUniformVectors
            MaxGeometryAtomicCounterBuffers MaxGeometryAtomicCounters MaxGeometryImageUniforms
            MaxGeometryInputComponents MaxGeometryOutputComponents MaxGeometryOutputVertices
            MaxGeometryTextureImageUnits MaxGeometryTotalOutputComponents MaxGeometryUniformComponents MaxImageUnits
            MaxPatchVertices MaxProgramTexelOffset MaxSamples MaxTessControlAtomicCounterBuffers
            MaxTessControlAtomicCounters MaxTessControlImageUniforms MaxTessControlInputComponents
            MaxTessControlOutputComponents MaxTessControlTextureImageUnits MaxTessControlTotalOutputComponents
            MaxTessControlUniformComponents MaxTessEvaluationAtomicCounterBuffers MaxTessEvaluationAtomicCounters
            MaxTessEvaluationImageUniforms MaxTessEvaluationInputComponents MaxTessEvaluationOutputComponents
            MaxTessEvaluationTextureImageUnits MaxTessEvaluationUniformComponents MaxTessGenLevel MaxTessPatchComponents
            MaxTextureImageUnits MaxVaryingVectors MaxVertexAtomicCounterBuffers MaxVertexAtomicCounters
            MaxVertexAttribs MaxVertexImageUniforms MaxVertexOutputVectors MaxVertexTextureImageUnits
            MaxVertexUniformVectors MinProgramTexelOffset;
        DESKTOP:
            MaxClipDistances MaxClipPlanes MaxCombinedClipAndCullDistances MaxCombinedImageUnitsAndFragmentOutputs
            MaxCullDistances MaxFragmentInputComponents MaxFragmentUniformComponents MaxGeometryVaryingComponents
            MaxImageSamples MaxLights MaxTextureCoords MaxTextureUnits MaxTransformFeedbackBuffers
            MaxTransformFeedbackInterleavedComponents MaxVaryingComponents MaxVaryingFloats MaxVertexOutputComponents
            MaxVertexUniformComponents MaxViewports;
    },
    ..Table::EMPTY
};
