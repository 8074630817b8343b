//! The limits that WGSL meets in a back end, and those of the HLSL output, on a stack of 1 MiB.

use halfshade::{Compiler, Input, Optimization, Options};

const MAIN: &str = "@compute @workgroup_size(1) fn main()";
const OUT: &str = "@group(0) @binding(0) var<storage, read_write> o: array<i32>;";

#[derive(Clone, Copy, Debug)]
enum To {
    Spirv,
    Hlsl,
}

/// The first error, if there is one. A text that starts with `#` is a GLSL shader of the stage that follows.
fn outcome(text: String, to: To, optimization: Optimization) -> Option<String> {
    let compile = move || {
        let (name, text) = match text.strip_prefix('#').and_then(|rest| rest.split_once(' ')) {
            Some((stage, rest)) => (format!("a.{stage}"), format!("#version 460\n{rest}")),
            None => ("a.wgsl".into(), text),
        };
        let (mut compiler, mut options, input) = (Compiler::new(), Options::new(), Input::new(&name, &text));
        options.optimization(optimization);
        let error = match to {
            To::Spirv => compiler.compile(input, &options).err(),
            To::Hlsl => compiler.compile_hlsl(input, &options).err(),
        };
        error.map(|error| error.diagnostics()[0].message.clone())
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(compile).unwrap().join().unwrap()
}

/// So many copies of a form, with the number of each, from 0, for `#` and the next for `$`.
fn many(count: usize, form: &str) -> String {
    (0..count).map(|n| form.replace('#', &n.to_string()).replace('$', &(n + 1).to_string())).collect()
}

/// The words of a limit, the greatest count that stays within it, and the shader for a count.
type Limit = (&'static str, usize, fn(usize) -> String);

fn check_limits(to: To, limits: &[Limit]) {
    for &(limit, most, shader) in limits {
        assert_eq!(outcome(shader(most), to, Optimization::default()), None, "{limit}");
        let message = outcome(shader(most + 1), to, Optimization::default()).unwrap_or_default();
        assert!(message.contains(&format!("limit of {limit}")), "{limit}: {message}");
    }
}

fn vertex_outputs(members: String) -> String {
    format!(
        "enable clip_distances; struct S {{ @builtin(position) p: vec4f, {members} }} @vertex fn main() -> S {{ return S(); }}"
    )
}

fn subgroups_of(size: usize) -> String {
    format!("enable subgroup_size_control; @compute @workgroup_size(256) @subgroup_size({size}) fn main() {{}}")
}

#[test]
fn each_limit_of_direct3d_is_where_it_is_stated() {
    check_limits(
        To::Hlsl,
        &[
            ("65536 bytes", 4096, |n| {
                format!("@group(0) @binding(0) var<uniform> u: array<vec4f, {n}>; {MAIN} {{ _ = u[0]; }}")
            }),
            ("32768", 8192, |n| format!("var<workgroup> w: array<f32, {n}>; {MAIN} {{ w[0] = 1; }}")),
            ("1024 invocations", 512, |n| format!("@compute @workgroup_size({n}, 2) fn main() {{}}")),
            ("1024 invocations, with 64 along z", 64, |n| {
                format!("@compute @workgroup_size(1, 1, {n}) fn main() {{}}")
            }),
            ("4 to 128", 7, |n| subgroups_of(1 << n)),
            ("4 to 128", 0, |n| subgroups_of(4 >> n)),
            ("32 locations", 31, |n| vertex_outputs(format!("@location({n}) a: f32"))),
            ("32 rows", 31, |n| vertex_outputs(many(n, "@location(#) m#: vec3f,"))),
            ("32 rows", 30, |n| {
                vertex_outputs(many(n, "@location(#) m#: vec4f,") + "@builtin(clip_distances) c: array<f32, 4>")
            }),
            ("32 locations", 32, |n| vertex_outputs(many(n, "@location(#) m#: vec2f,"))),
            ("32 rows", 31, |n| {
                format!(
                    "@fragment fn main(@builtin(front_facing) f: bool, {}) {{}}",
                    many(n, "@location(#) m#: vec4f,")
                )
            }),
            ("8 render targets", 7, |n| format!("@fragment fn main() -> @location({n}) f32 {{ return 0; }}")),
            ("8", 4, |n| {
                let distances = format!("out float gl_ClipDistance[4], gl_CullDistance[{n}];");
                format!("#vert {distances} void main() {{ gl_ClipDistance[0] = gl_CullDistance[0] = 1; }}")
            }),
            ("64 for one HLSL file", 64, |n| many(n, "@fragment fn e#() {}")),
            ("128", 128, |n| format!("{OUT} {MAIN} {{ {} o[1]++; {} }}", "if o[0] > 0 {".repeat(n), "}".repeat(n))),
            ("64 resources", 64, |n| {
                let uses = many(n, "x += texelFetch(t#, 0);");
                format!(
                    "#comp {} vec4 x; void main() {{ {uses} }}",
                    many(n, "layout(binding = 0) uniform samplerBuffer t#;")
                )
            }),
        ],
    );
}

#[test]
fn the_length_of_hlsl_is_limited() {
    // A statement takes a little over 1 KiB, for the name of the type.
    check_limits(
        To::Hlsl,
        &[("33554432 bytes", 32, |n| {
            let name = "N".repeat(1016);
            format!(
                "struct {name} {{ a: i32 }} alias A = {name}; var<private> g: A; {MAIN} {{ {} }}",
                "g = A();".repeat(1000 * n)
            )
        })],
    );
}

#[test]
fn an_index_in_a_pointer_argument_is_a_parameter_in_spirv() {
    check_limits(
        To::Spirv,
        &[("255 parameters", 127, |n| {
            let parameters = many(n, "p#: ptr<function, i32>,");
            format!("fn f({parameters}) {{}} {MAIN} {{ var a: array<i32, 2>; f({}); }}", "&a[0],".repeat(n))
        })],
    );
}

#[test]
fn entry_points_are_limited() {
    check_limits(To::Spirv, &[("256 entry points", 256, |n| many(n, "@fragment fn e#() {}"))]);
}

#[test]
fn copying_nested_structs_is_limited() {
    let shader = |depth| {
        let structs = format!("struct S0 {{ a: mat2x2f }} {}", many(depth, "struct S$ { a: S#, b: S# }"));
        format!(
            "{structs} @group(0) @binding(0) var<uniform> b: S{depth}; var<private> p: S{depth}; {MAIN} {{ p = b; }}"
        )
    };
    assert_eq!(outcome(shader(12), To::Spirv, Optimization::default()), None);
    let message = outcome(shader(24), To::Spirv, Optimization::default()).unwrap_or_default();
    assert!(message.contains("limit of 4194304 instructions"), "{message}");
}

#[test]
fn long_chains_compile_to_both_targets() {
    let sum = format!("o[1] = x{};", " + x".repeat(10_000));
    let choice = format!("if x == 0 {{}} {}", many(10_000, "else if x == $ { o[1] = #; }"));
    for (code, to) in [(&sum, To::Spirv), (&sum, To::Hlsl), (&choice, To::Spirv), (&choice, To::Hlsl)] {
        for optimization in [Optimization::default(), Optimization::Performance] {
            let text = format!("{OUT} {MAIN} {{ let x = o[0]; {code} }}");
            assert_eq!(outcome(text, to, optimization), None, "{to:?} {code:.40}");
        }
    }
}
