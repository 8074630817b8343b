//! libshaderc's C interface over halfshade.
//!
//! # Safety
//!
//! Every function has the contract that `shaderc.h` states for it. Beyond that, a null handle is harmless.

#![allow(unsafe_code, reason = "this crate is the C interface")]
#![allow(clippy::missing_safety_doc, reason = "shaderc.h is the contract")]

mod compiler;
mod enums;
mod include;
mod options;
mod result;

use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_int, c_uint};

pub use compiler::*;
pub use include::{IncludeResult, Release, Resolve};
pub use options::*;
pub use result::*;

/// The text of `length` bytes, where null is empty.
unsafe fn counted_text<'a>(start: *const c_char, length: usize) -> Cow<'a, str> {
    if start.is_null() {
        return Cow::Borrowed("");
    }
    // SAFETY: the caller vouches for the bytes.
    halfshade::decode(unsafe { std::slice::from_raw_parts(start.cast(), length) })
}

/// The text of a C string, where null is empty.
unsafe fn terminated_text<'a>(start: *const c_char) -> Cow<'a, str> {
    // SAFETY: the caller vouches for the string.
    if start.is_null() { Cow::Borrowed("") } else { unsafe { CStr::from_ptr(start) }.to_string_lossy() }
}

/// Stores `value` unless `place` is null.
unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        // SAFETY: the caller vouches for the place, which may be uninitialized.
        unsafe { place.write(value) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    // SAFETY: both are the caller's variables.
    unsafe {
        store(version, 0x0001_0600);
        store(revision, 1);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: *mut c_int,
    profile: *mut c_int,
) -> bool {
    // SAFETY: it is the caller's C string.
    let text = unsafe { terminated_text(text) };
    let Some(parsed) = halfshade::Version::parse(&text) else { return false };
    let suffix = text.trim_start_matches(|character: char| character.is_ascii_digit());
    // SAFETY: both are the caller's variables.
    unsafe {
        store(version, parsed.number.into());
        store(profile, enums::PROFILES.iter().position(|&name| name == suffix).unwrap_or(0) as c_int);
    }
    true
}
