//! Files as users save them, and outputs that cannot be written.

use super::*;

#[test]
fn the_encoding_makes_no_difference() {
    let main = "#version 450\n// COMMENT\n#include \"in\\size.h\"\nlayout(local_size_x = SIZE) in;\nvoid main() {}\n";
    let included = "#define SIZE \\\n  12 // COMMENT\n";
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>();
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let encodings: [Encode; 7] = [
        &|text| text.into(),
        &|text| text.replace('\n', "\r\n").into(),
        &|text| format!("\u{feff}{text}").into(),
        &|text| text.trim_end().into(),
        &|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect(),
        &|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect(),
        &|text| text.split("COMMENT").map(str::as_bytes).collect::<Vec<_>>().join(&b"caf\xe9 \xd6\xd0\x83"[..]),
    ];
    let folder = Folder::with(&[]);
    let modules = encodings.map(|encode| {
        folder.write("a.comp", encode(main));
        folder.write("in/size.h", encode(included));
        Module::new(&folder.succeed("compile a.comp -o -").bytes)
    });
    assert_eq!(modules[0].workgroup_width(), 12);
    assert!(modules.iter().all(|module| *module == modules[0]));
}

#[test]
fn a_failed_run_leaves_the_outputs_as_they_were() {
    let folder = Folder::with(&[("bad.comp", FAULTY), ("good.comp", EMPTY), ("old.spv", "earlier")]);
    for output in ["old.spv", "new.spv"] {
        for line in ["compile bad.comp", "glslang -V bad.comp", "glslc bad.comp"] {
            assert_ne!(folder.run(&format!("{line} -o {output}")).status, 0);
        }
        folder.refuse(&format!("glslc good.comp -o {output} -MD -MF absent/rule.d"), "absent/rule.d");
    }
    assert_eq!(folder.text("old.spv"), "earlier");
    assert_eq!(folder.listing(), ["bad.comp", "good.comp", "old.spv"]);
}

#[test]
fn a_longer_output_is_replaced_whole() {
    let folder = Folder::with(&[("a.comp", EMPTY), ("a.spv", &"long".repeat(5000))]);
    folder.succeed("glslc a.comp");
    assert_eq!(folder.read("a.spv"), folder.succeed("glslc a.comp -o -").bytes);
}

#[test]
fn a_closed_pipe_is_an_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    // More than a pipe holds, in case a process that another test is starting still has the reader.
    let text = format!("#version 450\n{}", "int filler;\n".repeat(20_000));
    let run = finish(Folder::with(&[]).command("glslc -E -").stdout(writer), &text);
    assert!(run.status == 1 && run.err.contains("cannot write to standard output"), "{}", run.err);
}

#[cfg(target_os = "linux")]
#[test]
fn devices_and_links_stay_what_they_are() {
    let folder = Folder::with(&[("a.comp", EMPTY), ("real.spv", "earlier")]);
    std::os::unix::fs::symlink("real.spv", folder.path("link.spv")).unwrap();
    folder.succeed("glslang -V a.comp -o link.spv");
    assert_eq!(folder.succeed("glslang -V a.comp -o /dev/stdout").bytes, folder.read("real.spv"));
    folder.succeed("glslang -V a.comp -o /dev/null");
    folder.refuse("glslang -V a.comp -o /dev/full", "No space left");
    folder.refuse("glslc -fshader-stage=comp /dev/zero", "limit of 64 MiB");
}

/// A limit on the size of files stands in for a disk that fills in the middle of a write.
#[cfg(unix)]
#[test]
fn a_write_that_stops_halfway_is_undone() {
    let text = format!("#version 450\n{}", "int filler;\n".repeat(2000));
    let folder = Folder::with(&[("a.comp", &text), ("old.txt", "earlier")]);
    for output in ["old.txt", "new.txt"] {
        let script = format!("trap '' XFSZ; ulimit -f 4; exec \"$0\" glslc -E a.comp -o {output}");
        let run = Command::new("sh").args(["-c", &script, PROGRAM]).current_dir(folder.path("")).output().unwrap();
        assert!(run.status.code() == Some(1) && String::from_utf8_lossy(&run.stderr).contains(output), "{run:?}");
    }
    assert_eq!((folder.text("old.txt"), folder.listing().len()), ("earlier".into(), 2));
}

#[cfg(unix)]
#[test]
fn the_name_of_the_program_picks_its_command_line() {
    use std::os::unix::process::CommandExt;
    let folder = Folder::with(&[]);
    for (name, start) in
        [("bin/glslangValidator", "Glslang"), ("glslang.exe", "Glslang"), ("glslc", "shaderc"), ("x", "halfshade")]
    {
        assert!(finish(folder.command("--version").arg0(name), "").out.starts_with(start), "{name}");
    }
}
