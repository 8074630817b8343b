//! The forms of output: which files and symbols each has, and what they hold.

mod c;
mod rust;

use std::collections::HashMap;

use halfshade::reflect::Requirements;

use crate::compile::Product;
use crate::plan::{File, Plan, Shader};

/// What a build writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// `STEM.VARIANT.spv` for each module.
    #[default]
    Spirv,
    /// `STEM.spv.h` for each shader.
    C,
    /// One Rust file, named after the manifest.
    Rust,
    /// `STEM.VARIANT.hlsl` for each module.
    Hlsl,
}

impl Emit {
    /// Whether the output is source code that holds the modules.
    pub(crate) fn embeds(self) -> bool {
        matches!(self, Emit::C | Emit::Rust)
    }
}

/// For each name, whether another equals it. Case does not count, as in the names of outputs.
fn clashes(names: &[String]) -> Vec<bool> {
    let mut counts = HashMap::<_, usize>::new();
    names.iter().for_each(|name| *counts.entry(name.to_lowercase()).or_default() += 1);
    names.iter().map(|name| counts[&name.to_lowercase()] > 1).collect()
}

/// Where symbols would clash, spells out the characters beyond ASCII, which are otherwise all `_`.
pub fn separate_symbols(emit: Emit, shaders: &mut [Shader]) {
    if !emit.embeds() || shaders.iter().all(|shader| shader.stem.is_ascii()) {
        return;
    }
    let name = |shader: &Shader| if emit == Emit::C { identifier(&shader.symbol) } else { rust::module_name(shader) };
    let clashes = clashes(&shaders.iter().map(name).collect::<Vec<_>>());
    let spell = |it: char| if it.is_ascii() { it.into() } else { format!("u{:04x}", u32::from(it)) };
    for (shader, _) in shaders.iter_mut().zip(clashes).filter(|it| it.1) {
        shader.symbol = shader.stem.chars().map(spell).collect();
    }
}

/// The files of one shader.
pub fn files(emit: Emit, shader: &Shader) -> Vec<File> {
    let extension = match emit {
        Emit::Spirv => "spv",
        Emit::Hlsl => "hlsl",
        Emit::C => return vec![File { name: c::file_name(shader), modules: shader.modules() }],
        Emit::Rust => return Vec::new(),
    };
    let file = |(variant, number): (&crate::manifest::Variant, usize)| {
        let dot = if variant.name.is_empty() { "" } else { "." };
        File { name: format!("{}{dot}{}.{extension}", shader.stem, variant.name), modules: number..number + 1 }
    };
    shader.variants.iter().zip(shader.modules()).map(file).collect()
}

/// The names of one shader's files or symbols, each with the index of its variant if it has one.
pub fn names(emit: Emit, shader: &Shader) -> Vec<(String, Option<usize>)> {
    let with_variants = |own: String, of_variants: Vec<String>| {
        let named = of_variants.into_iter().zip(0usize..).filter(|it| !shader.variants[it.1].name.is_empty());
        [(own, None)].into_iter().chain(named.map(|(name, index)| (name, Some(index)))).collect()
    };
    match emit {
        Emit::C => {
            let arrays = shader.variants.iter().map(|variant| c::array_name(shader, &variant.name));
            with_variants(c::array_name(shader, ""), arrays.collect())
        }
        Emit::Rust => {
            let module = rust::module_name(shader);
            let paths = rust::enumerators(shader).iter().map(|name| format!("{module}::Variant::{name}")).collect();
            with_variants(module, paths)
        }
        _ => files(emit, shader).into_iter().zip(0..).map(|(file, index)| (file.name, Some(index))).collect(),
    }
}

/// A name with `_` for whatever an identifier cannot have, and before a digit at its start.
fn identifier(name: &str) -> String {
    let start = if name.starts_with(|first: char| !first.is_ascii_digit()) { "" } else { "_" };
    start.chars().chain(name.chars().map(|it| if it.is_ascii_alphanumeric() { it } else { '_' })).collect()
}

/// Appends words as hexadecimal numbers with commas between them, and `line_break` after every `per_line`.
pub fn hex_list(text: &mut Vec<u8>, words: &[u32], per_line: usize, line_break: &str) {
    text.reserve(words.len() * 12);
    for line in words.chunks(per_line) {
        for &word in line {
            let mut number = *b"0x00000000,";
            for (digit, byte) in number[2..10].iter_mut().rev().enumerate() {
                *byte = b"0123456789abcdef"[(word >> (4 * digit) & 15) as usize];
            }
            text.extend_from_slice(&number);
        }
        text.extend_from_slice(line_break.as_bytes());
    }
    if !words.is_empty() {
        text.truncate(text.len() - line_break.len() - ",".len());
    }
}

/// What a device must have for a module: one name of each list.
type Needs = Vec<Vec<&'static str>>;

/// Makes the bytes of a plan's files.
pub struct Contents<'a> {
    plan: &'a Plan,
    products: &'a [Product],
    /// In embedded output: for each module, the first with the same words, which alone is stored.
    originals: Vec<usize>,
}

impl<'a> Contents<'a> {
    pub fn new(plan: &'a Plan, products: &'a [Product]) -> Contents<'a> {
        let mut seen = HashMap::new();
        let embedded = if plan.emit.embeds() { products } else { &[] };
        let originals = embedded.iter().zip(0..).map(|(product, number)| {
            // No other header can include one whose name may be read as a trigraph.
            let shader = plan.module(number).0;
            let alone = (plan.emit == Emit::C && shader.stem.contains("??")).then_some(shader.first);
            *seen.entry((&product.words, alone)).or_insert(number)
        });
        Contents { plan, products, originals: originals.collect() }
    }

    pub fn of(&self, file: &File) -> Vec<u8> {
        let first = file.modules.start;
        match self.plan.emit {
            Emit::Spirv => halfshade::dis::bytes_of(&self.products[first].words),
            Emit::Hlsl => self.products[first].text.clone().into(),
            Emit::C => c::header(self, self.plan.module(first).0),
            Emit::Rust => rust::file(self),
        }
    }

    /// The needs of each of a shader's variants. A version of Vulkan counts only if another variant takes an older one.
    fn needs(&self, shader: &Shader) -> Vec<Needs> {
        const VERSIONS: [&str; 4] = ["VK_VERSION_1_0", "VK_VERSION_1_1", "VK_VERSION_1_2", "VK_VERSION_1_3"];
        let all: Vec<_> = shader.modules().filter_map(|number| self.products[number].requirements.as_deref()).collect();
        let oldest = all.iter().map(|it| it.vulkan_minor_version).min();
        let needs = |it: &Requirements| {
            let version =
                VERSIONS.get(it.vulkan_minor_version as usize).filter(|_| Some(it.vulkan_minor_version) > oldest);
            let singles = version.into_iter().chain(&it.features).chain(&it.properties).chain(&it.bare_extensions);
            singles.map(|&name| vec![name]).chain(it.alternatives.clone()).collect()
        };
        all.into_iter().map(needs).collect()
    }
}
