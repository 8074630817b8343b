//! What a host program needs to know about a shader. It comes from the IR, so it is the same for every language.

mod describe;
mod features;
mod requirements;
mod shape;

pub(crate) use describe::describe;
pub(crate) use features::requirements;
pub use requirements::Requirements;

/// Declares plain data that the library makes and its users read.
macro_rules! records {
    ($($(#[$attribute:meta])* pub struct $name:ident $fields:tt)*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize))]
        #[non_exhaustive]
        pub struct $name $fields
    )*};
}
use records;

records! {
    /// The interface of a shader.
    pub struct Reflection {
        /// In the order of the source.
        pub entry_points: Vec<EntryPoint>,
        /// The descriptors, by set and binding.
        pub bindings: Vec<Binding>,
        /// The blocks of push constants.
        pub push_constants: Vec<Variable>,
        /// By id.
        pub specialization_constants: Vec<SpecializationConstant>,
        /// The blocks that buffer references point to.
        pub referenced_blocks: Vec<Variable>,
        /// What a Vulkan device must have.
        pub requirements: Requirements,
    }

    /// A function at which a pipeline stage starts.
    pub struct EntryPoint {
        /// Its name in the module.
        pub name: String,
        /// As [`crate::Stage::name`] gives it.
        pub stage: &'static str,
        /// The size when nothing is specialized, in the stages that have workgroups.
        pub workgroup_size: Option<[u32; 3]>,
        /// For each dimension of the size, the id of the specialization constant that it is.
        pub workgroup_size_ids: Option<[Option<u32>; 3]>,
        /// The stage's inputs: those that are declared, and the built-ins that it uses.
        pub inputs: Vec<Variable>,
        /// The stage's outputs, likewise.
        pub outputs: Vec<Variable>,
    }

    /// A descriptor, or an array of them.
    pub struct Binding {
        /// Its descriptor set.
        pub set: u32,
        /// Its number in the set.
        pub binding: u32,
        /// The `VkDescriptorType`, in lower case and without its prefix, such as `storage_buffer`.
        pub descriptor_type: &'static str,
        /// How many descriptors it is. `None` for an array without a length.
        pub count: Option<u64>,
        /// Whether an entry point can reach it.
        pub used: bool,
        /// Whether its declaration lets the shader read it.
        pub readable: bool,
        /// Whether its declaration lets the shader write it.
        pub writable: bool,
        /// Its name and type. The size of a buffer is that of one descriptor.
        #[cfg_attr(feature = "serde", serde(flatten))]
        pub variable: Variable,
    }

    /// A variable, or a member of a struct.
    pub struct Variable {
        /// A block without an instance name goes by the name of its type.
        pub name: String,
        /// The type without its array dimensions: `f16`, `vec4<f32>`, `mat2x4<f32>`, a struct's name and so on.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub type_name: String,
        /// The array dimensions, outermost first.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
        pub array: Vec<Dimension>,
        /// In a buffer: bytes from the start of the enclosing struct.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub offset: Option<u64>,
        /// In a buffer: the bytes that it takes, where an array without a length takes none.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub size: Option<u64>,
        /// Of a matrix in a buffer: bytes from one column, or row, to the next.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub matrix_stride: Option<u64>,
        /// Of a matrix in a buffer: whether it is stored by rows.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub row_major: Option<bool>,
        /// Of a storage image: SPIR-V's name for its format, if it has one.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub format: Option<&'static str>,
        /// Of an input or an output.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub location: Option<u32>,
        /// Its first component within the location.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub component: Option<u32>,
        /// The blend input of a fragment output, or the index of an input attachment.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub index: Option<u32>,
        /// SPIR-V's name for the built-in that it is.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
        pub built_in: Option<&'static str>,
        /// Of a struct.
        #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Vec::is_empty"))]
        pub members: Vec<Variable>,
    }

    /// One dimension of an array.
    pub struct Dimension {
        /// The length when nothing is specialized. `None` if it is known only at run time.
        pub length: Option<u64>,
        /// Whether the length depends on specialization constants.
        pub specialized: bool,
        /// In a buffer: bytes from one element to the next.
        pub stride: Option<u64>,
    }

    /// A constant that the pipeline may set: GLSL's `constant_id` or WGSL's `override`.
    pub struct SpecializationConstant {
        /// For `VkSpecializationMapEntry`.
        pub id: u32,
        /// Empty for a dimension of the workgroup size that has only an id.
        pub name: String,
        /// A scalar type, such as `u32`.
        #[cfg_attr(feature = "serde", serde(rename = "type"))]
        pub type_name: String,
        /// In bytes.
        pub size: u32,
        /// The value that it has if the pipeline sets none.
        pub default: Number,
    }
}

/// The value of a scalar.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(untagged))]
pub enum Number {
    /// A Boolean.
    Bool(bool),
    /// An integer of any width and sign.
    Integer(i128),
    /// A float of any width.
    Float(f64),
}

impl Default for Number {
    fn default() -> Number {
        Number::Integer(0)
    }
}
