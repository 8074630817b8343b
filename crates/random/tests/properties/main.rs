//! Parts of the compiler against an outside judge, on seeded random input.

mod folding;
mod layouts;
mod preprocessor;
