//! The names of the built-in types, which follow rules: `f16vec4`, `dmat2x3`, `usampler2DArray`.

use halfshade_ir::spv::{Dim, ImageFormat, Op};
use halfshade_ir::{Image, Module, OperandKind, Scalar, Type, TypeKind};

use super::gate::{Gate, NEVER, Stages};
use crate::extension::Ext::*;

pub const FLOAT16_ARITHMETIC: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float, NV_gpu_shader5]);
pub const INT16_ARITHMETIC: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16, NV_gpu_shader5]);
pub const INT8_ARITHMETIC: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_int8, NV_gpu_shader5]);
pub const INT64: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64, NV_gpu_shader5]);
pub const DOUBLE: Gate = Gate::since(400, NEVER).or(&[ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit]);
pub const FLOAT64: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_float64, NV_gpu_shader5]);
const FLOAT16: Gate = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_16bit_storage,
    AMD_gpu_shader_half_float,
    NV_gpu_shader5,
]);
const INT16: Gate = Gate::extension(&[
    EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_16bit_storage,
    AMD_gpu_shader_int16,
    NV_gpu_shader5,
]);
const INT8: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage, NV_gpu_shader5]);
const INT32: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_int32, NV_gpu_shader5]);
const FLOAT32: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_float32, NV_gpu_shader5]);

/// A scalar's name and the prefix of its vectors' names. The first row of a scalar is the one for messages.
const SCALARS: [(Scalar, &str, &str, &Gate); 24] = [
    (Scalar::F32, "float", "", &Gate::ALWAYS),
    (Scalar::I32, "int", "i", &Gate::ALWAYS),
    (Scalar::U32, "uint", "u", &Gate::ALWAYS),
    (Scalar::Bool, "bool", "b", &Gate::ALWAYS),
    (Scalar::F64, "double", "d", &DOUBLE),
    (Scalar::F16, "float16_t", "f16", &FLOAT16),
    (Scalar::I8, "int8_t", "i8", &INT8),
    (Scalar::U8, "uint8_t", "u8", &INT8),
    (Scalar::I16, "int16_t", "i16", &INT16),
    (Scalar::U16, "uint16_t", "u16", &INT16),
    (Scalar::I32, "int32_t", "i32", &INT32),
    (Scalar::U32, "uint32_t", "u32", &INT32),
    (Scalar::I64, "int64_t", "i64", &INT64),
    (Scalar::U64, "uint64_t", "u64", &INT64),
    (Scalar::F32, "float32_t", "f32", &FLOAT32),
    (Scalar::F64, "float64_t", "f64", &FLOAT64),
    (Scalar::BF16, "bfloat16_t", "bf16", &Gate::extension(&[EXT_bfloat16])),
    (Scalar::E4M3, "floate4m3_t", "fe4m3", &Gate::extension(&[EXT_float_e4m3])),
    (Scalar::E5M2, "floate5m2_t", "fe5m2", &Gate::extension(&[EXT_float_e5m2])),
    (Scalar::E2M1, "floate2m1_t", "fe2m1", &Gate::extension(&[EXT_float_e2m1])),
    (Scalar::E2M3, "floate2m3_t", "fe2m3", &Gate::extension(&[EXT_float_e2m3])),
    (Scalar::E3M2, "floate3m2_t", "fe3m2", &Gate::extension(&[EXT_float_e3m2])),
    (Scalar::UE8M0, "floatue8m0_t", "fue8m0", &Gate::extension(&[EXT_float_ue8m0])),
    (Scalar::MXInt8, "floatmxint8_t", "fmxint8", &Gate::extension(&[EXT_float_mxint8])),
];

const DIMENSIONS: [(&str, Dim); 6] = [
    ("1D", Dim::Dim1D),
    ("2DRect", Dim::Rect),
    ("2D", Dim::Dim2D),
    ("3D", Dim::Dim3D),
    ("Cube", Dim::Cube),
    ("Buffer", Dim::Buffer),
];

/// The name of each scalar type, with its gate.
pub fn scalars() -> impl Iterator<Item = (&'static str, &'static Gate)> {
    SCALARS.iter().map(|row| (row.1, row.3))
}

/// The gates of which one must be open for a literal of this type.
pub fn literal_gates(scalar: Scalar) -> [&'static Gate; 2] {
    match scalar {
        Scalar::F64 => [&FLOAT64, &DOUBLE],
        Scalar::F16 => [&FLOAT16_ARITHMETIC; 2],
        Scalar::I16 | Scalar::U16 => [&INT16_ARITHMETIC; 2],
        _ => [SCALARS.iter().find(|row| row.0 == scalar).map_or(&Gate::ALWAYS, |row| row.3); 2],
    }
}

fn size(digit: u8) -> Option<u32> {
    (b'2'..=b'4').contains(&digit).then(|| (digit - b'0').into())
}

/// The scalar, vector or matrix type of this name.
pub fn numeric(name: &str) -> Option<(Type, &'static Gate)> {
    let (prefix, columns, rows) = match name.as_bytes() {
        [prefix @ .., b'v', b'e', b'c', n] => (prefix, 1, size(*n)?),
        [prefix @ .., b'm', b'a', b't', n] => (prefix, size(*n)?, size(*n)?),
        [prefix @ .., b'm', b'a', b't', columns, b'x', rows] => (prefix, size(*columns)?, size(*rows)?),
        _ => return SCALARS.iter().find(|row| row.1 == name).map(|row| (Type::of(row.0), row.3)),
    };
    let &(scalar, _, _, gate) = SCALARS.iter().find(|row| row.2.as_bytes() == prefix)?;
    let gate = match scalar {
        _ if columns == 1 => gate,
        Scalar::F16 => &FLOAT16_ARITHMETIC,
        Scalar::F32 | Scalar::F64 => gate,
        _ => return None,
    };
    Some((Type::matrix(scalar, columns, rows), gate))
}

/// The sampler, texture, image or attachment type of this name.
pub fn image(name: &str) -> Option<TypeKind> {
    const PREFIXES: [(&str, Scalar); 6] = [
        ("", Scalar::F32),
        ("i", Scalar::I32),
        ("u", Scalar::U32),
        ("f16", Scalar::F16),
        ("i64", Scalar::I64),
        ("u64", Scalar::U64),
    ];
    let ((class, rest), sampled_type) = PREFIXES.iter().find_map(|&(prefix, scalar)| {
        let rest = name.strip_prefix(prefix)?;
        let classes = ["sampler", "texture", "image", "subpassInput", "attachmentEXT"];
        Some((classes.iter().find_map(|&class| Some((class, rest.strip_prefix(class)?)))?, scalar))
    })?;
    let (mut rest, dim) = match class {
        "subpassInput" => (rest, Dim::SubpassData),
        "attachmentEXT" => (rest, Dim::TileImageDataEXT),
        _ => DIMENSIONS.iter().find_map(|&(name, dim)| Some((rest.strip_prefix(name)?, dim)))?,
    };
    let mut take = |suffix: &str| rest.strip_prefix(suffix).map(|tail| rest = tail).is_some();
    let (multisampled, arrayed, depth) = (take("MS"), take("Array"), take("Shadow"));
    let exists = rest.is_empty()
        && (!multisampled || matches!(dim, Dim::Dim2D | Dim::SubpassData))
        && (!arrayed || matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Cube))
        && (!depth || (class == "sampler" && sampled_type.is_float() && !multisampled))
        && (!depth || !matches!(dim, Dim::Dim3D | Dim::Buffer))
        && (sampled_type.bits() < 64 || class == "image");
    let storage = !matches!(class, "sampler" | "texture");
    let image = Image { sampled_type, dim, depth, arrayed, multisampled, storage, format: ImageFormat::Unknown };
    exists.then_some(if class == "sampler" { TypeKind::SampledImage(image) } else { TypeKind::Image(image) })
}

/// The gates of an image type. The first decides whether its name is a keyword.
pub fn image_gates(image: Image, combined: bool) -> [&'static Gate; 3] {
    const FRAGMENT: Gate = Gate::ALWAYS.stages(Stages::FRAGMENT);
    let component = match image.sampled_type {
        Scalar::F16 => &const { Gate::extension(&[AMD_gpu_shader_half_float_fetch]) },
        Scalar::I64 | Scalar::U64 => &const { Gate::extension(&[EXT_shader_image_int64]) },
        _ => &Gate::ALWAYS,
    };
    let class = match image.dim {
        Dim::TileImageDataEXT => &const { Gate::extension(&[EXT_shader_tile_image]) },
        Dim::SubpassData => &const { Gate::ALWAYS.vulkan() },
        _ if image.storage => &const { Gate::since(420, 310).or(&[ARB_shader_image_load_store]) },
        _ if !combined => &const { Gate::ALWAYS.vulkan() },
        _ => &Gate::ALWAYS,
    };
    let shape = match image.dim {
        Dim::SubpassData | Dim::TileImageDataEXT => &FRAGMENT,
        Dim::Dim1D | Dim::Rect => &Gate::DESKTOP,
        Dim::Buffer => &const { Gate::since(140, 320).or(&[EXT_texture_buffer, OES_texture_buffer]) },
        Dim::Cube if image.arrayed => {
            &const {
                Gate::since(400, 320).or(&[
                    EXT_texture_cube_map_array,
                    OES_texture_cube_map_array,
                    ARB_texture_cube_map_array,
                    ARB_gpu_shader5,
                ])
            }
        }
        _ if image.multisampled && image.storage => &Gate::DESKTOP,
        _ if image.multisampled && image.arrayed => {
            &const { Gate::since(150, 320).or(&[OES_texture_storage_multisample_2d_array, ARB_texture_multisample]) }
        }
        _ if image.multisampled => &const { Gate::since(150, 310).or(&[ARB_texture_multisample]) },
        _ => &Gate::ALWAYS,
    };
    [class, component, shape]
}

fn scalar_row(scalar: Scalar) -> (&'static str, &'static str) {
    SCALARS.iter().find(|row| row.0 == scalar).map_or(("", ""), |row| (row.1, row.2))
}

fn spell_image(image: Image, class: &str) -> String {
    let class = match image.dim {
        Dim::SubpassData => "subpassInput",
        Dim::TileImageDataEXT => "attachmentEXT",
        _ => class,
    };
    let dimension = DIMENSIONS.iter().find(|row| row.1 == image.dim).map_or("", |row| row.0);
    let suffixes = [(image.multisampled, "MS"), (image.arrayed, "Array"), (image.depth, "Shadow")];
    let suffixes: String = suffixes.iter().filter(|suffix| suffix.0).map(|suffix| suffix.1).collect();
    format!("{}{class}{dimension}{suffixes}", scalar_row(image.sampled_type).1)
}

/// A type as a shader would write it.
pub fn spell(module: &Module, ty: Type) -> String {
    let count = |value| match module.bits(value) {
        Some(bits) if module[value].ty == Type::BOOL => (bits != 0).to_string(),
        Some(bits) => bits.to_string(),
        None => "(specialized)".to_owned(),
    };
    let (name, prefix) = module.types.component(ty).map_or(("", ""), scalar_row);
    match module.types.kind(ty) {
        TypeKind::Void => "void".to_owned(),
        TypeKind::Error => "(error)".to_owned(),
        TypeKind::Numeric => match (ty.columns(), ty.rows()) {
            (1, 1) => name.to_owned(),
            (1, size) => format!("{prefix}vec{size}"),
            (columns, rows) if columns == rows => format!("{prefix}mat{rows}"),
            (columns, rows) => format!("{prefix}mat{columns}x{rows}"),
        },
        TypeKind::Array { .. } => {
            let (mut text, mut rest) = (spell(module, module.types.without_arrays(ty)), ty);
            while let Some((element, length)) = module.types.as_array(rest) {
                text += &format!("[{}]", length.map(count).unwrap_or_default());
                rest = element;
            }
            text
        }
        TypeKind::Struct(id) | TypeKind::Reference(id) => match module.text(module.types.get_struct(id).name) {
            "" => "struct".to_owned(),
            name => name.to_owned(),
        },
        TypeKind::Image(image) => spell_image(image, if image.storage { "image" } else { "texture" }),
        TypeKind::SampledImage(image) => spell_image(image, "sampler"),
        TypeKind::Sampler { comparison } => if comparison { "samplerShadow" } else { "sampler" }.to_owned(),
        TypeKind::AtomicCounter => "atomic_uint".to_owned(),
        TypeKind::CooperativeMatrix(matrix) => {
            let shape = [matrix.scope, matrix.rows, matrix.columns].map(count).join(", ");
            match matrix.usage {
                Some(usage) => format!("coopmat<{name}, {shape}, {}>", count(usage)),
                None => format!(
                    "{}coopmatNV<{}, {shape}>",
                    if matrix.component.is_float() { "f" } else { &prefix[..1] },
                    matrix.component.bits()
                ),
            }
        }
        TypeKind::Opaque { op: op @ (Op::TypeTensorARM | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV), operands } => {
            let arguments = module.types.operands(operands).iter().map(|operand| match operand.kind() {
                OperandKind::Type(ty) => spell(module, ty),
                OperandKind::Value(value) | OperandKind::Inline(value) => count(value),
                OperandKind::Literal(word) => word.to_string(),
            });
            format!("{}<{}>", format!("{op:?}").replace("TypeT", "t"), arguments.collect::<Vec<_>>().join(", "))
        }
        TypeKind::LongVector { length, cooperative, .. } => {
            format!("{}<{name}, {}>", if cooperative { "coopvecNV" } else { "vector" }, count(length))
        }
        TypeKind::Opaque { op, .. } => format!("{op:?}").trim_start_matches("Type").to_owned(),
    }
}
