//! Compiles every module of a plan, and merges the messages that modules have in common.

use std::collections::HashMap;
use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use halfshade::reflect::Requirements;
use halfshade::{Compiler, Diagnostic, Error, ErrorKind, FileCache, Input, TokenCache};

use crate::plan::Plan;
use crate::{Emit, Failure, Report, parallel};

/// Errors and warnings of all modules together, before they are merged.
const MAX_MESSAGES: usize = 100_000;

/// A module in the language that was asked for. The other fields are empty.
#[derive(Default)]
pub struct Product {
    pub words: Vec<u32>,
    pub text: String,
    /// Of a module that is embedded.
    pub requirements: Option<Box<Requirements>>,
}

fn one(
    compiler: &mut Compiler,
    plan: &Plan,
    cache: &FileCache,
    number: usize,
) -> Result<(Product, Vec<Diagnostic>), Error> {
    let (shader, variant) = plan.module(number);
    let unreadable = |error| Error::new(ErrorKind::Source, format!("cannot read the source: {error}"));
    let text = cache.read(shader.source.as_ref()).map_err(unreadable)?;
    let (recipe, mut includer) = (&variant.recipe, variant.recipe.includer.clone());
    let input = Input::new(&shader.source, &text).stage(recipe.stage).includer(includer.cache(cache.clone()));
    if plan.emit == Emit::Hlsl {
        let made = compiler.compile_hlsl(input, &recipe.options)?;
        return Ok((Product { text: made.text().into(), ..Product::default() }, made.warnings().into()));
    }
    if plan.emit.embeds() {
        let (made, requirements) = compiler.compile_with_requirements(input, &recipe.options)?;
        let product =
            Product { words: made.words().into(), text: String::new(), requirements: Some(requirements.into()) };
        return Ok((product, made.warnings().into()));
    }
    let made = compiler.compile(input, &recipe.options)?;
    Ok((Product { words: made.words().into(), ..Product::default() }, made.warnings().into()))
}

/// The products by number, and the warnings.
pub fn all(
    plan: &Plan,
    cache: &FileCache,
    threads: NonZero<usize>,
    progress: &(dyn Fn() + Sync),
) -> Result<(Vec<Product>, Vec<Report>), Failure> {
    let (messages, has_failed) = (AtomicUsize::new(0), AtomicBool::new(false));
    let tokens = TokenCache::default();
    let results = parallel::map(threads, plan.module_count(), |compiler: &mut Option<Compiler>, number| {
        let compiler = compiler.get_or_insert_with(|| Compiler::with_token_cache(&tokens));
        let is_full = messages.load(Relaxed) > MAX_MESSAGES;
        if is_full && has_failed.load(Relaxed) {
            return Default::default();
        }
        let (product, diagnostics) = match one(compiler, plan, cache, number) {
            Ok((product, _)) if is_full => (product, Vec::new()),
            Ok(made) => made,
            Err(error) => {
                has_failed.store(true, Relaxed);
                (Product::default(), error.diagnostics().into())
            }
        };
        progress();
        messages.fetch_add(diagnostics.len(), Relaxed);
        (product, diagnostics)
    });
    let (products, diagnostics): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let mut reports = merge(plan, diagnostics);
    if messages.into_inner() > MAX_MESSAGES {
        let message = format!("messages past the limit of {MAX_MESSAGES} are left out");
        reports.push(Report::warning(Diagnostic::error(message)));
    }
    if has_failed.into_inner() { Err(Failure { reports }) } else { Ok((products, reports)) }
}

fn merge(plan: &Plan, diagnostics: Vec<Vec<Diagnostic>>) -> Vec<Report> {
    let (mut reports, mut known) = (Vec::new(), HashMap::new());
    for (number, diagnostics) in diagnostics.into_iter().enumerate() {
        for mut diagnostic in diagnostics {
            let key = (diagnostic.line(""), diagnostic.location.as_ref().map(|at| at.column));
            let index = *known.entry(key).or_insert_with(|| {
                let places =
                    diagnostic.location.iter_mut().chain(diagnostic.notes.iter_mut().map(|it| &mut it.location));
                // The preamble and `#line` give names that are not files.
                places.filter(|at| plan.root.join(&at.file).is_file()).for_each(|at| at.file = plan.shown(&at.file));
                reports.push(Report { diagnostic, shaders: Vec::new() });
                reports.len() - 1
            });
            let ((shader, variant), shaders) = (plan.module(number), &mut reports[index].shaders);
            let source = plan.shown(&shader.source);
            match shaders.last_mut().filter(|last| last.0 == source) {
                Some((_, names)) if names.last() == Some(&variant.name) => {}
                Some((_, names)) => names.push(variant.name.clone()),
                None => shaders.push((source, vec![variant.name.clone()])),
            }
        }
    }
    reports
}
