//! `shaderc_compiler_t`, and the functions that compile.

use std::ffi::{c_char, c_int};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use halfshade::dis::{Style, disassemble};
use halfshade::{Compiler, Error, ErrorKind, Input};

use crate::enums::{self, Kind};
use crate::include::CallbackIncluder;
use crate::result::{Product, c_string};
use crate::{CompilationResult, CompileOptions, counted_text, terminated_text};

const NO_ASSEMBLER: &str = "assembling SPIR-V text is not supported";

/// Boxed, since a compiler is large and moves in and out on every call.
type Idle = Box<Compiler>;

/// The compilers that are not at work. Each call takes one, so threads share the handle and nothing else.
#[derive(Default)]
pub struct Pool {
    idle: Mutex<Vec<Idle>>,
}

impl Pool {
    fn idle(&self) -> MutexGuard<'_, Vec<Idle>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends `work` a compiler. One that panics is not used again.
    fn lend<T>(&self, work: impl FnOnce(&mut Compiler) -> Result<T, Error>) -> Result<T, Error> {
        let attempt = || {
            let warm = self.idle().pop();
            let mut compiler = warm.unwrap_or_default();
            let outcome = work(&mut compiler);
            self.idle().push(compiler);
            outcome
        };
        catch_unwind(AssertUnwindSafe(attempt))
            .unwrap_or_else(|_| Err(Error::new(ErrorKind::Internal, "the compiler met a fault of its own")))
    }
}

#[derive(Clone, Copy)]
enum Goal {
    Spirv,
    Assembly,
    Preprocessed,
}

fn compile(
    compiler: &mut Compiler,
    goal: Goal,
    (name, text): (&str, &str),
    kind: c_int,
    settings: &CompileOptions,
) -> Result<CompilationResult, Error> {
    let unsupported = |message: &str| Err(Error::new(ErrorKind::Unsupported, message));
    if let Some(message) = settings.refusal() {
        return unsupported(&message);
    }
    let mut includer = settings.callbacks.map(CallbackIncluder::new);
    let mut input = match enums::kind(kind) {
        Some(Kind::Forced(stage)) => Input::new(name, text).stage(stage),
        Some(Kind::Inferred(stage)) => Input::new(name, text).default_stage(stage),
        Some(Kind::Assembly) => return unsupported(NO_ASSEMBLER),
        None => return Err(Error::new(ErrorKind::Stage, format!("{kind} is not a shader kind"))),
    };
    if let Some(includer) = &mut includer {
        input = input.includer(includer);
    }
    let (product, warnings) = match goal {
        Goal::Spirv => {
            let made = compiler.compile(input, &settings.options)?;
            (Product::Words(made.words().to_vec()), made.warnings())
        }
        Goal::Preprocessed => {
            let made = compiler.preprocess(input, &settings.options)?;
            (Product::Text(c_string(made.text())), made.warnings())
        }
        Goal::Assembly => {
            let made = compiler.compile(input, &settings.options)?;
            match disassemble(made.words(), Style::SpirvDis) {
                Ok(text) => (Product::Text(c_string(&text)), made.warnings()),
                Err(damage) => return unsupported(&format!("cannot disassemble the module: {damage}")),
            }
        }
    };
    Ok(CompilationResult::success(product, warnings, name))
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> Box<Pool> {
    Box::default()
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_release(_compiler: Option<Box<Pool>>) {}

/// As in libshaderc, the entry point's name bears only on HLSL: that of GLSL is `main`.
macro_rules! compile_functions {
    ($($name:ident => $goal:expr;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $name(
            pool: Option<&Pool>,
            text: *const c_char,
            length: usize,
            kind: c_int,
            name: *const c_char,
            _entry_point: *const c_char,
            options: Option<&CompileOptions>,
        ) -> Box<CompilationResult> {
            // SAFETY: the caller's source has this length, and its name is a C string.
            let (name, text) = unsafe { (terminated_text(name), counted_text(text, length)) };
            let outcome = pool.unwrap_or(&Pool::default()).lend(|compiler| match options {
                Some(options) => compile(compiler, $goal, (&name, &text), kind, options),
                None => compile(compiler, $goal, (&name, &text), kind, &CompileOptions::new()),
            });
            Box::new(outcome.unwrap_or_else(|error| CompilationResult::failure(&error, &name)))
        }
    )*};
}

compile_functions! {
    shaderc_compile_into_spv => Goal::Spirv;
    shaderc_compile_into_spv_assembly => Goal::Assembly;
    shaderc_compile_into_preprocessed_text => Goal::Preprocessed;
}

#[unsafe(no_mangle)]
pub extern "C" fn shaderc_assemble_into_spv(
    _pool: Option<&Pool>,
    _text: *const c_char,
    _length: usize,
    _options: Option<&CompileOptions>,
) -> Box<CompilationResult> {
    Box::new(CompilationResult::failure(&Error::new(ErrorKind::Unsupported, NO_ASSEMBLER), "assembly"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_error_and_costs_its_compiler() {
        let pool = Pool::default();
        assert_eq!(pool.lend(|_| Ok(1)), Ok(1));
        assert_eq!(pool.idle().len(), 1);
        assert_eq!(pool.lend::<()>(|_| panic!("planted")).unwrap_err().kind(), ErrorKind::Internal);
        assert_eq!(pool.idle().len(), 0);
        assert_eq!(pool.lend(|_| Ok(2)), Ok(2));
    }
}
