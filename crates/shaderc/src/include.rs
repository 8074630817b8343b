//! The caller's include callbacks, as an [`Includer`].

use std::borrow::Cow;
use std::ffi::{c_char, c_int, c_void};

use halfshade::{IncludeRequest, Includer, Source};

use crate::counted_text;

/// `shaderc_include_result`.
#[repr(C)]
pub struct IncludeResult {
    pub source_name: *const c_char,
    pub source_name_length: usize,
    pub content: *const c_char,
    pub content_length: usize,
    pub user_data: *mut c_void,
}

/// `shaderc_include_resolve_fn`.
pub type Resolve = unsafe extern "C" fn(*mut c_void, *const c_char, c_int, *const c_char, usize) -> *mut IncludeResult;
/// `shaderc_include_result_release_fn`.
pub type Release = unsafe extern "C" fn(*mut c_void, *mut IncludeResult);

#[derive(Clone, Copy)]
pub(crate) struct Callbacks {
    pub resolve: Resolve,
    pub release: Option<Release>,
    pub user_data: *mut c_void,
}

/// The includes of one compilation.
pub(crate) struct CallbackIncluder {
    callbacks: Callbacks,
    /// The two C strings of a request.
    request: String,
    /// The files that are being read, outermost first. Callers may keep a stack of their own, so a result is
    /// released only after those that it includes.
    open: Vec<Open>,
}

/// The texts may borrow from the result, and are dropped before it is released.
struct Open {
    result: *mut IncludeResult,
    name: Cow<'static, str>,
    text: Cow<'static, str>,
}

impl CallbackIncluder {
    pub fn new(callbacks: Callbacks) -> CallbackIncluder {
        CallbackIncluder { callbacks, request: String::new(), open: Vec::new() }
    }

    fn release_down_to(&mut self, count: usize) {
        for open in self.open.drain(count.min(self.open.len())..).rev() {
            let result = open.result;
            drop(open);
            if let Some(release) = self.callbacks.release {
                // SAFETY: the result came from the matching callback, and this is its only release.
                unsafe { release(self.callbacks.user_data, result) };
            }
        }
    }
}

impl Includer for CallbackIncluder {
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
        self.release_down_to(request.depth.saturating_sub(1));
        self.request.clear();
        self.request.extend([request.path, "\0", request.from, "\0"]);
        let (path, from) = (self.request.as_ptr().cast(), self.request[request.path.len() + 1..].as_ptr().cast());
        let Callbacks { resolve, user_data, .. } = self.callbacks;
        // SAFETY: both strings end in a zero. The callback's result and its texts are valid until they are released.
        let open = unsafe {
            let result = resolve(user_data, path, request.system.into(), from, request.depth);
            let found = result.as_ref().ok_or("the include callback returned no result")?;
            let name = counted_text(found.source_name, found.source_name_length);
            Open { result, name, text: counted_text(found.content, found.content_length) }
        };
        self.open.push(open);
        let Open { name, text, .. } = &self.open[self.open.len() - 1];
        if name.is_empty() { Err(text.to_string()) } else { Ok(Source { name, text }) }
    }
}

impl Drop for CallbackIncluder {
    fn drop(&mut self) {
        self.release_down_to(0);
    }
}
