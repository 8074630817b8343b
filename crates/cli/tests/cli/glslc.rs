//! `halfshade glslc`.

use super::*;

#[test]
fn default_names() {
    let folder = Folder::with(&[("in/a.comp", EMPTY), ("b.glsl", EMPTY)]);
    let run = folder.succeed("glslc in/a.comp");
    assert_eq!(run.out + &run.err, "");
    folder.succeed("glslc -c in/a.comp -fshader-stage=frag b.glsl");
    assert_eq!(folder.listing(), ["a.comp.spv", "a.spv", "b.glsl", "b.spv", "in"]);
    assert_eq!(folder.module("a.comp.spv").entry_point().0, COMPUTE);
    assert_eq!(folder.module("b.spv").entry_point().0, FRAGMENT);
}

#[test]
fn the_option_goes_before_the_pragma_and_that_before_the_name() {
    let text = "#version 450\n#ifdef SKIPPED\n#pragma shader_stage(vertex)\n#endif\n#pragma shader_stage(fragment)\nvoid main() {}";
    let folder = Folder::with(&[("a.comp", text), ("b.comp", "#include \"a.comp\"")]);
    let stage =
        |arguments: &str| Module::new(&folder.succeed(&format!("glslc -o - {arguments}")).bytes).entry_point().0;
    assert_eq!(stage("a.comp"), FRAGMENT);
    assert_eq!(stage("-fshader-stage=vertex a.comp"), VERTEX);
    folder.write("stage.h", "#pragma shader_stage(vertex)");
    folder.write("b.comp", "#version 450\n#include \"stage.h\"\nvoid main() {}");
    assert_eq!(stage("b.comp"), VERTEX);
    folder.refuse("glslc a.comp -DSKIPPED", "two stages");
}

#[test]
fn the_text_forms_hold_the_same_words() {
    let folder = Folder::with(&[]);
    let run =
        |form: &str| finish(&mut folder.command(&format!("glslc -fshader-stage=comp - -o - -mfmt={form}")), EMPTY);
    let list = run("num").out;
    assert_eq!(Module::from_numbers(&list), Module::new(&run("bin").bytes));
    assert_eq!(run("c").out, format!("{{{}}}\n", list.trim_end()));
}

#[test]
fn a_failed_file_does_not_stop_the_others() {
    let folder = Folder::with(&[("bad.comp", FAULTY), ("odd.comp", DOUBTFUL)]);
    let run = folder.run("glslc -c bad.comp odd.comp");
    let starts =
        ["bad.comp:3: error: ", "bad.comp:4: error: ", "odd.comp:2: warning: ", "1 warning and 2 errors generated."];
    assert_eq!((run.status, run.err.lines().count()), (1, starts.len()), "{}", run.err);
    assert!(run.err.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{}", run.err);
    assert_eq!(folder.listing(), ["bad.comp", "odd.comp", "odd.comp.spv"]);
}

#[test]
fn warnings_can_be_errors_or_dropped() {
    let folder = Folder::with(&[("odd.comp", DOUBTFUL)]);
    folder.refuse("glslc -Werror odd.comp", "odd.comp:2: error: ");
    assert_eq!(folder.succeed("glslc -w -Werror odd.comp").err, "");
}

/// Builds probe for a feature by looking for this text.
#[test]
fn an_unknown_extension_is_named_in_the_original_words() {
    let folder = Folder::with(&[("a.comp", &DOUBTFUL.replace("enable", "require"))]);
    folder.refuse("glslc -o - -fshader-stage=compute a.comp", "extension not supported: GL_TEST_absent");
}

#[test]
fn dependency_rules() {
    let folder = Folder::with(&[("a.comp", "#version 450\n#include \"b c.h\"\nvoid main() {}"), ("b c.h", "")]);
    assert_eq!(folder.succeed("glslc -M a.comp").out, "a.comp.spv: a.comp b\\ c.h\n");
    assert_eq!(folder.listing().len(), 2);
    folder.succeed("glslc -MD a.comp -o out.spv");
    assert_eq!(folder.text("out.spv.d"), "out.spv: a.comp b\\ c.h\n");
    folder.succeed("glslc -MD -MF rule -MT '$(OUT)' -c a.comp");
    assert_eq!(folder.text("rule"), "$(OUT): a.comp b\\ c.h\n");
    assert_eq!(folder.module("a.comp.spv"), folder.module("out.spv"));
}

#[test]
fn options_reach_the_module() {
    let folder = Folder::with(&[("a.comp", SIZED), ("limits", "MaxDrawBuffers\n5"), ("bare.comp", "void main() {}")]);
    let module = |arguments: &str| Module::new(&folder.succeed(&format!("glslc -o - {arguments}")).bytes);
    assert_eq!(module("a.comp -DSIZE=1 -DSIZE=2").workgroup_width(), 2);
    assert_eq!(module("a.comp -DSIZE=gl_MaxDrawBuffers").workgroup_width(), 8);
    assert_eq!(module("a.comp -DSIZE=gl_MaxDrawBuffers '-flimit=MaxDrawBuffers 3'").workgroup_width(), 3);
    assert_eq!(module("a.comp -DSIZE=gl_MaxDrawBuffers -flimit-file limits").workgroup_width(), 5);
    assert_eq!(module("-std=450 bare.comp --target-spv=spv1.4 --target-env=vulkan1.1").minor_version(), 4);
    assert_eq!(module("-std=450 bare.comp -fentry-point=other").entry_point().1, "main");
    assert!(module("-std=450 bare.comp -O -O0").has_names() && !module("-std=450 bare.comp -O").has_names());
    folder.refuse("glslc -std=450 bare.comp -O -fmax-id-bound=2", "limit of 2");
}

#[test]
fn response_files_nest() {
    let folder =
        Folder::with(&[("a b.comp", SIZED), ("outer", "\"a b.comp\"\r\n@inner\r\n"), ("inner", "'-DSIZE=1 + 2'")]);
    folder.succeed("glslc @outer -o out");
    assert_eq!(folder.module("out").workgroup_width(), 3);
    folder.write("inner", "@outer");
    folder.refuse("glslc @outer", "limit of 100");
}

#[test]
fn wrong_command_lines_are_refused() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    let cases = [
        ("", "no input files"),
        ("a.comp a.comp", "-c"),
        ("-c a.comp a.comp -o x", "-o"),
        ("a.comp -MF x", "-MD"),
        ("a.comp -M -MD", "-MD"),
        ("a.comp -E -mfmt=c", "-mfmt"),
        ("a.comp -O3", "invalid value '3'"),
        ("a.comp -std=451", "invalid value '451'"),
        ("a.comp '-flimit=MaxNothing 1'", "MaxNothing"),
        ("a.comp -x hlsl", "HLSL"),
        ("a.comp -fhlsl-iomap", "-fhlsl-iomap"),
        ("a.comp --what=1", "--what=1"),
    ];
    cases.iter().for_each(|(arguments, words)| folder.refuse(&format!("glslc {arguments}"), words));
}
