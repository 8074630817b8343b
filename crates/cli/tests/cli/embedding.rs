//! Embedded output, through the compilers that read it.

use crate::build::SQUARE;
use crate::{EMPTY, Folder, finish};

/// `type` and `2 d` are no identifiers, and all twenty of their modules are the same.
fn project(emit: &str) -> Folder {
    let manifest = "sources = ['*.comp']\nprecision = 'all'";
    let folder =
        Folder::with(&[("square.comp", SQUARE), ("type.comp", EMPTY), ("2 d.comp", EMPTY), ("m.toml", manifest)]);
    folder.succeed("build m.toml --out out");
    folder.succeed(&format!("build m.toml --out out --emit {emit}"));
    folder
}

/// What both programs print: five choices, and the size and the last word but two of a module.
fn expected(folder: &Folder) -> String {
    let words = folder.module("out/square.fp16s.spv").0;
    format!("fp16p fp16s fp16pa fp16sa image_fp16s {} {}\n", words.len() * 4, words[words.len() - 3])
}

#[test]
fn identical_modules_are_stored_once() {
    // The images' variants of `square` are those of the buffers, which leaves five, and one for the empty shaders.
    let (rust, c) = (project("rust"), project("c"));
    assert_eq!(rust.text("out/m.rs").matches("0x07230203").count(), 6);
    let counts =
        ["square", "2 d", "type"].map(|stem| c.text(&format!("out/{stem}.spv.h")).matches("0x07230203").count());
    assert_eq!(counts, [5, 1, 0]);
}

#[test]
fn rust_picks_by_features() {
    let folder = project("rust");
    let program = r#"#![deny(warnings, missing_docs)]
        //! Uses the shaders.
        include!("out/m.rs");
        fn main() {
            use square::Variant;
            let (storage, arithmetic) = (Feature::StorageBuffer16BitAccess, Feature::ShaderFloat16);
            for features in [&[][..], &[storage], &[arithmetic], &[storage, arithmetic]] {
                print!("{} ", Variant::Fp32.best(|it| features.contains(&it)).unwrap().name());
            }
            let image = Variant::Image.best(|it| it.name() == "storageBuffer16BitAccess").unwrap();
            assert!(std::ptr::eq(type_::Variant::Fp32.words(), _2_d::Variant::ImageFp16sa.words()));
            let words = Variant::Fp16s.words();
            println!("{} {} {}", image.name(), size_of_val(words), words[words.len() - 3]);
        }"#;
    folder.write("main.rs", program);
    folder.tool("rustc --edition 2021 main.rs");
    assert_eq!(folder.tool("./main"), expected(&folder));
}

#[test]
fn needs_are_those_that_reflection_tells() {
    let cases = [
        ("a.comp", "layout(binding = 0, scalar) buffer B { float a; vec3 b; };", "", "scalarBlockLayout"),
        ("a.comp", "layout(binding = 0, scalar) buffer B { vec4 a; };", "", ""),
        ("a.comp", "layout(binding = 0, std430) uniform B { float a[2]; };", "", "uniformBufferStandardLayout"),
        ("a.frag", "layout(binding = 0) buffer B { float a; };", "a = 1;", "fragmentStoresAndAtomics"),
        ("a.frag", "layout(binding = 0) buffer B { float a; };", "", ""),
        ("a.vert", "layout(binding = 0) buffer B { float a; };", "a = 1;", "vertexPipelineStoresAndAtomics"),
        (
            "a.comp",
            "layout(buffer_reference, scalar) buffer B { float a; vec3 b; };",
            "B(gl_WorkGroupID.xy).b.x = 1;",
            "bufferDeviceAddress scalarBlockLayout",
        ),
    ];
    let start = "#version 450\n#extension GL_EXT_scalar_block_layout : require\n\
        #extension GL_EXT_buffer_reference : require\n#extension GL_EXT_buffer_reference_uvec2 : require";
    for (name, block, body, needs) in cases {
        let text = format!("{start}\n{block}\nvoid main() {{ {body} }}");
        let folder = Folder::with(&[(name, &text), ("m.toml", &format!("sources = '{name}'"))]);
        folder.succeed("build m.toml --out . --emit c");
        assert!(folder.text("a.spv.h").contains(&format!("sizeof(a_spv_data), \"{needs}\", 0")), "{block}");
        let reflection: serde_json::Value = folder.succeed(&format!("reflect {name}")).out.parse().unwrap();
        assert_eq!(reflection["requirements"]["features"], needs.split_whitespace().collect::<serde_json::Value>());
    }
}

#[test]
fn awkward_names_get_symbols_of_their_own() {
    let manifest = "sources = '*.comp'\naxes.X = [-1, 1, -2, 'A-L-L']";
    let folder = Folder::with(&[("光.comp", EMPTY), ("影.comp", EMPTY), ("café.comp", EMPTY), ("m.toml", manifest)]);
    folder.succeed("build m.toml --out . --emit rust");
    let program = r#"include!("m.rs");
        fn main() {
            let all = [u5149::Variant::Minus1.name(), u5f71::Variant::_1.name(), caf::Variant::_2.name()];
            print!("{all:?} {}", caf::Variant::ALL_.name());
        }"#;
    folder.write("main.rs", program);
    folder.tool("rustc --edition 2021 main.rs");
    assert_eq!(folder.tool("./main"), r#"["-1", "1", "-2"] A-L-L"#);
    if cfg!(unix) {
        folder.write("a??-b.comp", EMPTY);
    }
    folder.succeed("build m.toml --out . --emit c");
    assert!(folder.text("影.spv.h").contains("u5f71_spv_data") && !folder.text("影.spv.h").contains("??"));
}

#[test]
#[ignore = "needs C and C++ compilers"]
fn c_picks_by_features() {
    let folder = project("c");
    let program = r#"#include <stdio.h>
        #include "type.spv.h"
        #include "2 d.spv.h"
        #include "square.spv.h"
        #include "square.spv.h"
        int main(void) {
            const char* features[] = {"shaderFloat16x Float16", "x storageBuffer16BitAccess", " shaderFloat16 ",
                                      "shaderFloat16 storageBuffer16BitAccess"};
            for (int i = 0; i < 4; i++) printf("%s ", square_spv_select(NULL, features[i])->variant);
            printf("%s %d %u\n", square_spv_select("image", features[1])->variant, (int)sizeof square_fp16s_spv_data,
                   square_image_fp16s_spv_data[sizeof square_fp16s_spv_data / 4 - 3]);
            return square_spv_select("fp8", "") || sizeof square_spv_data != sizeof square_fp32_spv_data
                || type_image_spv_data[0] != 0x07230203 || halfshade_rank("a|b c", "b c") != 2 || halfshade_rank("a|b c", "c") != -1;
        }"#;
    folder.write("main.c", program);
    for compiler in ["cc -std=c99", "c++ -x c++"] {
        folder.tool(&format!("{compiler} -Wall -Wextra -pedantic -Werror -Iout main.c -o main"));
        assert_eq!(folder.tool("./main"), expected(&folder));
    }
}

#[test]
#[ignore = "needs CMake and a C compiler"]
fn cmake_rebuilds_with_make() {
    cmake_rebuilds_what_has_changed("Unix Makefiles");
}

#[test]
#[ignore = "needs CMake, Ninja and a C compiler"]
fn cmake_rebuilds_with_ninja() {
    cmake_rebuilds_what_has_changed("Ninja");
}

fn cmake_rebuilds_what_has_changed(generator: &str) {
    let module = concat!(env!("CARGO_MANIFEST_DIR"), "/../../cmake/Halfshade.cmake");
    let lists = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(p C)\ninclude(\"{module}\")\n\
         halfshade_add_shaders(shaders MANIFEST m.toml)\nadd_executable(main main.c)\ntarget_link_libraries(main shaders)"
    );
    let program =
        "#include <stdio.h>\n#include \"a.spv.h\"\nint main(void) { printf(\"%d\", (int)sizeof a_spv_data); }";
    let shader = "#version 450\n#include \"more.glsl\"\nvoid main() {}";
    let files =
        [("CMakeLists.txt", &*lists), ("main.c", program), ("s/a.comp", shader), ("m.toml", "sources = '**/*.comp'")];
    let folder = Folder::with(&files);
    folder.tool(&format!("cmake -G '{generator}' -S . -B 'the build' '-DHALFSHADE_EXECUTABLE={}'", crate::PROGRAM));
    for more in ["", "layout(binding = 0) buffer B { int b; };"] {
        folder.write("s/more.glsl", more);
        folder.tool("cmake --build 'the build'");
        let size = finish(&mut folder.command("compile s/a.comp -o -"), "").bytes.len();
        assert_eq!(folder.tool("'./the build/main'"), size.to_string());
    }
    assert!(!folder.tool("cmake --build 'the build'").contains("Building"));
    let build = || folder.tool("cmake --build 'the build'");
    for name in ["[1]/b.comp", "[1]/c.comp"] {
        folder.write(name, EMPTY);
        assert!(build().contains("Configuring"), "{name}");
    }
    folder.write("s/a.comp", EMPTY);
    for name in ["s/more.glsl", "the build/shaders/b.spv.h"] {
        std::fs::remove_file(folder.path(name)).unwrap();
        build();
    }
    assert_eq!(folder.listing_of("the build/shaders"), ["a.spv.h", "b.spv.h", "c.spv.h"]);
}
