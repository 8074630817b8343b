//! The options that rewrite a finished module.

use super::*;

const EXT_INST: u32 = 12;
const TYPE_SAMPLER: u32 = 26;
const FUNCTION_PARAMETER: u32 = 55;
const SAMPLED_IMAGE: u32 = 86;
const F_NEGATE: u32 = 127;

/// The module without the option, and with it.
fn modules(name: &str, text: &str, option: &str) -> [Module; 2] {
    let folder = Folder::with(&[(name, text)]);
    ["", option].map(|option| Module::new(&folder.succeed(&format!("glslc {name} -o - {option}")).bytes))
}

#[test]
fn nan_clamp_changes_only_the_float_functions() {
    let text = "#version 450\nlayout(binding = 0) buffer B { float x; int i; };\n\
                void main() { x = min(x, 1.0); x = max(x, 2.0); x = clamp(x, 3.0, 4.0); i = min(i, 5); }";
    let called = modules("a.comp", text, "-fnan-clamp")
        .map(|module| module.all(EXT_INST).map(|call| call[3]).collect::<Vec<_>>());
    assert_eq!(called, [[37, 40, 43, 39], [79, 80, 81, 39]]);
}

#[test]
fn y_is_negated_wherever_the_position_leaves_the_shader() {
    let early = "void main() { gl_Position.y = 1; if (gl_VertexIndex == 0) return; gl_Position.y += 1; }";
    let emitting = "layout(points) in; layout(points, max_vertices = 1) out;\n\
                    void main() { gl_Position = gl_in[0].gl_Position; EmitVertex(); }";
    for (name, text, count) in [("a.vert", early, 2), ("a.geom", emitting, 2), ("a.vert", "void main() {}", 0)] {
        let counts =
            modules(name, &format!("#version 450\n{text}"), "-finvert-y").map(|module| module.all(F_NEGATE).count());
        assert_eq!(counts, [0, count], "{text}");
    }
    let mesh = "#version 450\n#extension GL_EXT_mesh_shader : require\n\
                layout(points, max_vertices = 1, max_primitives = 1) out;\nvoid main() {}";
    Folder::with(&[("a.mesh", mesh)]).refuse("glslc a.mesh --target-env=vulkan1.3 -finvert-y", "in mesh shaders");
}

#[test]
fn samplers_go_from_variables_parameters_and_calls() {
    let text = "#version 450
        #extension GL_EXT_samplerless_texture_functions : require
        layout(binding = 0) uniform texture2D maps[2];
        layout(binding = 1) uniform sampler plain;
        layout(binding = 2) uniform samplerShadow compare;
        layout(location = 0) out vec4 color;
        vec4 look(texture2D map, sampler how) { return texture(sampler2D(map, how), vec2(textureSize(map, 0))); }
        void main() {
            color = look(maps[0], plain) * texture(sampler2DShadow(maps[1], compare), vec3(0));
            color.xy += textureSize(sampler2DShadow(maps[1], compare), 0);
        }";
    let [before, after] = modules("a.frag", text, "-fauto-combined-image-sampler");
    let counts =
        |module: &Module| [TYPE_SAMPLER, SAMPLED_IMAGE, FUNCTION_PARAMETER].map(|opcode| module.all(opcode).count());
    assert_eq!((counts(&before), counts(&after)), ([1, 3, 2], [0, 0, 1]));
    assert_eq!(after.numbers(BINDING), "maps=0");
}
