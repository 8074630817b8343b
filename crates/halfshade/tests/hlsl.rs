//! The text of the HLSL output, its registers and its errors. That it computes the right values is tested on a device.

use halfshade::hlsl::{Register, RegisterClass, ShaderModel, Slot};
use halfshade::{Compiler, Diagnostic, Input, Options};

const BUFFER: &str = "layout(binding = 0) buffer Data { int v[]; };";
const HALF: &str = "#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require";

fn glsl(body: &str) -> String {
    format!("#version 460\n{body}\n")
}

fn compile(name: &str, text: &str, options: &Options) -> Result<String, Box<Diagnostic>> {
    let mut compiler = Compiler::new();
    let output = compiler.compile_hlsl(Input::new(name, text), options);
    output.map(|output| output.text().into()).map_err(|error| error.diagnostics()[0].clone().into())
}

fn hlsl(name: &str, body: &str) -> String {
    compile(name, &glsl(body), &Options::new()).unwrap()
}

/// The statements of a function of `a`, `b` and `c`, on one line.
fn statements(source: &str) -> String {
    let function = format!("int g(inout int x) {{ return x++; }} int f(int a, int b, int c) {{ {source} }}");
    let text = hlsl("a.comp", &format!("{BUFFER} {function} void main() {{ v[0] = f(v[1], v[2], v[3]); }}"));
    let body = text.split_once("int f(int a, int b, int c) {").unwrap().1.split_once("\n}").unwrap().0;
    body.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in\n{text}");
    }
}

#[test]
fn what_hlsl_shares_with_glsl_comes_back_as_it_was() {
    for source in [
        "float x = float(a); float y = float(b); return int(x + y * x - (x - y) / (y * x));",
        "return (a / b) << c;",
        "return a < b && (b < c || c == 0) ? a : ~b;",
        "uint x = uint(a); x += 2u; x++; return int(x);",
        "for (int i = 0; i < a; i++) { b ^= i; } for (int i = 0; i < 9; i += 2, c >>= 1) { continue; } return b;",
        "for (int i = a; i >= 0; i--) { b ^= i; } return b;",
        "while (a > 0) { a /= b; } do { b <<= 1; } while (b < c); return b;",
        "if (a == 0) { return 1; } else if (a == 1) { return 2; } else { return g(b); }",
        "switch (a) { case 0: case 1: { b |= 1; } default: { c |= 2; break; } } return c;",
    ] {
        assert_eq!(statements(source), source);
    }
}

#[test]
fn signed_arithmetic_is_unsigned_where_it_may_overflow() {
    for (source, text) in [
        ("return a + b * c - 1;", "return int(uint(a) + uint(b) * uint(c) - 1u);"),
        ("return -(a + b) / c;", "return int(-(uint(a) + uint(b))) / c;"),
        ("v[0] = v[1] + a; return 0;", "v.Store(0, v.Load(4) + uint(a)); return 0;"),
        ("a *= b; a++; return a;", "a *= uint(b); a += 1u; return a;"),
        ("return (ivec2(a, b) * 3).x;", "return asint(asuint(int2(a, b)) * 3u).x;"),
        ("for (; a <= b; a++) {} return a;", "for (; a <= b; a += 1u) { } return a;"),
        ("for (; a < b; a += 2) {} return a;", "for (; a < b; a += 2u) { } return a;"),
        ("for (; a < b; a++) { a = c; } return a;", "for (; a < b; a += 1u) { a = c; } return a;"),
        ("for (; a < b; a++) { g(a); } return a;", "for (; a < b; a += 1u) { g(a); } return a;"),
    ] {
        assert_eq!(statements(source), text);
    }
}

/// The DXIL that `dxc` from `PATH` makes of a compute shader.
fn listing(name: &str, source: &str) -> String {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let (text, listing) = (path.with_extension("hlsl"), path.with_extension("ll"));
    std::fs::write(&text, compile(name, source, &Options::new()).unwrap()).unwrap();
    let mut dxc = std::process::Command::new("dxc");
    let output = dxc.args(["-T", "cs_6_2", "-E", "main", "-Fc"]).args([&listing, &text]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    std::fs::read_to_string(listing).unwrap()
}

#[test]
#[ignore = "needs dxc"]
fn dxc_assumes_nothing_about_overflow() {
    if std::env::var_os("HALFSHADE_WITHOUT_DXC").is_some() {
        return;
    }
    let source = "enable subgroups;
        @group(0) @binding(0) var<storage, read_write> o: array<i32, 16>;
        var<workgroup> shared_sum: atomic<i32>;
        @compute @workgroup_size(1) fn main() {
            var x = o[0];
            let v = vec2(o[1], o[2]);
            o[3] = i32(x + 1 > x); o[4] = (x * 2) / 2; o[5] = -x; o[6] = abs(x); o[7] = dot(v, v);
            o[8] = (v * v - x).y; o[9] = atomicSub(&shared_sum, x); o[10] = subgroupInclusiveMul(x);
            x++; x *= v.x; o[11] = x;
            for (var i = v.y; i > 0; i++) { o[12]++; }
        }";
    let listing = listing("overflow.wgsl", source);
    assert_has(&listing, &[" = add i32 ", " = sub i32 ", " = mul i32 "]);
    assert!(!listing.contains(" nsw "), "{listing}");
}

#[test]
#[ignore = "needs dxc"]
fn names_that_dxc_declares_are_avoided() {
    if std::env::var_os("HALFSHADE_WITHOUT_DXC").is_some() {
        return;
    }
    let names = "NodeOutput NodeOutputArray EmptyNodeInput EmptyNodeOutputArray DispatchNodeInputRecord
        RWDispatchNodeInputRecord GroupNodeInputRecords RWGroupNodeInputRecords ThreadNodeInputRecord
        RWThreadNodeInputRecord GroupNodeOutputRecords ThreadNodeOutputRecords MEMORY_TYPE_FLAG BARRIER_SEMANTIC_FLAG
        RAY_FLAG WaveMatrixLeft SAMPLER_FEEDBACK_MIN_MIP RaytracingShaderConfig RaytracingPipelineConfig1 UAV_MEMORY
        ALL_MEMORY GROUP_SHARED_MEMORY NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY GROUP_SYNC GROUP_SCOPE DEVICE_SCOPE
        GlobalRootSignature LocalRootSignature StateObjectConfig TriangleHitGroup ProceduralPrimitiveHitGroup
        SubobjectToExportsAssociation RAYTRACING_PIPELINE_FLAG_NONE
        STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS";
    let each = |form: &str| names.split_whitespace().map(|name| form.replace('#', name)).collect::<String>();
    for (declaration, statement) in
        [("var<private> #: i32;", "#++; o += #;"), ("struct # { a: i32 }", "{ var v: #; o += v.a + 1; }")]
    {
        let source = format!(
            "@group(0) @binding(0) var<storage, read_write> o: i32; {} @compute @workgroup_size(1) fn main() {{ {} }}",
            each(declaration),
            each(statement)
        );
        assert_has(&listing("names.wgsl", &source), &["BufferStore"]);
    }
}

#[test]
fn a_temporary_stands_only_where_a_value_would_change_or_repeat() {
    assert_eq!(statements("return a++ / b;"), "int _1 = a; a = int(uint(_1) + 1u); return _1 / b;");
    assert_eq!(statements("return a / g(a);"), "int _1 = a; return _1 / g(a);");
    assert_eq!(statements("v[a + b] = c; return 0;"), "v.Store((uint(a) + uint(b)) * 4u, uint(c)); return 0;");
    assert_has(&statements("v[a / b] += c; return 0;"), &["int _1 = a / b; v.Store(_1 * 4u, "]);
}

#[test]
fn names_are_kept_and_made_legal() {
    let text = hlsl("a.comp", "shared float lerp; void line(float half2) { lerp = half2; } void main() { line(1); }");
    assert_has(&text, &["groupshared float lerp_;", "void line_(float half2_) {\n    lerp_ = half2_;"]);
    let source = "var<workgroup> größe: u32; @compute @workgroup_size(1) fn main() { größe = 1; }";
    assert_has(&compile("a.wgsl", source, &Options::new()).unwrap(), &["gru00f6u00dfe = 1u;"]);
}

#[test]
fn a_uniform_buffer_is_read_at_its_offsets() {
    let source = "enable f16;
        struct Data { a: f32, b: vec3<f16>, c: array<vec4<u32>, 3> }
        @group(2) @binding(1) var<uniform> data: Data;
        @fragment fn main(@location(0) @interpolate(flat) i: u32) -> @location(0) vec4f {
            return vec4(vec3f(data.b), data.a + f32(data.c[i].z));
        }";
    let parts = [
        "// dxc -T ps_6_2 -E main -enable-16bit-types\n",
        "cbuffer data_buffer : register(b1, space2) {\n    uint4 data[4];\n};",
        "asfloat(data[0].x)",
        "asfloat16(uint16_t3(data[0].zzw >> uint3(0, 16, 0)))",
        " + 1].z",
    ];
    assert_has(&compile("a.wgsl", source, &Options::new()).unwrap(), &parts);
}

#[test]
fn constants_can_be_overridden_and_only_sizes_are_fixed() {
    let declarations = "layout(constant_id = 3) const int size = 8; layout(constant_id = 4) const float scale = 0.5;";
    let text = hlsl("a.comp", &format!("{declarations} shared float s[size * 2]; void main() {{ s[0] = scale; }}"));
    let size =
        "#ifdef SPEC_CONSTANT_3\nstatic const int size = SPEC_CONSTANT_3;\n#else\nstatic const int size = 8;\n#endif";
    assert_has(&text, &[size, "SPECIALIZED(4) float scale = 0.5f;", "groupshared float s[size * 2];"]);
}

#[test]
fn every_entry_point_is_written_unless_one_is_chosen() {
    let source = "@vertex fn place() -> @builtin(position) vec4f { return vec4f(); } @fragment fn shade() {}";
    let both = compile("a.wgsl", source, &Options::new()).unwrap();
    assert_has(&both, &["-T vs_6_0 -E place\n", "-T ps_6_0 -E shade\n", "void place(out float4 ", "void shade() {"]);
    let one = compile("a.wgsl", source, Options::new().source_entry_point("shade")).unwrap();
    assert!(one.contains("void shade") && !one.contains("place"), "{one}");
}

#[test]
fn registers_follow_the_bindings_and_the_map() {
    let source = glsl(
        "layout(set = 1, binding = 2) uniform sampler2D maps[2];
        layout(set = 1, binding = 3) uniform texture2D next;
        layout(binding = 0) readonly buffer A { vec4 a; };
        layout(binding = 0) writeonly buffer B { vec4 b; };
        layout(push_constant) uniform P { vec2 at; } p;
        layout(binding = 5) uniform sampler nearest;
        void main() { b = a + texture(maps[1], p.at) + texture(sampler2D(next, nearest), p.at); }",
    );
    let (mut compiler, mut options) = (Compiler::new(), Options::new());
    options.register(
        Slot::Binding { set: 1, binding: 2 },
        Some(RegisterClass::Sampler),
        Register { space: 0, index: 8 },
    );
    options.register(Slot::PushConstants, None, Register { space: 4, index: 1 });
    let output = compiler.compile_hlsl(Input::new("a.comp", &source), &options).unwrap();
    let registers: Vec<_> = output
        .bindings()
        .map(|it| format!("{} {}{} {}", it.name, it.class.letter(), it.register.index, it.register.space))
        .collect();
    assert_eq!(registers, ["maps t2 1", "maps_sampler s8 0", "next t3 1001", "a u0 0", "p b1 4", "nearest s5 0"]);
    assert_has(output.text(), &["VK(binding(3, 1)) Texture2D<float4> next : register(t3, space1001);", "p.at"]);
    assert_has(&output.warnings()[0].summary(), &["`next` is in space 1001"]);
}

#[test]
fn the_lowest_shader_model_is_the_default_and_a_lower_one_is_an_error() {
    let source = glsl(&format!("{HALF}\nshared float s;\nvoid main() {{\n    s = float(float16_t(s) * 2.0hf);\n}}"));
    let mut compiler = Compiler::new();
    assert_eq!(
        compiler.compile_hlsl(Input::new("a.comp", &source), &Options::new()).unwrap().shader_model(),
        ShaderModel::V6_2
    );
    assert_has(&compile("a.comp", &source, Options::new().shader_model(ShaderModel::V6_5)).unwrap(), &["-T cs_6_5"]);
    let error = compile("a.comp", &source, Options::new().shader_model(ShaderModel::V6_1)).unwrap_err();
    assert_eq!(error.message, "a 16-bit float needs shader model 6.2, and the target is 6.1");
    assert_eq!(error.location.unwrap().line, 5);
}

#[test]
fn what_hlsl_lacks_is_an_error_at_its_line() {
    for (name, declarations, statement, words) in [
        ("a.comp", "shared double d;", "d = sqrt(d);", "on a `double`"),
        (
            "a.frag",
            "layout(binding = 0) uniform isampler2D t; int i;",
            "i = texture(t, vec2(0)).x;",
            "texture of integers",
        ),
        ("a.frag", "vec2 at;", "at = gl_PointCoord;", "`PointCoord`"),
        (
            "a.frag",
            "layout(binding = 0, input_attachment_index = 0) uniform subpassInput t; vec4 x;",
            "x = subpassLoad(t);",
            "input attachment",
        ),
        (
            "a.frag",
            "layout(location = 0) in vec4 v[2]; int i; vec4 x;",
            "x = interpolateAtCentroid(v[i]);",
            "index is not constant",
        ),
        ("a.vert", "layout(location = 0) out double d;", "d = 1;", "64-bit"),
    ] {
        let source = glsl(&format!("{declarations}\nvoid main() {{\n{statement}\n}}"));
        let error = compile(name, &source, &Options::new()).unwrap_err();
        assert_has(&error.message, &[words]);
        assert_eq!(error.location.map(|at| at.line), Some(4), "{words}");
    }
}

#[test]
fn a_resource_that_moves_avoids_the_spaces_of_others() {
    let source = "@group(999) @binding(0) var<uniform> u: i32; @group(1999) @binding(0) var<uniform> v: i32;
        var<immediate> k: i32; var<private> o: i32; @compute @workgroup_size(1) fn main() { o = u + v + k; }";
    let text = compile("a.wgsl", source, &Options::new()).unwrap();
    assert_has(
        &text,
        &["u_buffer : register(b0, space999)", "v_buffer : register(b0, space1999)", " k : register(b0, space2999)"],
    );
}

#[test]
fn long_chains_neither_overflow_the_stack_nor_nest_deeply() {
    let depth = |text: &str| {
        text.bytes()
            .scan(0, |open, byte| {
                *open += i32::from(byte == b'(') - i32::from(byte == b')');
                Some(*open)
            })
            .max()
    };
    let sum = statements(&format!("return a{};", " * b + c".repeat(20_000)));
    assert_eq!(sum.matches(" + ").count(), 20_000);
    assert!(depth(&sum) < Some(64));
    let chain = statements(&format!(
        "{} return 0;",
        (0..5000).map(|i| format!("if (a == {i}) b++; else ")).collect::<String>()
    ));
    assert_eq!(chain.matches("if (a == ").count(), 5000);
    assert!(chain.lines().all(|line| !line.starts_with(&" ".repeat(24))));
    let sizes: String = (1..5000).map(|i| format!("const int c{i} = c{} + c{0};", i - 1)).collect();
    let text = hlsl(
        "a.comp",
        &format!("layout(constant_id = 0) const int c0 = 0; {sizes} {BUFFER} void main() {{ v[0] = c4999; }}"),
    );
    assert_has(&text, &["static const int c4999 = c4998 + c4998;"]);
}

#[test]
fn a_compiler_keeps_nothing_from_one_shader_to_the_next() {
    let sources = [
        glsl(&format!("{BUFFER} void main() {{ v[0] %= v[1]; }}")),
        glsl("shared double d; void main() { d = sqrt(d); }"),
    ];
    let mut compiler = Compiler::new();
    let mut run = |source| {
        compiler.compile_hlsl(Input::new("a.comp", source), &Options::new()).map(|made| made.text().to_owned())
    };
    let first = run(&sources[0]).unwrap();
    assert!(run(&sources[1]).is_err());
    assert_eq!(run(&sources[0]).unwrap(), first);
}
