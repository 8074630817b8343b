//! `shaderc_compilation_result_t`.

use std::ffi::{CString, c_char, c_int};

use halfshade::{Diagnostic, Error};

use crate::enums;

pub(crate) enum Product {
    Words(Vec<u32>),
    Text(CString),
}

pub struct CompilationResult {
    status: c_int,
    product: Product,
    messages: Option<CString>,
    errors: usize,
    warnings: usize,
}

impl CompilationResult {
    pub(crate) fn success(product: Product, diagnostics: &[Diagnostic], file: &str) -> CompilationResult {
        let errors = Diagnostic::count_errors(diagnostics);
        let messages = diagnostics.iter().map(|diagnostic| diagnostic.line(file) + "\n");
        let messages = (!diagnostics.is_empty()).then(|| c_string(&messages.collect::<String>()));
        CompilationResult { status: enums::SUCCESS, product, messages, errors, warnings: diagnostics.len() - errors }
    }

    pub(crate) fn failure(error: &Error, file: &str) -> CompilationResult {
        let result = CompilationResult::success(Product::Words(Vec::new()), error.diagnostics(), file);
        CompilationResult { status: enums::status(error.kind()), ..result }
    }

    fn bytes(&self) -> (*const c_char, usize) {
        match &self.product {
            Product::Words(words) => (words.as_ptr().cast(), size_of_val(words.as_slice())),
            Product::Text(text) => (text.as_ptr(), text.count_bytes()),
        }
    }
}

pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_release(_result: Option<Box<CompilationResult>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_length(result: Option<&CompilationResult>) -> usize {
    result.map_or(0, |result| result.bytes().1)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_bytes(result: Option<&CompilationResult>) -> *const c_char {
    result.map_or(std::ptr::null(), |result| result.bytes().0)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_warnings(result: Option<&CompilationResult>) -> usize {
    result.map_or(0, |result| result.warnings)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_num_errors(result: Option<&CompilationResult>) -> usize {
    result.map_or(0, |result| result.errors)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_compilation_status(result: Option<&CompilationResult>) -> c_int {
    result.map_or(enums::NULL_RESULT_OBJECT, |result| result.status)
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_result_get_error_message(result: Option<&CompilationResult>) -> *const c_char {
    result.and_then(|result| result.messages.as_deref()).unwrap_or(c"").as_ptr()
}
