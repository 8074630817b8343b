//! Compiles every module of a plan, and merges the messages that modules have in common.

use std::collections::HashMap;
use std::num::NonZero;

use halfshade::{Compiler, Diagnostic, Error, ErrorKind, FileCache, Input, Severity};

use crate::plan::Plan;
use crate::{Emit, Failure, Report, parallel};

/// A module in the language that was asked for. The other field is empty.
#[derive(Default)]
pub struct Product {
    pub words: Vec<u32>,
    pub text: String,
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
    let results = parallel::map(threads, plan.module_count(), |compiler, number| {
        let result = one(compiler, plan, cache, number);
        progress();
        result.unwrap_or_else(|error| (Product::default(), error.diagnostics().into()))
    });
    let (products, diagnostics): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let reports = merge(plan, diagnostics);
    let failed = reports.iter().any(|report| report.diagnostic.severity == Severity::Error);
    if failed { Err(Failure { reports }) } else { Ok((products, reports)) }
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
