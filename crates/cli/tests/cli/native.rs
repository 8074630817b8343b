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
    assert_eq!(folder.run("compile a.comp --target-env vulkan9").status, 2);
}
