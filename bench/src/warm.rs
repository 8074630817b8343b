//! The child process that times one library on some files. It prints a line for each: microseconds and output bytes.

use std::ffi::{CString, c_char, c_int, c_void};
use std::time::{Duration, Instant};

use halfshade::{Compiler, DebugInfo, Input, Optimization, Options, Stage, Target};

use crate::Result;
use crate::contenders::Mode;

/// The files take turns, so that none finds the caches as it left them. Each one's least time counts.
const MIN_ROUNDS: usize = 3;
const MIN_TIME: Duration = Duration::from_millis(300);

/// Compiles a file by its name and text, and gives the size of the output.
type Compile = Box<dyn FnMut(&str, &str) -> Option<usize>>;

pub fn run(library: &str, mode: Mode, files: &[&str]) -> Result {
    let texts = files.iter().map(halfshade::read_file).collect::<std::io::Result<Vec<String>>>()?;
    let mut compile = match library {
        "halfshade" => rust(mode, files.iter().any(|name| name.ends_with(".wgsl"))),
        "naga" => Box::new(move |_: &str, text: &str| naga(mode, text)),
        path => shaderc(path, mode)?,
    };
    let (start, mut best) = (Instant::now(), vec![(Duration::MAX, None); files.len()]);
    for _ in (0..).take_while(|&round| round < MIN_ROUNDS || start.elapsed() < MIN_TIME) {
        for ((name, text), best) in files.iter().zip(&texts).zip(&mut best) {
            let before = Instant::now();
            let size = compile(name, text);
            *best = (best.0.min(before.elapsed()), size);
        }
    }
    for (time, size) in best {
        println!("{}", size.map_or("refused".to_owned(), |size| format!("{} {size}", time.as_secs_f64() * 1e6)));
    }
    Ok(())
}

fn rust(mode: Mode, is_wgsl: bool) -> Compile {
    let (mut compiler, mut options) = (Compiler::new(), if is_wgsl { Options::new() } else { Options::shaderc() });
    options.target(Target::vulkan(if is_wgsl { 1 } else { 2 }));
    options.optimization(if mode == Mode::Optimized { Optimization::Performance } else { Optimization::None });
    options.debug_info(if mode == Mode::Debug { DebugInfo::Lines } else { DebugInfo::None });
    Box::new(move |name, text| match mode {
        Mode::Hlsl => compiler.compile_hlsl(Input::new(name, text), &options).ok().map(|output| output.text().len()),
        _ => compiler.compile(Input::new(name, text), &options).ok().map(|output| size_of_val(output.words())),
    })
}

/// Parses, validates and writes, with bounds checks on.
fn naga(mode: Mode, text: &str) -> Option<usize> {
    use naga::back::{hlsl, spv};
    use naga::proc::{BoundsCheckPolicies, BoundsCheckPolicy::Restrict};
    use naga::valid::{Capabilities, ValidationFlags, Validator};

    let module = naga::front::wgsl::parse_str(text).ok()?;
    let info = Validator::new(ValidationFlags::all(), Capabilities::all()).validate(&module).ok()?;
    if mode == Mode::Hlsl {
        let options =
            hlsl::Options { shader_model: hlsl::ShaderModel::V6_2, restrict_indexing: true, ..Default::default() };
        let mut out = String::new();
        hlsl::Writer::new(&mut out, &options, &Default::default()).write(&module, &info, None).ok()?;
        return Some(out.len());
    }
    let bounds_check_policies =
        BoundsCheckPolicies { index: Restrict, buffer: Restrict, image_load: Restrict, ..Default::default() };
    let options = spv::Options { lang_version: (1, 3), bounds_check_policies, ..Default::default() };
    spv::write_vec(&module, &info, &options, None).ok().map(|words| size_of_val(&words[..]))
}

type Handle = *mut c_void;

fn shaderc(path: &str, mode: Mode) -> Result<Compile> {
    const VULKAN_1_2: u32 = 1 << 22 | 2 << 12;
    const PERFORMANCE: c_int = 2;
    /// The stages in the order of `shaderc_shader_kind`.
    const KINDS: [Stage; 6] =
        [Stage::Vertex, Stage::Fragment, Stage::Compute, Stage::Geometry, Stage::TessControl, Stage::TessEvaluation];
    // SAFETY: the signatures are those of shaderc.h, and the library and its handles live until the process ends.
    unsafe {
        let library: &libloading::Library = Box::leak(Box::new(libloading::Library::new(path)?));
        macro_rules! function {
            ($name:literal, $($signature:tt)*) => { *library.get::<unsafe extern "C" fn $($signature)*>(concat!("shaderc_", $name).as_bytes())? };
        }
        let (compiler, options) =
            (function!("compiler_initialize", () -> Handle)(), function!("compile_options_initialize", () -> Handle)());
        function!("compile_options_set_target_env", (Handle, c_int, u32))(options, 0, VULKAN_1_2);
        match mode {
            Mode::Optimized => {
                function!("compile_options_set_optimization_level", (Handle, c_int))(options, PERFORMANCE)
            }
            Mode::Debug => function!("compile_options_set_generate_debug_info", (Handle))(options),
            Mode::Plain | Mode::Hlsl => {}
        }
        let compile = function!("compile_into_spv", (Handle, *const u8, usize, c_int, *const c_char, *const c_char, Handle) -> Handle);
        let (length, release) =
            (function!("result_get_length", (Handle) -> usize), function!("result_release", (Handle)));
        Ok(Box::new(move |name, text| {
            let kind = KINDS.iter().position(|&stage| Some(stage) == halfshade::stage_of_file(name))?;
            let name = CString::new(name).ok()?;
            let result =
                compile(compiler, text.as_ptr(), text.len(), kind as c_int, name.as_ptr(), c"main".as_ptr(), options);
            let size = length(result);
            release(result);
            (size > 0).then_some(size)
        }))
    }
}
