//! Resource limits: the values of `gl_MaxDrawBuffers` and its kin, and the bounds that declarations are held to.

/// Rows are `Name = default;`, or `Name = default, shaderc's default;` where glslc and libshaderc differ from glslang.
macro_rules! limits {
    (@last $only:literal) => { $only };
    (@last $first:literal $last:literal) => { $last };
    ($($name:ident = $default:literal $(, $shaderc:literal)?;)*) => {
        /// A resource limit, by its name in glslang's `.conf` files. The order is that of `shaderc_limit`.
        #[allow(non_camel_case_types, missing_docs)]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Limit { $($name),* }

        const ALL: &[Limit] = &[$(Limit::$name),*];
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        const GLSLANG_DEFAULTS: &[i32] = &[$($default),*];
        const SHADERC_DEFAULTS: &[i32] = &[$(limits!(@last $default $($shaderc)?)),*];
    };
}

limits! {
    MaxLights = 32, 8;
    MaxClipPlanes = 6;
    MaxTextureUnits = 32, 2;
    MaxTextureCoords = 32, 8;
    MaxVertexAttribs = 64, 16;
    MaxVertexUniformComponents = 4096;
    MaxVaryingFloats = 64, 60;
    MaxVertexTextureImageUnits = 32, 16;
    MaxCombinedTextureImageUnits = 80;
    MaxTextureImageUnits = 32, 16;
    MaxFragmentUniformComponents = 4096, 1024;
    MaxDrawBuffers = 32, 8;
    MaxVertexUniformVectors = 128, 256;
    MaxVaryingVectors = 8, 15;
    MaxFragmentUniformVectors = 16, 256;
    MaxVertexOutputVectors = 16;
    MaxFragmentInputVectors = 15;
    MinProgramTexelOffset = -8;
    MaxProgramTexelOffset = 7;
    MaxClipDistances = 8;
    MaxComputeWorkGroupCountX = 65535;
    MaxComputeWorkGroupCountY = 65535;
    MaxComputeWorkGroupCountZ = 65535;
    MaxComputeWorkGroupSizeX = 1024;
    MaxComputeWorkGroupSizeY = 1024;
    MaxComputeWorkGroupSizeZ = 64;
    MaxComputeUniformComponents = 1024, 512;
    MaxComputeTextureImageUnits = 16;
    MaxComputeImageUniforms = 8;
    MaxComputeAtomicCounters = 8;
    MaxComputeAtomicCounterBuffers = 1;
    MaxVaryingComponents = 60;
    MaxVertexOutputComponents = 64;
    MaxGeometryInputComponents = 64;
    MaxGeometryOutputComponents = 128;
    MaxFragmentInputComponents = 128;
    MaxImageUnits = 8;
    MaxCombinedImageUnitsAndFragmentOutputs = 8;
    MaxCombinedShaderOutputResources = 8;
    MaxImageSamples = 0;
    MaxVertexImageUniforms = 0;
    MaxTessControlImageUniforms = 0;
    MaxTessEvaluationImageUniforms = 0;
    MaxGeometryImageUniforms = 0;
    MaxFragmentImageUniforms = 8;
    MaxCombinedImageUniforms = 8;
    MaxGeometryTextureImageUnits = 16;
    MaxGeometryOutputVertices = 256;
    MaxGeometryTotalOutputComponents = 1024;
    MaxGeometryUniformComponents = 1024, 512;
    MaxGeometryVaryingComponents = 64, 60;
    MaxTessControlInputComponents = 128;
    MaxTessControlOutputComponents = 128;
    MaxTessControlTextureImageUnits = 16;
    MaxTessControlUniformComponents = 1024;
    MaxTessControlTotalOutputComponents = 4096;
    MaxTessEvaluationInputComponents = 128;
    MaxTessEvaluationOutputComponents = 128;
    MaxTessEvaluationTextureImageUnits = 16;
    MaxTessEvaluationUniformComponents = 1024;
    MaxTessPatchComponents = 120;
    MaxPatchVertices = 32;
    MaxTessGenLevel = 64;
    MaxViewports = 16;
    MaxVertexAtomicCounters = 0;
    MaxTessControlAtomicCounters = 0;
    MaxTessEvaluationAtomicCounters = 0;
    MaxGeometryAtomicCounters = 0;
    MaxFragmentAtomicCounters = 8;
    MaxCombinedAtomicCounters = 8;
    MaxAtomicCounterBindings = 1;
    MaxVertexAtomicCounterBuffers = 0;
    MaxTessControlAtomicCounterBuffers = 0;
    MaxTessEvaluationAtomicCounterBuffers = 0;
    MaxGeometryAtomicCounterBuffers = 0;
    MaxFragmentAtomicCounterBuffers = 1, 0;
    MaxCombinedAtomicCounterBuffers = 1;
    MaxAtomicCounterBufferSize = 16384, 32;
    MaxTransformFeedbackBuffers = 4;
    MaxTransformFeedbackInterleavedComponents = 64;
    MaxCullDistances = 8;
    MaxCombinedClipAndCullDistances = 8;
    MaxSamples = 4;
    MaxMeshOutputVerticesNV = 256;
    MaxMeshOutputPrimitivesNV = 512;
    MaxMeshWorkGroupSizeX_NV = 32;
    MaxMeshWorkGroupSizeY_NV = 1;
    MaxMeshWorkGroupSizeZ_NV = 1;
    MaxTaskWorkGroupSizeX_NV = 32;
    MaxTaskWorkGroupSizeY_NV = 1;
    MaxTaskWorkGroupSizeZ_NV = 1;
    MaxMeshViewCountNV = 4;
    MaxMeshOutputVerticesEXT = 256;
    MaxMeshOutputPrimitivesEXT = 256;
    MaxMeshWorkGroupSizeX_EXT = 128;
    MaxMeshWorkGroupSizeY_EXT = 128;
    MaxMeshWorkGroupSizeZ_EXT = 128;
    MaxTaskWorkGroupSizeX_EXT = 128;
    MaxTaskWorkGroupSizeY_EXT = 128;
    MaxTaskWorkGroupSizeZ_EXT = 128;
    MaxMeshViewCountEXT = 4;
    MaxDualSourceDrawBuffersEXT = 1;
}

impl Limit {
    /// Every limit.
    pub fn all() -> impl Iterator<Item = Limit> {
        ALL.iter().copied()
    }

    /// The name in a `.conf` file.
    pub fn name(self) -> &'static str {
        NAMES[self as usize]
    }

    /// The limit that has this name in a `.conf` file.
    pub fn from_name(name: &str) -> Option<Limit> {
        Limit::all().find(|limit| limit.name() == name)
    }
}

/// A value for each [`Limit`]. The default is glslang's.
#[derive(Clone, Debug)]
pub struct Limits {
    defaults: &'static [i32],
    changes: Vec<(Limit, i32)>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { defaults: GLSLANG_DEFAULTS, changes: Vec::new() }
    }
}

impl Limits {
    /// The defaults of glslc and libshaderc.
    pub fn shaderc() -> Limits {
        Limits { defaults: SHADERC_DEFAULTS, changes: Vec::new() }
    }

    /// The value of a limit.
    pub fn get(&self, limit: Limit) -> i32 {
        self.changes.iter().find(|change| change.0 == limit).map_or(self.defaults[limit as usize], |change| change.1)
    }

    /// Changes the value of a limit.
    pub fn set(&mut self, limit: Limit, value: i32) {
        self.changes.retain(|change| change.0 != limit);
        self.changes.push((limit, value));
    }
}
