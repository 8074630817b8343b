//! What the targets for the two languages share. cargo-fuzz builds with debug assertions, so the IR verifier runs.

mod mutate;

use std::cell::RefCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use halfshade::{
    Compiler, DebugInfo, Error, ErrorKind, IncludeRequest, Includer, Input, Optimization, Options, Source, Target,
};

pub use crate::mutate::mutate;

thread_local! {
    /// Stays from one input to the next, as it does in an engine.
    pub static COMPILER: RefCell<Compiler> = RefCell::default();
}

/// Gives libFuzzer's signal handler a stack of its own. Without one, an overflow ends the run and saves no input.
pub fn report_overflows() {
    let stack = vec![0u8; 1 << 20].leak();
    // SAFETY: the stack is never freed, and zeros are a valid `sigaction`. libFuzzer keeps its flags.
    unsafe {
        let stack = libc::stack_t { ss_sp: stack.as_mut_ptr().cast(), ss_flags: 0, ss_size: stack.len() };
        let action = libc::sigaction { sa_flags: libc::SA_ONSTACK, ..std::mem::zeroed() };
        assert_eq!(libc::sigaltstack(&stack, std::ptr::null_mut()), 0);
        assert_eq!(libc::sigaction(libc::SIGSEGV, &action, std::ptr::null_mut()), 0);
    }
}

/// Offers the header of the test shaders, and the input itself.
pub struct Headers<'a>(pub &'a str);

impl Includer for Headers<'_> {
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
        match request.path {
            "put.glsl" => Ok(Source { name: "put.glsl", text: include_str!("../../tests/shaders/put.glsl") }),
            "self" => Ok(Source { name: "self", text: self.0 }),
            _ => Err("there is no such file".into()),
        }
    }
}

/// An error must be the user's, and must be fit to show.
pub fn expect_no_bug<T>(outcome: Result<T, Error>) -> Option<T> {
    let error = match outcome {
        Ok(product) => return Some(product),
        Err(error) => error,
    };
    assert!(error.kind() != ErrorKind::Internal, "{error}");
    assert!(error.diagnostics().iter().take(2).all(|diagnostic| !diagnostic.render(false).is_empty()));
    None
}

/// Saves a module for `spirv-val`, if `cargo xtask fuzz` has named a folder for that.
fn save(data: &[u8], extension: &str, minor: u8, route: &str, words: &[u32]) {
    let Some(folder) = std::env::var_os("HALFSHADE_FUZZ_MODULES") else { return };
    let source = format!("{:016x}.{extension}", BuildHasherDefault::<DefaultHasher>::new().hash_one(data));
    let (folder, bytes) = (Path::new(&folder), Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())));
    std::fs::write(folder.join(format!("{source}-{route}-vulkan1.{minor}.spv")), bytes).unwrap();
    std::fs::write(folder.join(source), data).unwrap();
}

/// Compiles a file with this extension in each way that there is, if it compiles at all.
pub fn compile(data: &[u8], extension: &str) {
    let (text, name) = (halfshade::decode(data), format!("input.{extension}"));
    let (is_wgsl, mut options) = (extension == "wgsl", Options::new());
    let minor = [1, 3, 4, 3][data.len() % 4];
    options.target(Target::vulkan(minor)).auto_map_bindings(!is_wgsl).auto_map_locations(!is_wgsl);
    COMPILER.with_borrow_mut(|compiler| {
        let optimized = options.clone().optimization(Optimization::Performance).clone();
        let debugged = options.clone().debug_info(DebugInfo::NonSemantic).clone();
        for (route, options) in [("plain", &options), ("optimized", &optimized), ("debug", &debugged)] {
            let output = compiler.compile(Input::new(&name, &text).includer(&mut Headers(&text)), options);
            let Some(output) = expect_no_bug(output) else { return };
            // With GL_EXT_spirv_intrinsics, whether a module is valid is up to the shader.
            if !text.contains("spirv_") {
                save(data, extension, minor, route, output.words());
            }
        }
        expect_no_bug(compiler.reflect(Input::new(&name, &text).includer(&mut Headers(&text)), &options));
        let options = if data.len() % 8 < 4 { &options } else { &optimized };
        expect_no_bug(compiler.compile_hlsl(Input::new(&name, &text).includer(&mut Headers(&text)), options));
    });
}
