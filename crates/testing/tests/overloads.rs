//! Generates a call of every overload of every built-in function, and has `spirv-val` check the modules.
//!
//! The rows that describe their parameters by a test in code, such as those of cooperative matrices, have no list of
//! overloads. Each of those must be called in a shader under `tests/shaders`, which `spirv-val` checks too.

use std::fmt::Write;
use std::path::Path;

use halfshade::{Compiler, Input, Options, Stage, Target};
use halfshade_glsl::catalog::{self, Family, Mode};
use halfshade_testing::{Result, validate, validate_in};
use libtest_mimic::Trial;

type Overload = Vec<(String, Mode)>;

/// How a call's arguments are written. The signature does not say which of these a function needs.
#[derive(Clone, Copy)]
struct Style {
    /// Where a variable that is passed as it is lives: "" for a local.
    home: &'static str,
    /// The first constant argument, and then the others in turn.
    constants: [i32; 3],
    /// Whether the arguments after an image's coordinates are constants, as offsets must be.
    all_constant: bool,
    /// The format of an image of floats.
    float_format: &'static str,
}

const PLAIN: Style = Style { home: "", constants: [3, 0, 0], all_constant: false, float_format: "r32f" };
const STYLES: [Style; 9] = [
    Style { constants: [3, 3, 0], ..PLAIN },
    PLAIN,
    Style { home: "buffer", ..PLAIN },
    Style { home: "in", ..PLAIN },
    Style { constants: [3, 64, 8], ..PLAIN },
    Style { constants: [0, 0, 0], ..PLAIN },
    Style { constants: [1, 1, 1], ..PLAIN },
    Style { all_constant: true, constants: [1, 0, 0], ..PLAIN },
    Style { float_format: "rg16f", ..PLAIN },
];

/// What a stage must declare.
fn prologue(stage: Stage) -> &'static str {
    match stage {
        Stage::Geometry => "layout(points) in; layout(points, max_vertices = 1) out;",
        Stage::TessControl => "layout(vertices = 1) out;",
        Stage::Mesh => "layout(points, max_vertices = 1, max_primitives = 1) out;",
        _ => "",
    }
}

#[derive(Clone, Default)]
struct Shader {
    extensions: Vec<String>,
    globals: String,
    body: String,
    names: usize,
}

impl Shader {
    fn argument(&mut self, (ty, mode): &(String, Mode), style: Style, constants: &mut usize) -> String {
        let base = ty.split('[').next().unwrap_or(ty);
        let is_opaque = ["sampler", "texture", "image", "subpass", "attachment", "acceleration", "atomic"]
            .iter()
            .any(|word| ty.contains(word));
        if !is_opaque && (matches!(mode, Mode::Constant | Mode::Literal) || (style.all_constant && *mode == Mode::In)) {
            let number = style.constants[(*constants).min(2)];
            *constants += 1;
            let count = ty.trim_end_matches(']').split_once('[').map_or(0, |(_, count)| count.parse().unwrap_or(1));
            return if count == 0 {
                format!("{ty}({number})")
            } else {
                format!("{ty}({})", vec![format!("{base}({number})"); count].join(", "))
            };
        }
        self.names += 1;
        let (name, n) = (format!("a{}", self.names), self.names);
        let format = match ty.split_once("image").map(|(prefix, _)| prefix) {
            None => String::new(),
            Some("" | "f16") => format!("layout({})", style.float_format),
            Some(prefix) => format!(
                "layout(r{}{})",
                if prefix.contains("64") { 64 } else { 32 },
                if prefix.starts_with('u') { "ui" } else { "i" }
            ),
        };
        let is_passed_whole = matches!(mode, Mode::Pointer | Mode::Unevaluated);
        _ = match style.home {
            _ if ty.contains("attachment") => {
                writeln!(self.globals, "layout(location = {n}) tileImageEXT {ty} {name};")
            }
            _ if ty.contains("subpass") => {
                writeln!(self.globals, "layout(input_attachment_index = {n}) uniform {ty} {name};")
            }
            _ if ty == "atomic_uint" => writeln!(self.globals, "layout(binding = 0) uniform {ty} {name};"),
            _ if is_opaque => writeln!(self.globals, "{format} uniform {ty} {name};"),
            "buffer" if is_passed_whole => writeln!(self.globals, "buffer B{n} {{ {ty} {name}; }};"),
            "in" if is_passed_whole => writeln!(self.globals, "flat in {ty} {name};"),
            _ => writeln!(self.body, "{ty} {name};"),
        };
        name
    }

    fn with_call(&self, name: &str, overload: &Overload, style: Style) -> Shader {
        let (mut shader, mut constants) = (self.clone(), 0);
        let arguments: Vec<String> =
            overload.iter().map(|parameter| shader.argument(parameter, style, &mut constants)).collect();
        shader.body += &format!("{name}({});\n", arguments.join(", "));
        shader
    }

    /// The module, or the first error with its hint. The extensions that errors ask for are added.
    fn compile(
        &mut self,
        compiler: &mut Compiler,
        target: Target,
        stage: Stage,
    ) -> std::result::Result<Vec<u32>, String> {
        loop {
            let extensions: String =
                self.extensions.iter().map(|name| format!("#extension {name} : require\n")).collect();
            let text = format!(
                "#version 460\n{extensions}{}\n{}void main() {{\n{}}}\n",
                prologue(stage),
                self.globals,
                self.body
            );
            let mut options = Options::new();
            options.target(target).auto_map_bindings(true).auto_map_locations(true);
            let error = match compiler.compile(Input::new("generated", &text).stage(stage), &options) {
                Ok(output) => return Ok(output.words().into()),
                Err(error) => error.diagnostics()[0].summary(),
            };
            let asked = error.split("#extension ").nth(1).and_then(|rest| rest.split(['`', ' ']).next());
            match asked.filter(|&name| !self.extensions.iter().any(|known| known == name)) {
                Some(name) => self.extensions.push(name.to_owned()),
                None => return Err(error),
            }
        }
    }
}

struct Check<'a> {
    family: &'a Family,
    stage: Stage,
    target: Target,
    compiler: Compiler,
    /// All the calls that compile.
    all: Shader,
    calls: usize,
}

impl Check<'_> {
    /// Adds a call in the first style that compiles. Otherwise, returns the error of each style.
    fn add(&mut self, overload: &Overload) -> std::result::Result<(), Vec<String>> {
        let mut errors = Vec::new();
        for style in STYLES {
            let mut alone = Shader { extensions: self.all.extensions.clone(), ..Shader::default() }.with_call(
                self.family.name,
                overload,
                style,
            );
            let outcome = alone.compile(&mut self.compiler, self.target, self.stage);
            self.all.extensions = alone.extensions;
            match outcome {
                Ok(_) => {
                    (self.all, self.calls) = (self.all.with_call(self.family.name, overload, style), self.calls + 1);
                    return Ok(());
                }
                Err(error) if error.contains("it takes (") || error.contains("cannot take") => return Err(vec![error]),
                Err(error) => errors.push(error),
            }
        }
        Err(errors)
    }

    /// An image decides the other parameters, which the error for leaving them out lists. Some optional ones follow.
    fn add_for_image(&mut self, overload: &Overload) {
        let mut full = overload.clone();
        if let Err(errors) = self.add(overload) {
            let Some((_, list)) =
                errors.iter().find_map(|error| error.split_once("it takes (")).filter(|_| self.family.has_rest)
            else {
                return;
            };
            full.extend(
                list.trim_end_matches(')').split(", ").skip(overload.len()).map(|ty| (ty.to_owned(), Mode::In)),
            );
            if self.family.name.starts_with("sparse") {
                full.last_mut().into_iter().for_each(|texel| texel.1 = Mode::Out);
            }
            _ = self.add(&full);
        }
        if let Some(first) =
            full.len().checked_sub(3).filter(|_| ["imageAtomicLoad", "imageAtomicStore"].contains(&self.family.name))
        {
            full[first..].iter_mut().for_each(|control| control.1 = Mode::Constant);
            _ = self.add(&full);
        }
        for optional in [&["float"][..], &["int"], &["int", "float"], &["int"; 3], &["int"; 5]]
            .iter()
            .filter(|_| self.family.has_rest)
        {
            let mode = |ty: &str| if ty == "int" { Mode::Constant } else { Mode::In };
            _ = self.add(&full.iter().cloned().chain(optional.iter().map(|&ty| (ty.to_owned(), mode(ty)))).collect());
        }
    }
}

/// The kinds of image that Vulkan itself lacks.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Portable,
    /// OpenGL has these.
    Rectangle,
    /// AMD's drivers have these, so only SPIR-V's own rules apply.
    Half,
}

impl Kind {
    fn of(family: &Family, overload: &Overload) -> Kind {
        match overload.first().filter(|_| family.follows_image) {
            Some((image, _)) if image.contains("Rect") => Kind::Rectangle,
            Some((image, _)) if image.starts_with("f16") => Kind::Half,
            _ => Kind::Portable,
        }
    }
}

/// Returns how many calls were validated.
fn check(family: &Family, kind: Kind) -> Result<usize> {
    let preferred = [Stage::Fragment, Stage::Compute, Stage::ClosestHit];
    let stage = preferred.into_iter().find(|stage| family.stages.contains(stage)).unwrap_or(family.stages[0]);
    let target = if kind == Kind::Rectangle { Target::OPENGL } else { family.target };
    let all = Shader {
        extensions: family.extension.map(|extension| extension.name().to_owned()).into_iter().collect(),
        ..Shader::default()
    };
    let mut check = Check { family, stage, target, compiler: Compiler::new(), all, calls: 0 };
    let mut refused = Vec::new();
    for overload in family.overloads.iter().filter(|overload| Kind::of(family, overload) == kind) {
        if family.follows_image {
            check.add_for_image(overload);
        } else if let Err(errors) = check.add(overload) {
            refused.push(format!("{overload:?}: {}", errors[0]));
        }
    }
    // A function that needs more than its arguments, such as a ray payload, compiles in no overload here.
    if check.calls == 0 {
        return Ok(0);
    }
    if let Some(first) = refused.first() {
        return Err(format!("{} overloads are refused, such as {first}", refused.len()).into());
    }
    let module = check.all.compile(&mut check.compiler, target, stage)?;
    if kind == Kind::Portable { validate(&module, target) } else { validate_in(&module, "spv1.6") }
        .map(|()| check.calls)
}

/// The text of the test shaders that have no errors.
fn valid_shaders() -> Result<String> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/shaders");
    let mut all = String::new();
    for path in glob::glob(&format!("{}/**/*.*", glob::Pattern::escape(&folder.to_string_lossy())))? {
        all.extend(Some(halfshade::read_file(&path?)?).filter(|text| !text.contains("// error:")));
    }
    Ok(all)
}

/// A shader whose variants test two extensions has a macro `NAMED` add the suffix.
fn is_called(shaders: &str, name: &str) -> bool {
    let stem = name.trim_end_matches("NV").trim_end_matches("EXT");
    shaders.contains(&format!("{name}(")) || shaders.contains(&format!("NAMED({stem})("))
}

fn main() -> Result {
    let written: &str = valid_shaders()?.leak();
    let trial = |(index, family): (usize, Family)| {
        Trial::test(format!("{}::{index}", family.name), move || {
            match [Kind::Portable, Kind::Rectangle, Kind::Half]
                .iter()
                .map(|&kind| check(&family, kind))
                .sum::<Result<usize>>()?
            {
                0 if !is_called(written, family.name) => Err("no call is generated, and no test shader has one".into()),
                _ => Ok(()),
            }
        })
    };
    let trials =
        catalog::functions().into_iter().enumerate().map(trial).map(|trial| trial.with_ignored_flag(true)).collect();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials).exit()
}
