//! A warm compiler works in the buffers that it has: a shader of 200 functions allocates a few dozen times.

use halfshade::{Compiler, Input, Optimization, Options};

fn warm_allocations(name: &str, text: &str, optimization: Optimization) -> u64 {
    let (mut compiler, mut options) = (Compiler::new(), Options::new());
    options.target(halfshade::Target::vulkan(2)).optimization(optimization);
    let mut compile = || assert!(compiler.compile(Input::new(name, text), &options).unwrap().words().len() > 200);
    compile();
    compile();
    allocation_counter::measure(compile).count_total
}

fn glsl(functions: usize) -> String {
    let mut text =
        "#version 450\n#define AT(i) data[i]\nlayout(binding = 0) buffer Data { vec4 data[]; };\n".to_owned();
    text += "vec4 f0(vec4 x) { return x; }\n";
    for n in 1..=functions {
        text += &format!(
            "vec4 f{n}(vec4 x) {{
                vec4 sum = AT({n});
                for (int i = 0; i < 4; i++) sum += x * AT(i).wzyx;
                if (sum.x > {n}.5) sum = clamp(sum, vec4(0.0), x);
                return f{}(sum);
            }}\n",
            n - 1
        );
    }
    text + &format!("void main() {{ data[0] = f{functions}(data[1]); }}")
}

fn wgsl(functions: usize) -> String {
    let mut text = "@group(0) @binding(0) var<storage, read_write> data: array<vec4f>;\n".to_owned();
    text += "fn f0(x: vec4f) -> vec4f { return x; }\n";
    for n in 1..=functions {
        text += &format!(
            "fn f{n}(x: vec4f) -> vec4f {{
                var sum = data[{n}];
                for (var i = 0; i < 4; i++) {{ sum += x * data[i].wzyx; }}
                if sum.x > {n}.5 {{ sum = clamp(sum, vec4f(0.0), x); }}
                return f{}(sum);
            }}\n",
            n - 1
        );
    }
    text + &format!("@compute @workgroup_size(1) fn main() {{ data[0] = f{functions}(data[1]); }}")
}

#[test]
fn a_warm_compile_hardly_allocates() {
    let shaders = [("a.comp", glsl(10)), ("b.comp", glsl(200)), ("a.wgsl", wgsl(10)), ("b.wgsl", wgsl(200))];
    let counts = shaders.map(|(name, text)| {
        (name, [Optimization::None, Optimization::Performance].map(|level| warm_allocations(name, &text, level)))
    });
    assert!(counts.iter().all(|(_, counts)| counts.iter().all(|&count| count <= 40)), "{counts:?}");
}
