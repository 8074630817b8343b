//! `halfshade glslang`.

use super::*;

#[test]
fn each_stage_gets_a_module_named_after_it() {
    let folder = Folder::with(&[("a.vert", EMPTY), ("b.frag.glsl", EMPTY)]);
    let run = folder.succeed("glslang -V a.vert b.frag.glsl");
    assert_eq!((&*run.out, &*run.err), ("", "a.vert\nb.frag.glsl\n"));
    assert_eq!(folder.module("vert.spv").entry_point().0, VERTEX);
    assert_eq!(folder.module("frag.spv").entry_point().0, FRAGMENT);
    folder.refuse("glslang -V a.vert b.frag.glsl -o both.spv", "a module for each stage");
}

#[test]
fn a_second_file_of_a_stage_is_not_dropped() {
    let folder = Folder::with(&[("a.comp", EMPTY), ("b.comp", FAULTY)]);
    assert_eq!(folder.run("glslang -V a.comp b.comp").status, 2);
    assert_eq!(folder.listing(), ["a.comp", "b.comp"]);
}

#[test]
fn the_text_forms_hold_the_same_words() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    for form in ["-o a.spv", "-x -o a.hex", "--vn code -x -o a.h"] {
        let run = folder.succeed(&format!("glslang -V -s a.comp {form}"));
        assert_eq!(run.out + &run.err, "");
    }
    let (hex, header) = (folder.text("a.hex"), folder.text("a.h"));
    let (comment, list) = hex.split_once('\n').unwrap();
    assert!(comment.starts_with("\t// "));
    assert_eq!(Module::from_numbers(list), folder.module("a.spv"));
    assert_eq!(header, format!("{comment}\n\t #pragma once\nconst uint32_t code[] = {{\n{list}}};\n"));
    folder.refuse("glslang -V a.comp --vn 'x[]; int y'", "not a C identifier");
}

#[test]
fn definitions_and_preambles_apply_in_order() {
    let folder = Folder::with(&[("a.comp", SIZED)]);
    let cases = [
        ("'-D twice(x)=(x==0?1:x*2)' '-DSIZE=twice(3)'", 6),
        ("-DSIZE=1 -USIZE --D SIZE=2", 2),
        ("'-P#define A 4\n#define SIZE A'", 4),
        ("-DA '-P#ifdef A' --preamble-text '#define SIZE 9' '-P#endif'", 9),
    ];
    for (arguments, width) in cases {
        folder.succeed(&format!("glslang -V a.comp {arguments}"));
        assert_eq!(folder.module("comp.spv").workgroup_width(), width, "{arguments}");
    }
}

#[test]
fn the_target_does_not_depend_on_the_order_of_options() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    let cases = [
        ("-V", 0),
        ("-G100", 0),
        ("--target-env vulkan1.1 -V", 3),
        ("--target-env spirv1.4 --target-env vulkan1.1", 4),
        ("--client vulkan100 --target-env vulkan1.3", 6),
    ];
    for (arguments, minor) in cases {
        folder.succeed(&format!("glslang a.comp {arguments}"));
        assert_eq!(folder.module("comp.spv").minor_version(), minor, "{arguments}");
    }
}

#[test]
fn messages_take_one_line_each() {
    let folder = Folder::with(&[("bad.comp", FAULTY), ("odd.comp", DOUBTFUL)]);
    let run = folder.run("glslang -V bad.comp");
    assert_eq!((run.status, &*run.out), (2, "SPIR-V is not generated for failed compile or link\n"));
    let starts = ["bad.comp", "ERROR: bad.comp:3: ", "ERROR: bad.comp:4: ", "ERROR: 2 compilation errors.", ""];
    assert_eq!(run.err.lines().count(), starts.len(), "{}", run.err);
    assert!(run.err.lines().zip(starts).all(|(line, start)| line.starts_with(start)), "{}", run.err);
    assert!(folder.run("glslang -V --quiet --error-column bad.comp").err.starts_with("ERROR: bad.comp:3:5: "));
    assert_eq!(folder.run("glslang -V -s bad.comp").err, "");
    assert!(folder.succeed("glslang -V --quiet odd.comp").err.starts_with("WARNING: odd.comp:2: "));
    assert_eq!(folder.succeed("glslang -V --quiet -w odd.comp").err, "");
}

#[test]
fn includes_are_also_sought_beside_outer_files_and_go_into_the_depfile() {
    let main = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"in/one.h\"\nvoid main() {}";
    let one = "#include \"two.h\"\n#include <$3 #.h>\n#include \"two.h\"";
    let folder = Folder::with(&[("a.comp", main), ("in/one.h", one), ("two.h", ""), ("lib/$3 #.h", "")]);
    folder.succeed("glslang -V a.comp -Ilib --depfile a.d -o 'a b.spv'");
    let rule = folder.text("a.d").replace(std::path::MAIN_SEPARATOR, "/");
    assert_eq!(rule, "a\\ b.spv: a.comp in/one.h two.h lib/$$3\\ \\#.h\n".replace(std::path::MAIN_SEPARATOR, "/"));
}

#[test]
fn standard_input_and_preprocessing() {
    let folder = Folder::with(&[("a.comp", SIZED)]);
    assert_eq!(finish(&mut folder.command("glslang -V --stdin -S frag"), EMPTY).err, "stdin\n");
    assert_eq!(folder.module("frag.spv").entry_point().0, FRAGMENT);
    folder.refuse("glslang -V --stdin", "-S");
    assert!(folder.succeed("glslang -E -DSIZE=37 a.comp").out.contains("37"));
}

#[test]
fn the_entry_point_is_renamed_only_with_its_source_name() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    assert!(folder.succeed("glslang -V a.comp -e other").err.contains("WARNING"));
    assert_eq!(folder.module("comp.spv").entry_point().1, "main");
    folder.succeed("glslang -V a.comp -e other --sep main");
    assert_eq!(folder.module("comp.spv").entry_point().1, "other");
}

#[test]
fn the_printed_limits_can_be_edited_and_read_back() {
    let folder = Folder::with(&[("a.comp", SIZED)]);
    let limits = folder.succeed("glslang -c").out;
    folder.write("my.conf", limits.replace("MaxLights 32", "MaxLights 21") + "whileLoops 1\n");
    assert_eq!(folder.succeed("glslang -V my.conf a.comp -DSIZE=gl_MaxDrawBuffers").out, "");
    assert_eq!(folder.module("comp.spv").workgroup_width(), 32);
    folder.write("my.conf", limits.replace("MaxDrawBuffers 32", "MaxDrawBuffers 21"));
    folder.succeed("glslang -V my.conf a.comp -DSIZE=gl_MaxDrawBuffers");
    assert_eq!(folder.module("comp.spv").workgroup_width(), 21);
}

#[test]
fn names_stay_unless_they_are_stripped() {
    let folder = Folder::with(&[("a.comp", "#version 450\nlayout(binding = 0) buffer B { int b; };\nvoid main() {}")]);
    for (option, kept) in [("-O", true), ("-g0", false)] {
        folder.succeed(&format!("glslang -V a.comp {option}"));
        assert_eq!(folder.module("comp.spv").has_names(), kept, "{option}");
    }
}

#[test]
fn discard_can_be_a_termination() {
    const TERMINATE_INVOCATION: u32 = 4416;
    let folder = Folder::with(&[("a.frag", "#version 450\nvoid main() { discard; }")]);
    folder.succeed("glslang --target-env vulkan1.3 --discard-is-terminate a.frag");
    assert_eq!(folder.module("frag.spv").all(TERMINATE_INVOCATION).count(), 1);
}

#[test]
fn other_jobs_are_refused_by_name_even_when_silent() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    for option in
        ["-D", "-R", "-i", "-q", "--hlsl-iomap", "--reflect-separate-buffers", "--shift-uav-binding", "--what", "-é"]
    {
        folder.refuse(&format!("glslang -V -s a.comp {option}"), option);
    }
    folder.refuse("glslang a.comp", "-V");
    folder.refuse("glslang -V a.comp -o", "-o");
}

#[test]
fn the_version_is_where_scripts_look_for_it() {
    let text = Folder::with(&[]).succeed("glslang --version").out;
    assert!(text.split(':').nth(2).unwrap().starts_with("16.") && text.contains("halfshade"), "{text}");
}

#[test]
fn no_option_is_dropped_in_silence() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    folder.refuse("glslang -V -E -x a.comp", "-x");
    assert!(folder.succeed("glslang -E --vn name a.comp").err.contains("no effect"));
    let run = finish(&mut folder.command("glslang -V --stdin -S comp a.comp b.comp"), EMPTY);
    assert!(run.status == 0 && run.err.contains("no file is compiled"), "{}", run.err);
    for name in [":a", "a:b", "a::", "a::1"] {
        folder.refuse(&format!("glslang -V a.comp --vn {name}"), "not a C identifier");
    }
    folder.succeed("glslang -V a.comp --vn space::name");
}
