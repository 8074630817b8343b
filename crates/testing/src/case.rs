//! Reads a test's settings, data and expectations from the comments of its shader.

use std::path::{Path, PathBuf};

use halfshade::{DebugInfo, Options, Severity, Target};

use crate::Result;
use crate::number::{Kind, Number};
use crate::vulkan::{Image, Job, Resource, Role, Shape, TARGET_SIZE, Texel};

/// A comment of the form `// key[variant] numbers: text`, or `// = text`.
struct Directive<'a> {
    key: &'a str,
    variant: Option<&'a str>,
    numbers: Vec<u32>,
    text: &'a str,
}

impl<'a> Directive<'a> {
    fn on(line: &'a str) -> Option<Directive<'a>> {
        let comment = line.split_once("// ")?.1;
        if let Some(text) = comment.strip_prefix('=') {
            return Some(Directive { key: "=", variant: None, numbers: Vec::new(), text });
        }
        let (head, text) = comment.split_once(':')?;
        let mut words = head.split(' ');
        let first = words.next()?;
        let tagged = first.strip_suffix(']').and_then(|rest| rest.split_once('['));
        let (key, variant) = tagged.map_or((first, None), |(key, variant)| (key, Some(variant)));
        let numbers = words.map(|word| word.parse().ok()).collect::<Option<_>>()?;
        key.bytes().all(|byte| byte.is_ascii_lowercase()).then(|| Directive {
            key,
            variant,
            numbers,
            text: text.trim(),
        })
    }
}

/// An error or a warning that is due on a line, or on line 0 if it has no place in the file.
pub struct Mark {
    pub line: u32,
    pub severity: Severity,
    pub text: String,
}

/// Where expected values are found after a run.
pub enum Place {
    /// What the `put` calls on the line of the expectation recorded.
    Record,
    Resource {
        binding: u32,
        offset: usize,
    },
    Target {
        offset: usize,
    },
}

pub struct Expectation {
    pub line: u32,
    pub place: Place,
    pub values: Vec<Number>,
}

/// One variant of one shader.
#[derive(Default)]
pub struct Case {
    pub path: PathBuf,
    pub text: String,
    pub variant: Option<String>,
    pub target: Target,
    /// In glslang's spelling.
    pub arguments: Vec<String>,
    pub options: Options,
    pub marks: Vec<Mark>,
    /// The names of what the module must have (`true`) or lack.
    pub contents: Vec<(String, bool)>,
    pub vertex_shader: Option<PathBuf>,
    pub job: Job,
    pub expectations: Vec<Expectation>,
    pub tolerance: f64,
    pub glslang_is_wrong: bool,
}

impl Case {
    /// Every variant of a shader.
    pub fn all(path: &Path, text: &str) -> Result<Vec<Case>> {
        let directives = || (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, Directive::on(text)?)));
        let mut variants = Vec::new();
        for (_, directive) in directives().filter(|(_, one)| one.key == "args" && one.variant.is_some()) {
            if !variants.contains(&directive.variant) {
                variants.push(directive.variant);
            }
        }
        if let Some((line, _)) = directives().find(|(_, one)| one.variant.is_some() && !variants.contains(&one.variant))
        {
            return Err(format!("line {line}: no `args` declares this variant").into());
        }
        if variants.is_empty() {
            variants.push(None);
        }
        let read = |variant: Option<&str>| {
            let (path, text) = (path.into(), text.into());
            let mut case = Case { path, text, variant: variant.map(Into::into), ..Case::default() };
            if case.is_wgsl() {
                case.target = Target::vulkan(1);
            }
            for (line, directive) in directives().filter(|(_, one)| one.variant.is_none() || one.variant == variant) {
                case.apply(line, &directive).map_err(|fault| format!("line {line}: {fault}"))?;
            }
            if case.is_wgsl() {
                case.text = crate::wgsl::with_puts(&case.text, &case.expectations)?;
            }
            if case.is_refused() && !(case.expectations.is_empty() && case.contents.is_empty()) {
                return Err("a shader with errors has no module to check".into());
            }
            Ok(case)
        };
        variants.into_iter().map(read).collect()
    }

    pub fn is_wgsl(&self) -> bool {
        self.path.extension() == Some("wgsl".as_ref())
    }

    pub fn is_refused(&self) -> bool {
        self.marks.iter().any(|mark| mark.severity == Severity::Error)
    }

    fn apply(&mut self, line: u32, directive: &Directive) -> Result {
        let Directive { key, text, .. } = *directive;
        let values = || Number::parse_list(text.split_whitespace());
        let mut expect = |place| values().map(|values| self.expectations.push(Expectation { line, place, values }));
        let mut bind = |binding, role| values().map(|data| self.job.resources.push(Resource { binding, role, data }));
        match (key, &directive.numbers[..]) {
            ("=", []) => expect(Place::Record)?,
            ("expect", &[binding]) => expect(Place::Resource { binding, offset: 0 })?,
            ("expect", &[binding, offset]) => expect(Place::Resource { binding, offset: offset as usize })?,
            ("pixel", &[x, y]) => expect(Place::Target { offset: (y * TARGET_SIZE + x) as usize * 16 })?,
            ("storage", &[binding]) => bind(binding, Role::Storage)?,
            ("uniform", &[binding]) => bind(binding, Role::Uniform)?,
            ("attribute", &[location]) => bind(location, Role::Attribute)?,
            ("sampler", &[binding]) => bind(binding, Role::Sampler)?,
            ("texture" | "image", &[binding, width, height, ref rest @ ..]) if rest.len() <= 1 => {
                let size = [width, height, rest.first().copied().unwrap_or(1)];
                self.job.resources.push(image(key == "image", binding, size, text)?);
            }
            ("push", []) => self.job.push_constants = values()?,
            ("constant", &[id]) => self.job.constants.push((id, *values()?.first().ok_or("a value is missing")?)),
            ("groups", []) => {
                let counts = text.split(' ').map(str::parse).collect::<std::result::Result<Vec<u32>, _>>()?;
                self.job.groups = Some(counts.try_into().map_err(|_| "there must be three counts")?);
            }
            ("vertex", []) => self.vertex_shader = Some(self.path.with_file_name(text)),
            ("tolerance", []) => self.tolerance = text.parse()?,
            ("args", []) => self.add_arguments(text)?,
            ("has" | "lacks", []) => self.contents.extend(text.split(' ').map(|name| (name.into(), key == "has"))),
            ("error" | "warning", numbers @ ([] | [_])) => {
                let severity = if key == "error" { Severity::Error } else { Severity::Warning };
                self.marks.push(Mark { line: numbers.first().copied().unwrap_or(line), severity, text: text.into() });
            }
            ("glslang", []) if !text.is_empty() => self.glslang_is_wrong = true,
            _ => return Err(format!("`{key}` is not a directive, or lacks a part of one").into()),
        }
        Ok(())
    }

    fn add_arguments(&mut self, text: &str) -> Result {
        self.arguments.extend(text.split_whitespace().map(String::from));
        let mut words = text.split_whitespace();
        while let Some(word) = words.next() {
            match word {
                "--target-env" => {
                    let minor = words.next().and_then(|name| name.strip_prefix("vulkan1."));
                    self.target = Target::vulkan(minor.ok_or("the target must be `vulkan1.N`")?.parse()?);
                    self.options.target(self.target)
                }
                "--keep-uncalled" => self.options.keep_uncalled(true),
                "-O" => self.options.optimization(halfshade::Optimization::Performance),
                "--override" => {
                    let (name, value) = words
                        .next()
                        .and_then(|setting| setting.split_once('='))
                        .ok_or("`--override` takes NAME=VALUE")?;
                    self.options.override_value(name, value)
                }
                "-g" => self.options.debug_info(DebugInfo::Lines),
                "-gV" => self.options.debug_info(DebugInfo::NonSemantic),
                "-gVS" => self.options.debug_info(DebugInfo::NonSemanticWithSource),
                "--relaxed-errors" => self.options.relaxed_errors(true),
                "--hlsl-offsets" => self.options.hlsl_offsets(true),
                "--discard-is-terminate" => self.options.discard_is_terminate(true),
                "--aml" => self.options.auto_map_locations(true),
                "--amb" => self.options.auto_map_bindings(true),
                _ => self.options.define_argument(word.strip_prefix("-D").ok_or(format!("`{word}` is unknown"))?),
            };
        }
        Ok(())
    }
}

fn image(storage: bool, binding: u32, size: [u32; 3], text: &str) -> Result<Resource> {
    let mut image = Image { size, storage, ..Image::default() };
    let mut words = text.split_whitespace().peekable();
    while let Some(&word) = words.peek() {
        match word {
            "array" => image.shape = Shape::Array,
            "cube" => image.shape = Shape::Cube,
            "volume" => image.shape = Shape::Volume,
            "depth" => image.texel = Texel::Depth,
            "linear" => image.linear = true,
            "separate" => image.separate = true,
            _ => break,
        }
        words.next();
    }
    let data = Number::parse_list(words)?;
    match data.first().map(|number| number.kind) {
        Some(Kind::Signed) => image.texel = Texel::Signed,
        Some(Kind::Unsigned) => image.texel = Texel::Unsigned,
        _ => {}
    }
    Ok(Resource { binding, role: Role::Image(image), data })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_get_their_own_directives() {
        let text = "// Prose: ignored.\n// args[a]: -DA\n// args[b]: -DB\n// has[b]: OpFAdd\nput(x); // = 1 2";
        let cases = Case::all(Path::new("x.comp"), text).unwrap();
        let summary = |case: &Case| (case.arguments.concat(), case.contents.len(), case.expectations[0].line);
        assert_eq!(cases.iter().map(summary).collect::<Vec<_>>(), [("-DA".into(), 0, 5), ("-DB".into(), 1, 5)]);
    }

    #[test]
    fn a_misspelt_expectation_is_refused() {
        for text in ["// expcet 0: 1", "// expect: 1", "// has[b]: OpFAdd", "// glslang:", "// error:\n// = 1"] {
            assert!(Case::all(Path::new("x.comp"), text).is_err(), "{text}");
        }
    }
}
