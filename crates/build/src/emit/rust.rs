//! A Rust file with a module for each shader, in which the variants are an enum.

use std::collections::BTreeSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

use super::{Contents, Needs, clashes, hex_list, identifier};
use crate::plan::Shader;

/// The lower-case words that some edition of Rust keeps for itself.
const KEYWORDS: &str = "_ abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super \
    trait true try type typeof unsafe unsized use virtual where while yield";

pub fn module_name(shader: &Shader) -> String {
    let name = identifier(&identifier(&shader.symbol).to_snake_case());
    if KEYWORDS.split(' ').any(|keyword| keyword == name) { name + "_" } else { name }
}

fn camel(name: &str) -> String {
    // Two numbers must stay apart: `1_16` is not `11_6`.
    let join = |mut all: String, part: String| {
        if all.ends_with(|it: char| it.is_ascii_digit()) && part.starts_with(|it: char| it.is_ascii_digit()) {
            all.push('_');
        }
        all + &part
    };
    match name.split(['_', '-']).map(|part| part.to_upper_camel_case()).fold(String::new(), join).as_str() {
        "" => "Default".into(),
        // The one is a keyword, and the other the list of variants.
        name @ ("Self" | "ALL") => format!("{name}_"),
        name => identifier(name),
    }
}

/// The names of a shader's variants. Where they would clash, as those of -1 and 1 do, a `-` is spelled out.
pub fn enumerators(shader: &Shader) -> Vec<String> {
    let mut names: Vec<_> = shader.variants.iter().map(|variant| camel(&variant.name)).collect();
    for (index, _) in clashes(&names).into_iter().enumerate().filter(|it| it.1) {
        names[index] = camel(&shader.variants[index].name.replace('-', "_minus_"));
    }
    names
}

fn fill(template: &str, values: &[(&str, String)]) -> String {
    values.iter().fold(template.into(), |text, (key, value)| text.replace(key, value))
}

fn enumerator(indent: &str, name: &str, symbol: &str) -> String {
    format!("{indent}/// `{name}`\n{indent}{symbol},\n")
}

fn shader_module(contents: &Contents, shader: &Shader, needs: &[Needs]) -> String {
    let list = |parts: Vec<String>| format!("&[{}]", parts.join(", "));
    let module = |index: usize| {
        let any =
            |names: &Vec<&str>| list(names.iter().map(|name| format!("super::Feature::{}", camel(name))).collect());
        let (variant, needs) = (&shader.variants[index], list(needs[index].iter().map(any).collect()));
        let (name, family, original) = (&variant.name, variant.family, contents.originals[shader.first + index]);
        format!(
            "        super::Module {{ name: {name:?}, words: &super::WORDS_{original}, needs: {needs}, family: {family} }},\n"
        )
    };
    let symbols = enumerators(shader);
    let values = [
        ("$modules", (0..needs.len()).map(module).collect()),
        ("$module", module_name(shader)),
        (
            "$variants",
            shader.variants.iter().zip(&symbols).map(|it| enumerator("        ", &it.0.name, it.1)).collect(),
        ),
        ("$count", needs.len().to_string()),
        ("$all", symbols.iter().map(|symbol| format!("Variant::{symbol}")).collect::<Vec<_>>().join(", ")),
    ];
    fill(include_str!("shader.rs.in"), &values)
}

pub fn file(contents: &Contents) -> Vec<u8> {
    let shaders = &contents.plan.shaders;
    let needs: Vec<_> = shaders.iter().map(|shader| contents.needs(shader)).collect();
    let features: BTreeSet<&str> = needs.iter().flatten().flatten().flatten().copied().collect();
    let values = [
        ("$features", features.iter().map(|name| enumerator("    ", name, &camel(name))).collect()),
        (
            "$names",
            features.iter().map(|name| format!("            Feature::{} => {name:?},\n", camel(name))).collect(),
        ),
    ];
    let mut text = fill(include_str!("common.rs.in"), &values).into_bytes();
    for (shader, needs) in shaders.iter().zip(&needs) {
        text.extend(shader_module(contents, shader, needs).bytes());
    }
    for (number, product) in contents.products.iter().enumerate().filter(|it| contents.originals[it.0] == it.0) {
        text.extend(format!("\nstatic WORDS_{number}: [u32; {}] = [\n    ", product.words.len()).bytes());
        hex_list(&mut text, &product.words, 8, "\n    ");
        text.extend(b",\n];\n");
    }
    text
}
