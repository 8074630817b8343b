//! Calls the C interface from Rust, so that it is tested where there is no C compiler.

#![allow(unsafe_code, reason = "the functions under test take raw pointers")]

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::{null, null_mut};

use halfshade::{Compiler, Input, Options, Target};
use halfshade_shaderc::*;

const COMPUTE: c_int = 2;
const INFER: c_int = 6;
const DEFAULT_VERTEX: c_int = 7;
const EMPTY: &str = "#version 450\nvoid main() {}\n";
const SIZED: &str = "#version 450\nlayout(local_size_x = SIZE) in;\nvoid main() {}\n";

#[derive(Debug, PartialEq)]
struct Outcome {
    status: c_int,
    bytes: Vec<u8>,
    message: String,
    errors_and_warnings: (usize, usize),
}

fn outcome(result: Box<CompilationResult>) -> Outcome {
    let handle = Some(&*result);
    // SAFETY: both pointers are valid while the result lives.
    let (bytes, message) = unsafe {
        let bytes =
            std::slice::from_raw_parts(shaderc_result_get_bytes(handle).cast(), shaderc_result_get_length(handle));
        (bytes.to_vec(), CStr::from_ptr(shaderc_result_get_error_message(handle)).to_str().unwrap().into())
    };
    let errors_and_warnings = (shaderc_result_get_num_errors(handle), shaderc_result_get_num_warnings(handle));
    let status = shaderc_result_get_compilation_status(handle);
    shaderc_result_release(Some(result));
    Outcome { status, bytes, message, errors_and_warnings }
}

fn compile(pool: &Pool, text: &str, kind: c_int, options: Option<&CompileOptions>) -> Outcome {
    let (name, entry) = (c"test.comp".as_ptr(), c"main".as_ptr());
    // SAFETY: the text has this length, and the names are C strings.
    outcome(unsafe {
        shaderc_compile_into_spv(Some(pool), text.as_ptr().cast(), text.len(), kind, name, entry, options)
    })
}

fn define(options: &mut CompileOptions, name: &str, value: &str) {
    let (name_start, value_start) = (name.as_ptr().cast(), value.as_ptr().cast());
    // SAFETY: both texts have these lengths.
    unsafe {
        shaderc_compile_options_add_macro_definition(Some(options), name_start, name.len(), value_start, value.len())
    }
}

/// What the Rust API makes of the same shader.
fn expected(name: &str, text: &str, target: Target) -> Vec<u8> {
    let mut compiler = Compiler::new();
    let output = compiler.compile(Input::new(name, text), Options::shaderc().target(target)).unwrap();
    output.words().iter().flat_map(|word| word.to_ne_bytes()).collect()
}

#[test]
fn assembly_is_the_text_of_the_module() {
    let (name, entry) = (c"test.comp".as_ptr(), c"main".as_ptr());
    // SAFETY: the text has this length, and the names are C strings.
    let made = outcome(unsafe {
        shaderc_compile_into_spv_assembly(None, EMPTY.as_ptr().cast(), EMPTY.len(), COMPUTE, name, entry, None)
    });
    let text = String::from_utf8(made.bytes).unwrap();
    assert!(made.status == 0 && text.contains("OpEntryPoint GLCompute %main") && text.ends_with("OpFunctionEnd\n"));
}

#[test]
fn the_last_definition_counts_and_a_clone_is_apart() {
    let (pool, mut options) = (shaderc_compiler_initialize(), shaderc_compile_options_initialize());
    shaderc_compile_options_set_target_env(Some(&mut options), 0, 1 << 22 | 2 << 12);
    define(&mut options, "SIZE", "2");
    let clone = shaderc_compile_options_clone(Some(&options));
    define(&mut options, "SIZE", "3");
    for (options, size) in [(clone, "2"), (options, "3")] {
        let wanted = expected("a.comp", &SIZED.replace("SIZE", size), Target::vulkan(2));
        assert_eq!(compile(&pool, SIZED, COMPUTE, Some(&options)).bytes, wanted);
    }
}

#[test]
fn threads_share_one_compiler() {
    let pool = shaderc_compiler_initialize();
    std::thread::scope(|scope| {
        for thread in 1..=16 {
            let pool = &pool;
            scope.spawn(move || {
                let text = SIZED.replace("SIZE", &thread.to_string());
                let wanted = expected("a.comp", &text, Target::default());
                (0..20).for_each(|_| assert_eq!(compile(pool, &text, COMPUTE, None).bytes, wanted));
            });
        }
    });
}

#[test]
fn the_kind_decides_how_the_stage_is_found() {
    let pool = shaderc_compiler_initialize();
    let marked = "#version 450\n#pragma shader_stage(fragment)\nvoid main() {}\n";
    let cases = [
        (marked, INFER, "a.frag"),
        (marked, DEFAULT_VERTEX, "a.frag"),
        (marked, COMPUTE, "a.comp"),
        (EMPTY, DEFAULT_VERTEX, "a.vert"),
    ];
    for (text, kind, name) in cases {
        assert_eq!(compile(&pool, text, kind, None).bytes, expected(name, EMPTY, Target::default()), "{kind}");
    }
    for kind in [INFER, -1, 30] {
        assert_eq!(compile(&pool, EMPTY, kind, None).status, 1, "{kind}");
    }
}

#[test]
fn messages_are_counted() {
    let (pool, mut options) = (shaderc_compiler_initialize(), shaderc_compile_options_initialize());
    let text = "#version 450\n#extension GL_TEST_absent : enable\nvoid main() {}\n";
    let warned = compile(&pool, text, COMPUTE, Some(&options));
    assert_eq!((warned.status, warned.errors_and_warnings), (0, (0, 1)));
    assert!(warned.message.starts_with("test.comp:2: warning: "));
    shaderc_compile_options_set_warnings_as_errors(Some(&mut options));
    let failed = compile(&pool, text, COMPUTE, Some(&options));
    assert_eq!((failed.status, failed.errors_and_warnings, failed.bytes.len()), (2, (1, 0), 0));
    shaderc_compile_options_set_suppress_warnings(Some(&mut options));
    shaderc_compile_options_set_warnings_as_errors(Some(&mut options));
    let silent = compile(&pool, text, COMPUTE, Some(&options));
    assert_eq!((silent.status, &*silent.message), (0, ""));
}

#[test]
fn what_cannot_be_honoured_fails_the_compilation() {
    let pool = shaderc_compiler_initialize();
    type Setter = fn(Option<&mut CompileOptions>);
    let cases: [(Setter, &str); 6] = [
        (|options| shaderc_compile_options_set_source_language(options, 1), "HLSL"),
        (|options| shaderc_compile_options_set_vulkan_rules_relaxed(options, true), "relaxed"),
        (|options| shaderc_compile_options_set_target_env(options, 3, 0), "environment"),
        (|options| shaderc_compile_options_set_target_spirv(options, 0x0001_0900), "SPIR-V version"),
        (|options| shaderc_compile_options_set_limit(options, -1, 0), "limit"),
        (|options| shaderc_compile_options_set_forced_version_profile(options, 455, 0), "version"),
    ];
    for (set, words) in cases {
        set(None);
        let mut options = shaderc_compile_options_initialize();
        set(Some(&mut options));
        let outcome = compile(&pool, EMPTY, COMPUTE, Some(&options));
        assert!(outcome.status == 8 && outcome.message.contains(words), "{outcome:?}");
    }
    assert!(outcome(shaderc_assemble_into_spv(Some(&pool), null(), 0, None)).message.contains("not supported"));
}

#[test]
fn includes_are_released_after_the_ones_they_include() {
    unsafe extern "C" fn resolve(
        log: *mut c_void,
        path: *const c_char,
        kind: c_int,
        from: *const c_char,
        depth: usize,
    ) -> *mut IncludeResult {
        // SAFETY: the user data is the log, and the others are C strings.
        let (log, path, from) =
            unsafe { (&mut *log.cast::<Vec<String>>(), CStr::from_ptr(path), CStr::from_ptr(from)) };
        log.push(format!("{path:?} {kind} {from:?} {depth}"));
        let (name, content) = match path.to_bytes() {
            b"outer" => ("outer.h", "#include <inner>\n"),
            b"inner" => ("inner.h", "\n"),
            _ => ("", "it is lost"),
        };
        Box::into_raw(Box::new(IncludeResult {
            source_name: name.as_ptr().cast(),
            source_name_length: name.len(),
            content: content.as_ptr().cast(),
            content_length: content.len(),
            user_data: null_mut(),
        }))
    }

    unsafe extern "C" fn release(log: *mut c_void, result: *mut IncludeResult) {
        // SAFETY: the user data is the log, and the result is one of `resolve`.
        unsafe { (*log.cast::<Vec<String>>()).push(format!("release {}", Box::from_raw(result).content_length)) }
    }

    let (pool, mut options) = (shaderc_compiler_initialize(), shaderc_compile_options_initialize());
    let text = "#version 450\n#include \"outer\"\n#include \"third\"\nvoid main() {}\n";
    assert_eq!(compile(&pool, text, COMPUTE, Some(&options)).status, 2);
    let mut log: Vec<String> = Vec::new();
    // SAFETY: the log outlives the compilation.
    unsafe {
        shaderc_compile_options_set_include_callbacks(
            Some(&mut options),
            Some(resolve),
            Some(release),
            (&raw mut log).cast(),
        )
    };
    let message = compile(&pool, text, COMPUTE, Some(&options)).message;
    assert!(message.starts_with("test.comp:3: error: ") && message.contains("it is lost"), "{message}");
    let (outer, inner, third) =
        (r#""outer" 0 "test.comp" 1"#, r#""inner" 1 "outer.h" 2"#, r#""third" 0 "test.comp" 1"#);
    assert_eq!(log, [outer, inner, "release 1", "release 17", third, "release 10"]);
}

#[test]
fn versions_are_parsed() {
    let parse = |text: &CStr| {
        let (mut version, mut profile) = (0, 0);
        // SAFETY: it is a C string, and two variables.
        unsafe { shaderc_parse_version_profile(text.as_ptr(), &mut version, &mut profile) }
            .then_some((version, profile))
    };
    let parsed = [c"450", c"460core", c"310es", c"450x", c"455", c""].map(parse);
    assert_eq!(parsed, [Some((450, 0)), Some((460, 1)), Some((310, 3)), None, None, None]);
}
