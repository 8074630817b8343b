//! The words that a name in HLSL must not be: keywords, types, intrinsics, and the names in our own helpers.

const SCALARS: [&str; 24] = [
    "bool",
    "double",
    "dword",
    "float",
    "float16_t",
    "float32_t",
    "float64_t",
    "half",
    "int",
    "int16_t",
    "int32_t",
    "int64_t",
    "int8_t",
    "min10float",
    "min12int",
    "min16float",
    "min16int",
    "min16uint",
    "uint",
    "uint16_t",
    "uint32_t",
    "uint64_t",
    "uint8_t",
    "unsigned",
];

/// Families of objects and intrinsics. A name that only starts like one of them is renamed too, which does no harm.
const PREFIXES: [&str; 29] = [
    "AllMemoryBarrier",
    "COMMITTED_",
    "CANDIDATE_",
    "DeviceMemoryBarrier",
    "EmptyNode",
    "EvaluateAttribute",
    "FeedbackTexture",
    "GroupMemoryBarrier",
    "HIT_KIND_",
    "Interlocked",
    "NodeOutput",
    "QuadRead",
    "RAYTRACING_PIPELINE_FLAG",
    "RAY_FLAG",
    "RWTexture",
    "RasterizerOrdered",
    "Raytracing",
    "SAMPLER_FEEDBACK_",
    "SPEC_CONSTANT_",
    "STATE_OBJECT_FLAG",
    "Texture1D",
    "Texture2D",
    "Texture3D",
    "TextureCube",
    "WaveActive",
    "WaveMatrix",
    "WaveMultiPrefix",
    "WavePrefix",
    "WaveReadLane",
];

macro_rules! words {
    ($($word:ident)*) => {
        fn is_word(name: &str) -> bool {
            matches!(name, $(stringify!($word))|*)
        }
    };
}

words! {
    // Keywords, and words that the compiler reserves.
    NULL alignas alignof asm asm_fragment auto break case catch cbuffer centroid char class column_major compile
    compile_fragment const const_cast constexpr continue decltype default delete discard do dynamic_cast else enum
    explicit export extern false for friend fxgroup globallycoherent goto groupshared if in inline inout interface line
    lineadj linear long matrix mutable namespace new noexcept nointerpolation noperspective nullptr operator out
    packoffset pass pixelfragment point precise private protected public register reinterpret_cast return row_major
    sample sampler sampler1D sampler2D sampler3D samplerCUBE sampler_state shared short signed sizeof snorm stateblock
    stateblock_state static static_assert static_cast string struct switch tbuffer technique technique10 technique11
    template texture this throw triangle triangleadj true try typedef typeid typename typeof uniform union unorm using
    vector vertexfragment virtual void volatile wchar_t while center indices vertices primitives payload defined hlsl
    std vk int8_t4_packed uint8_t4_packed ext_result_id ext_type
    _Alignas _Alignof _Atomic _Bool _Complex _Decimal128 _Decimal32 _Decimal64 _Generic _Imaginary _Nonnull _Noreturn
    _Null_unspecified _Nullable _Pragma _Static_assert _Thread_local
    // Objects.
    AppendStructuredBuffer BlendState Buffer BuiltInTriangleIntersectionAttributes ByteAddressBuffer ComputeShader
    ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader
    InputPatch LineStream OutputPatch PixelShader PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer
    RasterizerState RayDesc RayQuery RenderTargetView ResourceDescriptorHeap
    SamplerComparisonState SamplerDescriptorHeap SamplerState StructuredBuffer SubpassInput SubpassInputMS Technique
    Texture TextureBuffer TriangleStream VertexShader
    DispatchNodeInputRecord GroupNodeInputRecords GroupNodeOutputRecords RWDispatchNodeInputRecord
    RWGroupNodeInputRecords RWThreadNodeInputRecord ThreadNodeInputRecord ThreadNodeOutputRecords
    GlobalRootSignature LocalRootSignature ProceduralPrimitiveHitGroup StateObjectConfig SubobjectToExportsAssociation
    TriangleHitGroup
    // Enumerations and their values.
    ALL_MEMORY BARRIER_SEMANTIC_FLAG DEVICE_SCOPE GROUP_SCOPE GROUP_SHARED_MEMORY GROUP_SYNC MEMORY_TYPE_FLAG
    NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY REORDER_SCOPE UAV_MEMORY
    // Intrinsics. A variable would hide one, and a function would overload it.
    Barrier IsHelperLane NonUniformResourceIndex WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane WaveMatch abort abs
    acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint asuint16 atan atan2 ceil clamp clip cos cosh
    countbits cross ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine degrees determinant distance dot dot2add
    dot4add_i8packed dot4add_u8packed dst exp exp2 f16tof32 f32tof16 faceforward firstbithigh firstbitlow floor fma fmod
    frac frexp fwidth isfinite isinf isnan ldexp length lerp lit log log10 log2 mad max min modf msad4 mul normalize or
    pow printf radians rcp reflect refract reversebits round rsqrt saturate select sign sin sincos sinh smoothstep sqrt
    step tan tanh transpose trunc
    // Ours.
    NATIVE_WAVES SPECIALIZED VK _element _i _offset _result _size _value
}

pub fn is_reserved(name: &str) -> bool {
    let is_size = |byte: &u8| (b'1'..=b'4').contains(byte);
    let scalar = match name.as_bytes() {
        [rest @ .., rows, b'x', columns] if is_size(rows) && is_size(columns) => &name[..rest.len()],
        [rest @ .., size] if is_size(size) => &name[..rest.len()],
        _ => name,
    };
    let is_temporary = name.strip_prefix('_').is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
    is_word(name) || is_temporary || SCALARS.contains(&scalar)
}

/// Whether no suffix can make the name legal.
pub fn has_reserved_prefix(name: &str) -> bool {
    name.starts_with("__")
        || name.starts_with(|first: char| first.is_ascii_digit())
        || (name.starts_with(|first: char| first.is_ascii_uppercase())
            && PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}
