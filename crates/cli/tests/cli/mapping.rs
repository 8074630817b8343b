//! Automatic and shifted bindings and locations. The numbers are glslang's, except where a test says otherwise.

use super::*;

const RESOURCES: &str = "#version 450
uniform sampler2D a[3];
uniform texture2D b;
uniform sampler c;
layout(r32f) uniform image2D d;
uniform E { vec4 x; } e;
buffer F { vec4 x; } f;
uniform sampler2D g;
layout(binding = 1) uniform sampler2D h;
layout(set = 1, binding = 2) uniform I { vec4 x; } i;
void main() {
    f.x = textureLod(a[1], e.x.xy, 0) + textureLod(sampler2D(b, c), i.x.xy, 0) + imageLoad(d, ivec2(0));
}";

fn module(name: &str, text: &str, arguments: &str) -> Module {
    let folder = Folder::with(&[(name, text)]);
    folder.succeed(&format!("{arguments} {name} -o out"));
    folder.module("out")
}

#[test]
fn bindings_count_from_their_shifts_around_stated_ones() {
    let cases = [
        ("glslang -V --amb", "a=0 b=2 c=3 d=4 e=5 f=6 g=0 h=1 i=2"),
        (
            "glslang -V --amb --ssb 10 --stb 20 --sib 30 --sub 40 --sbb 50 --scsb 60",
            "a=60 b=20 c=10 d=30 e=40 f=50 g=0 h=61 i=42",
        ),
        ("glslang -V --amb --shift-UBO-binding comp 30 1 --sub 7", "a=0 b=2 c=3 d=4 e=7 f=5 g=0 h=1 i=32"),
        ("glslang -V --amb --shift-ssbo-bindings vert 9", "a=0 b=2 c=3 d=4 e=5 f=6 g=0 h=1 i=2"),
        ("glslang -V --amb --bindings-per-resource-type", "a=0 b=0 c=0 d=0 e=0 f=0 g=0 h=1 i=2"),
        ("glslang -V --amb --auto-sampled-textures --stb 9", "a=0 b=2 d=3 e=4 f=5 g=0 h=1 i=2"),
        (
            "glslc -fauto-bind-uniforms -fubo-binding-base compute 8 -ftexture-binding-base 5",
            "a=0 b=5 c=2 d=3 e=8 f=4 g=0 h=1 i=10",
        ),
    ];
    for (arguments, bindings) in cases {
        assert_eq!(module("a.comp", RESOURCES, arguments).numbers(BINDING), bindings, "{arguments}");
    }
    let sets = module("a.comp", RESOURCES, "glslang -V --amb --rsb 3").numbers(SET);
    assert_eq!(sets, "a=3 b=3 c=3 d=3 e=3 f=3 g=3 h=3 i=1");
}

#[test]
fn resources_that_state_a_set_are_numbered_first() {
    let text = RESOURCES.replace("buffer F", "layout(set = 0) buffer F");
    assert_eq!(module("a.comp", &text, "glslang -V --amb").numbers(BINDING), "a=2 b=3 c=4 d=5 e=6 f=0 g=0 h=1 i=2");
}

#[test]
fn a_shift_cannot_wrap() {
    Folder::with(&[("a.comp", RESOURCES)])
        .refuse("glslc -fauto-bind-uniforms -fubo-binding-base 4294967295 a.comp", "limit");
}

#[test]
fn opengl_counts_elements() {
    let text = "#version 450\nuniform sampler2D a[3];\nuniform mat4 b[2];\nuniform sampler2D c;\nuniform vec4 d;\n\
                void main() { gl_Position = texture(a[0], b[1][0].xy) + texture(c, d.xy); }";
    let plain = module("a.vert", text, "glslang -G --amb --aml");
    assert_eq!((&*plain.numbers(BINDING), &*plain.numbers(LOCATION)), ("a=0 c=3", "a=0 b=3 c=5 d=6"));
    assert_eq!(plain.numbers(SET), "a=0 b=0 c=0 d=0");
    let placed = module("a.vert", text, "glslang -G --amb --aml --uniform-base 10 -ub:1");
    assert_eq!(placed.numbers(LOCATION), "a=10 b=1 c=13 d=14");
}

/// glslang gives `c` location 4 as well, which makes the module invalid.
#[test]
fn locations_skip_stated_ones() {
    let text = "#version 450\nin vec4 a;\nin mat3 b;\nin dvec4 c;\nin float d;\nlayout(location = 4) in vec4 e;\nout vec4 f;\n\
                void main() { f = e; }";
    assert_eq!(module("a.vert", text, "glslang -V --aml").numbers(LOCATION), "a=0 b=1 c=5 d=7 e=4 f=0");
}

#[test]
fn large_numbers_can_be_allowed() {
    let text = "#version 450\nlayout(set = 1000, binding = 100000) buffer A { int x; } a;\nvoid main() {}";
    let module = module("a.comp", text, "glslang -V --relax-set-binding-limits");
    assert_eq!((&*module.numbers(SET), &*module.numbers(BINDING)), ("a=1000", "a=100000"));
}
