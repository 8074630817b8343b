//! The text of a compilation, and positions in it.

/// A run of bytes in the [`Sources`], and the macro expansion that it came through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub len: u32,
    /// 0 outside macros.
    pub expansion: u32,
}

/// Every file of one compilation, in one range of offsets.
#[derive(Default)]
pub struct Sources {}
