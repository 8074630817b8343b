//! `halfshade compile` and `halfshade check`.

use serde_json::Value;

use super::*;

#[test]
fn compile_names_its_output_after_the_shader() {
    let folder = Folder::with(&[("in/a.comp", SIZED)]);
    let run = folder.succeed("compile in/a.comp -DSIZE=7 --target-env vulkan1.2 -O");
    assert_eq!(run.out + &run.err, "");
    let module = folder.module("a.comp.spv");
    assert_eq!((module.workgroup_width(), module.minor_version()), (7, 5));
}

#[test]
fn a_definition_may_have_parameters_and_follow_a_space() {
    let folder = Folder::with(&[("a.comp", SIZED)]);
    for definition in ["-D 'add(a,b)=a+b'", "'-D add(a, b)=a+b'", "'-Dadd(a,b)=(a==a?a+b:0)'"] {
        let run = folder.succeed(&format!("compile a.comp -o - {definition} '-DSIZE=add(2,3)'"));
        assert_eq!(Module::new(&run.bytes).workgroup_width(), 5, "{definition}");
    }
}

#[test]
fn standard_input_takes_a_stage_and_an_entry_point() {
    let folder = Folder::with(&[]);
    let run = finish(&mut folder.command("compile - --stage frag --entry shade"), "#version 450\nvoid shade() {}");
    assert_eq!(Module::new(&run.bytes).entry_point(), (FRAGMENT, "shade".into()));
}

#[test]
fn errors_show_the_source_and_the_way_to_it() {
    let main = "#version 450\n#include \"part.h\"\nvoid main() {}\n";
    let folder = Folder::with(&[("a.comp", main), ("lib/part.h", "#define BAD absent\nint f() { return BAD; }\n")]);
    let run = folder.run("compile a.comp -I lib");
    assert_eq!(run.status, 1);
    for part in ["part.h:2:18", "int f() { return BAD; }", "^^^", "the macro `BAD`", "part.h:1:13", "a.comp:2"] {
        assert!(run.err.contains(part), "{part} is not in {}", run.err);
    }
}

#[test]
fn check_reports_every_file_as_json() {
    let folder = Folder::with(&[("bad é.comp", FAULTY), ("odd.comp", DOUBTFUL)]);
    let run = folder.run("check --message-format json 'bad é.comp' 'no\"such.comp' odd.comp");
    let objects: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let found: Vec<_> = objects
        .iter()
        .map(|one| (one["severity"].as_str().unwrap(), one["file"].as_str().unwrap(), one["line"].as_u64()))
        .collect();
    let expected = [
        ("error", "bad é.comp", Some(3)),
        ("error", "bad é.comp", Some(4)),
        ("error", "no\"such.comp", None),
        ("warning", "odd.comp", Some(2)),
    ];
    assert_eq!((run.status, &found[..]), (1, &expected[..]));
    assert_eq!((&objects[0]["column"], &objects[0]["length"]), (&5.into(), &5.into()));
    assert!(folder.succeed("check odd.comp").err.starts_with("warning"));
    assert_eq!(folder.listing(), ["bad é.comp", "odd.comp"]);
}

#[test]
fn the_intermediate_representation_can_be_printed() {
    let folder = Folder::with(&[("a.vert", "#version 450\nvoid main() { gl_PointSize = 2.0; }")]);
    assert!(folder.succeed("compile a.vert --to ir").out.contains("Store"));
}

#[test]
fn what_is_missing_is_refused() {
    let folder = Folder::with(&[("a.glsl", EMPTY), ("a.hlsl", ""), ("a.comp", EMPTY)]);
    folder.refuse("compile a.glsl", "stage is unknown");
    folder.refuse("compile a.hlsl", "HLSL input");
    folder.refuse("compile none.comp", "none.comp");
    folder.write("b.hlsl", EMPTY);
    folder.succeed("compile b.hlsl --language glsl --stage comp");
}

#[test]
fn a_wrong_command_line_has_status_2() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    folder.misuse("compile a.comp --target-env vulkan9", "vulkan9");
    folder.misuse("compile a.comp -O0", "-Os for size");
    folder.misuse("compile a.comp -O -s", "'-s'");
    folder.misuse("dis a.spv --raw-id --style glslang", "--raw-id");
    folder.misuse("completions tcsh", "tcsh");
    folder.succeed("compile a.comp -Os");
}

#[test]
fn each_shell_has_completions() {
    let marks = [("bash", "complete -F"), ("zsh", "#compdef"), ("fish", "complete -c")];
    for (shell, mark) in marks.into_iter().chain([("powershell", "Register-"), ("elvish", "edit:completion")]) {
        let script = Folder::with(&[]).succeed(&format!("completions {shell}")).out;
        assert!([mark, "link-names", "target-env"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn link_names_replaces_only_halfshade() {
    let name = format!("bin/glslang{}", std::env::consts::EXE_SUFFIX);
    let folder = Folder::with(&[(&name, "another program")]);
    folder.refuse("link-names bin", "--force");
    assert_eq!((folder.text(&name), folder.listing_of("bin").len()), ("another program".into(), 1));
    folder.succeed("link-names bin --force");
    fs::remove_file(folder.path(&name)).unwrap();
    folder.write(&name, include_str!("../../src/glslc/help.txt"));
    assert_eq!(folder.succeed("link-names bin").out.lines().count(), 3);
    for (name, start) in [("glslc", "shaderc"), ("glslang", "Glslang"), ("glslangValidator", "Glslang")] {
        assert!(folder.tool(&format!("./bin/{name} --version")).starts_with(start), "{name}");
    }
    assert_eq!(folder.listing_of("bin").len(), 3);
}
