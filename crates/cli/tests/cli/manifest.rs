//! What a manifest means, and how a faulty one is refused.

use crate::{EMPTY, FRAGMENT, Folder, SIZED};

fn outputs(manifest: &str, files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with(files);
    folder.write("m.toml", manifest);
    folder.succeed("build m.toml --out out");
    folder
}

/// Version 1 is a stored format: this manifest must go on meaning what it means here. Add to it, and change nothing.
const VERSION_1: &str = r#"
version = 1
sources = ["src/**/*.comp", "!src/skip.comp"]
include_dirs = ["lib"]
preamble = '#include <size.glsl>'
defines = { BASE = 1, "TIMES(a, b)" = "(a * b)", EXTRA = true }
exclude = [{ variant = "wide", TILE = [4] }]

[variants.narrow]

[variants.wide]
extends = "narrow"
defines = { BASE = 0x10, EXTRA = false }
target_env = "vulkan1.1"

[axes]
TILE = [2, 4]
mode = { plain = {}, bare = { strip_names = true } }

[[groups]]
sources = "other/paint.glsl"
name = "{stem}_{extension}"
stage = "frag"
entry = "paint"
target_env = "vulkan1.2"
warnings = "deny"
optimize = true
debug = false
shader_model = "6.2"
precision = ["fp32", "fp16p"]
variants = ["narrow"]
axes = []
"#;

#[test]
fn version_1_keeps_its_meaning() {
    let size = "#ifdef EXTRA\n#define SIZE TIMES(BASE, TILE) + 100\n#else\n#define SIZE TIMES(BASE, TILE)\n#endif\n";
    let files = [
        ("src/deep/a.comp", SIZED),
        ("src/skip.comp", "?"),
        ("src/.hidden.comp", "?"),
        ("lib/size.glsl", size),
        ("other/paint.glsl", "#version 450\nlayout(location = 0) out afp x;\nvoid paint() { x = BASE; }"),
    ];
    let folder = outputs(VERSION_1, &files);
    let names = "a.narrow_2_bare a.narrow_2_plain a.narrow_4_bare a.narrow_4_plain a.wide_2_bare a.wide_2_plain \
        paint_glsl.fp16p_narrow paint_glsl.fp32_narrow";
    assert_eq!(folder.listing_of("out").join(" ").replace(".spv", ""), names);
    for (name, width, minor, named) in
        [("narrow_2_bare", 102, 0, false), ("narrow_4_plain", 104, 0, true), ("wide_2_plain", 32, 3, true)]
    {
        let module = folder.module(&format!("out/a.{name}.spv"));
        assert_eq!((module.workgroup_width(), module.minor_version(), module.has_names()), (width, minor, named));
    }
    let paint = folder.module("out/paint_glsl.fp32_narrow.spv");
    assert_eq!((paint.entry_point(), paint.minor_version()), ((FRAGMENT, "paint".into()), 5));
}

#[test]
fn without_variants_a_shader_has_one_module() {
    let folder = outputs("sources = ['*.comp', '*.glsl']", &[("a.comp", EMPTY), ("b.vert.glsl", EMPTY)]);
    assert_eq!(folder.listing_of("out"), ["a.spv", "b.spv"]);
}

#[test]
fn wgsl_has_variants_by_entry_point_and_override() {
    let text = "override size = 1u; @compute @workgroup_size(size) fn work() {} @fragment fn paint() {}";
    let manifest = "sources = 'a.wgsl'\noverrides.size = 4\nentry = 'work'\n\
        variants = { small = {}, large.overrides.size = 64, paint.entry = 'paint' }";
    let folder = outputs(manifest, &[("a.wgsl", text)]);
    assert_eq!(["small", "large"].map(|name| folder.module(&format!("out/a.{name}.spv")).workgroup_width()), [4, 64]);
    assert_eq!(folder.module("out/a.paint.spv").entry_point(), (FRAGMENT, "paint".into()));
}

#[test]
fn an_override_keeps_all_its_bits() {
    let text =
        "#version 450\n#extension GL_ARB_gpu_shader_int64 : require\nlayout(constant_id = 0) const int64_t n = 0;
        layout(binding = 0) buffer B { int64_t b; };\nvoid main() { b = n; }";
    let folder = outputs("sources = 'a.comp'\noverrides.n = 9007199254740993", &[("a.comp", text)]);
    assert!(folder.succeed("dis out/a.spv").out.contains("OpConstant %long 9007199254740993"));
}

#[test]
fn a_manifest_may_be_saved_in_any_way() {
    let text = "sources = ['a.comp']\npreamble = '''\n#define SIZE \\\n 7'''";
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), utf16] {
        let folder = Folder::with(&[("odd [1]*/a.comp", SIZED)]);
        folder.write("odd [1]*/m.toml", bytes);
        folder.succeed("build 'odd [1]*/m.toml' --out out");
        assert_eq!(folder.module("out/a.spv").workgroup_width(), 7);
    }
}

#[test]
fn faults_are_errors_at_their_line() {
    let many: String = (0..15).map(|axis| format!("A{axis} = [0, 1]\n")).collect();
    let cases = [
        ("colour = 1", 2, "unknown key `colour`"),
        ("[variants.a]\n\ndefine = {}", 4, "unknown key `define`"),
        ("[[groups]]\nsources = ['a.vert']\nextends = 'x'", 4, "unknown key `extends`"),
        ("[variants.a]\nextends = 'b'", 3, "unknown variant to extend `b`"),
        ("[variants.a]\nextends = 'b'\n[variants.b]\nextends = 'a'", 5, "circular: a extends b extends a"),
        ("[[groups]]\nsources = [\n'a.vert',\n'*.frag']", 5, "`*.frag` matches no file"),
        ("[[groups]]\nsources = ['a.vert']", 3, "two outputs have the name `a.spv`, of `a.comp` and of `a.vert`"),
        ("[variants.a]\n[variants.A]", 3, "two outputs have the name `a.A.spv`"),
        ("precision = [\n'fp32',\n'fp32']", 4, "two outputs have the name `a.fp32.spv`"),
        ("future = 1\nversion = 2", 3, "unknown manifest version 2"),
        ("precision = 'fp8'", 2, "`fp8` is not a precision variant"),
        ("target_env = 'metal'", 2, "`metal` is not a target environment"),
        ("optimize = 'yes'", 2, "expected `true` or `false`"),
        ("defines = { 'A B' = 1 }", 2, "not the name of a macro"),
        ("[variants.'../up']", 2, "cannot be a part of a variant's name"),
        ("name = '../{stem}'", 2, "cannot name outputs"),
        ("axes.T = []", 2, "has no values"),
        ("axes.T = [1]\nexclude = [{ T = 2 }]", 3, "unknown value of `T`: `2`"),
        ("exclude = [{ T = 2 }]", 2, "unknown axis `T`"),
        ("axes.T = [1]\nexclude = [{ T = 1 }]", 1, "no variant"),
        ("[[groups]]", 2, "no `sources`"),
        ("debug = ", 2, "error"),
        (&format!("[axes]\n{many}"), 1, "limit of 16384"),
    ];
    let folder = Folder::with(&[("a.comp", EMPTY), ("a.vert", EMPTY)]);
    for (rest, line, words) in cases {
        folder.write("m.toml", format!("sources = ['a.comp']\n{rest}"));
        folder.refuse("build m.toml --out out", words);
        folder.refuse("build m.toml --out out", &format!("m.toml:{line}:"));
    }
    folder.refuse("build absent.toml --out out", "cannot read the manifest");
}

#[test]
fn symbols_that_would_clash_are_refused() {
    let folder = Folder::with(&[("a-b.comp", EMPTY), ("a_b.comp", EMPTY), ("m.toml", "sources = ['*.comp']")]);
    folder.refuse("build m.toml --out out --emit c", "`a_b_spv_data`");
    folder.refuse("build m.toml --out out --emit rust", "`a_b`");
    folder.succeed("build m.toml --out out");
}

#[test]
fn an_axis_may_be_true_or_false() {
    let text = "#version 450\n#ifndef X\n#define X 5\n#endif\nlayout(local_size_x = X) in;\nvoid main() {}";
    let manifest = "sources = 'a.comp'\naxes = { X = [true, false], Y = [true, false] }\nexclude = { Y = true }";
    let folder = outputs(manifest, &[("a.comp", text)]);
    assert_eq!(folder.listing_of("out"), ["a.false_false.spv", "a.true_false.spv"]);
    assert_eq!(["true", "false"].map(|x| folder.module(&format!("out/a.{x}_false.spv")).workgroup_width()), [1, 5]);
}

#[test]
fn optimize_takes_size_and_lost_debug_information_is_told() {
    let text = "#version 450\nlayout(binding = 0) buffer B { float x; };\n\
        float f(float a) { return sin(a) * a + cos(a); }\nvoid main() { x = f(f(x)); }";
    let folder = outputs("sources = 'a.comp'\noptimize = 'size'", &[("a.comp", text)]);
    let [size, speed] = ["-Os", "-O"].map(|level| folder.succeed(&format!("compile a.comp {level} -o -")).bytes);
    assert!(folder.read("out/a.spv") == size && size != speed);
    folder.write("m.toml", "sources = 'a.comp'\ndebug = true\nstrip_names = true");
    assert!(folder.succeed("build m.toml --out out").err.contains("warning: `debug` has no effect"));
}
