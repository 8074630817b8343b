//! The options that are rewrites of a finished module.

mod invert_y;
mod sampled_textures;

use halfshade_ir::diagnostic::Diagnostic;
use halfshade_ir::spv::{Op, Std450};
use halfshade_ir::{Flags, Module, Type, Value};

use crate::input::stage_of_model;
use crate::{Language, Options, Stage};

pub(crate) fn run(module: &mut Module, options: &Options) -> Result<(), Diagnostic> {
    if options.nan_clamp {
        prefer_numbers(module);
    }
    if options.invert_y {
        if module.entry_points.iter().any(|entry| stage_of_model(entry.model) == Some(Stage::Mesh)) {
            let error = Diagnostic::error(None, "inverting y is not supported in mesh shaders");
            return Err(error.with_hint("negate `gl_Position.y` in the shader, and compile it without the option"));
        }
        (0..module.entry_points.len()).for_each(|index| invert_y::run(module, index));
    }
    if options.glsl.auto_sampled_textures {
        sampled_textures::run(module)?;
    }
    Ok(())
}

/// Replaces each instruction of each function by what `replace` appends to the new body.
fn rewrite(module: &mut Module, mut replace: impl FnMut(&mut Module, Value, Value, &mut Vec<Value>)) {
    for index in 0..module.functions.len() {
        let function = module.functions[index].value;
        let mut body = Vec::new();
        for position in 0..module.body(function).len() {
            let value = module.body(function)[position];
            replace(module, function, value, &mut body);
        }
        module.set_body(function, &body);
    }
}

fn prefer_numbers(module: &mut Module) {
    rewrite(module, |module, _, value, body| {
        module[value].op = match module[value].op.std450() {
            Some(Std450::FMin) => Std450::NMin.op(),
            Some(Std450::FMax) => Std450::NMax.op(),
            Some(Std450::FClamp) => Std450::NClamp.op(),
            _ => module[value].op,
        };
        body.push(value);
    });
}

/// Bakes specialization constants and runs the optimizer, as far as the options ask. `for_text` says that the module
/// becomes source text.
pub(crate) fn optimize(
    optimizer: &mut halfshade_opt::Optimizer,
    module: &mut Module,
    language: Language,
    options: &Options,
    for_text: bool,
) -> Result<(), Diagnostic> {
    // WGSL's front end sets its overrides itself, since constant expressions on them can be errors.
    if language == Language::Glsl && !options.overrides.is_empty() {
        halfshade_opt::specialize(module, &options.overrides)?;
    } else if options.optimization == crate::Optimization::None {
        return Ok(());
    }
    if options.glsl.no_link {
        let error = Diagnostic::error(None, "a module that is not linked cannot be optimized or specialized");
        return Err(error.with_hint("the optimizer must see every function: run `spirv-opt` after `spirv-link`"));
    }
    if module.debug.is_some() {
        // A marker must not keep a local in memory, or a value alive.
        let mut site = None;
        rewrite(module, |module, _, value, body| {
            body.extend((module[value].op != Op::Declare).then_some(value));
            match module[value].op {
                Op::Locate => site = Some(module.operands(value)[0]),
                // An inlined body would leave its last line in force.
                Op::FunctionCall => {
                    body.extend(site.map(|site| module.add(Op::Locate, Type::VOID, Flags::empty(), &[site])))
                }
                _ => {}
            }
        });
    }
    let for_size = options.optimization != crate::Optimization::Performance;
    optimizer.run(
        module,
        &halfshade_opt::Options { for_size, keep_variables: for_text, keep_uncalled: options.keep_uncalled },
    );
    Ok(())
}
