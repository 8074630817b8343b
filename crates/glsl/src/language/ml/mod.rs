//! The extensions for machine learning.

mod arguments;
mod array_conversion;
mod callback;
pub mod cooperative_matrix;
mod cooperative_vector;
mod dot_product;
mod hints;
mod long_vector;
mod matrix_operations;
mod memory;
mod small_floats;
mod storage;
mod tensor;
mod tensor_addressing;

pub use self::storage::check_storage;
use crate::table::Table;

pub const TABLES: &[&Table] = &[
    &cooperative_matrix::TABLE,
    &matrix_operations::TABLE,
    &tensor_addressing::TABLE,
    &array_conversion::TABLE,
    &cooperative_vector::TABLE,
    &long_vector::TABLE,
    &tensor::TABLE,
    &small_floats::TABLE,
    &dot_product::TABLE,
    &hints::TABLE,
];
