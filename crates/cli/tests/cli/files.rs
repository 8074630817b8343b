//! Files as users save them, and outputs that cannot be written.

use super::*;

const MAIN: &str = "#version 450\n#extension GL_GOOGLE_include_directive : require\n#include \"in/size.h\"\n\
    // COMMENT\nlayout(local_size_x = SIZE) in;\nvoid main() {}\n";
const INCLUDED: &str = "// COMMENT\n#define SIZE \\\n  12\nconst int included = 1;\n";
const MANIFEST: &str = "# COMMENT\nsources = '*.comp'\nname = 'module'\n";

/// The module of the shader `name` through each command, which must agree with a clean file's.
fn modules(folder: &Folder, name: &str) -> Vec<Module> {
    let name = shlex::try_quote(name).unwrap();
    let lines = ["compile", "glslc", "glslang -V"].map(|command| format!("{command} {name} -o module.spv"));
    let module = |line: &String| {
        folder.succeed(line);
        let module = folder.module("module.spv");
        fs::remove_file(folder.path("module.spv")).unwrap();
        module
    };
    lines.iter().chain([&"build m.toml --out .".into()]).map(module).collect()
}

fn clean_modules() -> Vec<Module> {
    let modules = modules(&Folder::with(&[("a.comp", MAIN), ("in/size.h", INCLUDED), ("m.toml", MANIFEST)]), "a.comp");
    assert!(modules.iter().all(|module| module.workgroup_width() == 12));
    modules
}

#[test]
fn the_way_that_a_file_is_saved_makes_no_difference() {
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().collect::<Vec<_>>();
    let comment = |text: &str, bytes: &[u8]| text.split("COMMENT").map(str::as_bytes).collect::<Vec<_>>().join(bytes);
    type Encode<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let ways: [(&str, Encode); 11] = [
        ("CRLF", &|text| text.replace('\n', "\r\n").into()),
        ("byte order mark", &|text| format!("\u{feff}{text}").into()),
        ("no final newline", &|text| text.trim_end().into()),
        ("tabs", &|text| text.replace(' ', "\t").into()),
        ("backslash", &|text| text.replace("in/", "in\\").into()),
        ("UTF-16LE", &|text| utf16(text).into_iter().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16BE", &|text| utf16(text).into_iter().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1", &|text| comment(text, b"caf\xe9")),
        ("GBK", &|text| comment(text, b"\xd6\xd0\xd5\x5c")),
        ("Shift-JIS", &|text| comment(text, b"\x89\xc2\x94\x5c")),
        ("Shift-JIS and CRLF", &|text| comment(&text.replace('\n', "\r\n"), b"\x95\x5c")),
    ];
    let clean = clean_modules();
    for (way, encode) in ways {
        let folder = Folder::with(&[]);
        for (name, text) in [("a.comp", MAIN), ("in/size.h", INCLUDED), ("m.toml", MANIFEST)] {
            folder.write(name, encode(text));
        }
        assert!(modules(&folder, "a.comp") == clean, "{way}");
    }
}

#[test]
fn wide_text_without_a_mark_gets_a_hint() {
    let folder = Folder::with(&[]);
    let utf16: Vec<u8> = EMPTY.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf32 = format!("\u{feff}{EMPTY}").chars().flat_map(|it| u32::from(it).to_le_bytes()).collect();
    for bytes in [utf16, utf32] {
        for name in ["a.comp", "a.wgsl"] {
            folder.write(name, &bytes);
            folder.refuse(&format!("compile {name}"), "save the file as UTF-8");
        }
    }
}

#[test]
fn the_name_of_a_file_makes_no_difference_and_stays_text() {
    let clean = clean_modules();
    for (name, escaped) in [("a b", r"a\ b"), ("a$b", "a$$b"), ("a#b", r"a\#b"), ("é表", "é表")] {
        let (source, text) = (format!("{name}.comp"), MAIN.replace("size.h", &format!("{name}.h")));
        let folder = Folder::with(&[(&source, &text), (&format!("in/{name}.h"), INCLUDED), ("m.toml", MANIFEST)]);
        assert!(modules(&folder, &source) == clean, "{name}");
        let rule = folder.succeed(&format!("glslc -M '{source}'")).out;
        assert_eq!(rule, format!("{escaped}.comp.spv: {escaped}.comp in/{escaped}.h\n"));
        folder.write(&format!("{name}.toml"), "sources = '*.comp'");
        folder.succeed(&format!("build '{name}.toml' --out . --emit c --depfile deps"));
        assert!(folder.text("deps").starts_with(&format!("./{escaped}.spv.h: {escaped}.toml ")), "{name}");
        assert!(!folder.text(&format!("{name}.spv.h")).contains(name), "{name}");
        assert!(folder.succeed(&format!("glslc -E '{source}'")).out.contains(&format!("\"in/{name}.h\"")), "{name}");
    }
}

#[cfg(unix)]
#[test]
fn names_that_are_syntax_are_escaped_or_told() {
    let folder = Folder::with(&[("in/size.h", INCLUDED), ("a\"b.comp", MAIN), ("c\"\n.comp", FAULTY)]);
    assert!(folder.succeed("glslc -E 'a\"b.comp'").out.contains(r#" "a\"b.comp""#));
    let json = folder.run("check --message-format json 'c\"\n.comp'").out;
    assert_eq!(json.lines().next().unwrap().parse::<serde_json::Value>().unwrap()["file"], "c\"\n.comp");
    let names = [("=", "=", "Make"), (";", r"\\\;", "Ninja"), ("|", r"\|", "Ninja"), ("\t", "\\\t", "Ninja")];
    for (name, escaped, tool) in names.into_iter().chain(["*", "<", ">", "^", "`"].map(|it| (it, it, "Ninja"))) {
        folder.write(&format!("a{name}.comp"), EMPTY);
        let run = folder.succeed(&format!("glslc -M -MT x 'a{name}.comp'"));
        assert!(run.out == format!("x: a{escaped}.comp\n") && run.err.contains(tool), "{}{}", run.out, run.err);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_path_that_is_not_utf8_is_kept_or_refused() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let folder = Folder::with(&[("a.comp", EMPTY), ("m.toml", "sources = 'a.comp'")]);
    let odd = folder.path("").join(OsStr::from_bytes(b"\xe9"));
    fs::create_dir(&odd).and_then(|()| fs::write(odd.join("b.comp"), MAIN)).unwrap();
    let run = |line, last: &[u8]| finish(folder.command(line).arg(OsStr::from_bytes(last)), "");
    assert!(run("glslc a.comp -o", b"\xe9/a.spv").status == 0 && odd.join("a.spv").exists());
    let cases: [(&str, &[u8]); 6] = [
        ("glslc a.comp", b"-o\xe9.spv"),
        ("glslang -V a.comp", b"-I\xe9"),
        ("glslc a.comp -MD -o", b"\xe9.spv"),
        ("compile", b"\xe9/b.comp"),
        ("build m.toml --list --out", b"\xe9"),
        ("build m.toml --depfile deps --out", b"\xe9"),
    ];
    for (line, last) in cases {
        let run = run(line, last);
        assert!(run.status == 1 && run.err.contains("not UTF-8"), "{line}: {}", run.err);
    }
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn no_output_takes_the_place_of_an_input_or_another_output() {
    let files = [
        ("a.comp", MAIN),
        ("in/size.h", INCLUDED),
        ("in/a.comp", EMPTY),
        ("m.toml", MANIFEST),
        ("t.hlsl", EMPTY),
        ("t.toml", "sources = 't.hlsl'\nstage = 'comp'"),
        ("words", "a.comp"),
    ];
    let folder = Folder::with(&files);
    folder.succeed("compile a.comp -o old.spv");
    let cases = [
        ("compile a.comp -o ./a.comp", "an input"),
        ("compile a.comp -o in/size.h", "an input"),
        ("glslc @words -o words", "an input"),
        ("glslang -V a.comp --depfile a.comp", "an input"),
        ("dis old.spv -o old.spv", "an input"),
        ("glslc a.comp -MD -MF x.spv -o x.spv", "another output"),
        ("glslc -c a.comp in/a.comp", "output of both"),
        ("build m.toml --out out --depfile m.toml", "an input"),
        ("build m.toml --out out --stamp in/../a.comp", "an input"),
        ("build m.toml --out out --depfile out/module.spv", "another output"),
        ("build m.toml --out out --depfile x --stamp ./x", "another output"),
        ("build t.toml --out . --emit hlsl", "an input"),
    ];
    for (line, words) in cases {
        folder.refuse(line, words);
        assert!(files.iter().all(|(name, text)| folder.text(name) == *text), "{line}");
    }
}

#[test]
fn a_place_that_cannot_be_written_is_an_error() {
    let folder = Folder::with(&[("a.comp", EMPTY), ("m.toml", MANIFEST), ("file", "kept"), ("locked/x", "")]);
    let permissions = fs::metadata(folder.path("locked")).unwrap().permissions();
    let mut locked = permissions.clone();
    locked.set_readonly(true);
    fs::set_permissions(folder.path("locked"), locked).unwrap();
    let mut places = vec!["file/x"];
    // Root may write anywhere.
    places.extend(fs::write(folder.path("locked/probe"), "").is_err().then_some("locked/new"));
    places.extend(cfg!(target_os = "linux").then_some("/dev/full"));
    for place in places {
        for line in ["compile a.comp -o", "glslc a.comp -o", "glslang -V a.comp -o", "build m.toml --out"] {
            folder.refuse(&format!("{line} {place}"), "cannot write");
        }
        folder.refuse(&format!("build m.toml --out out --depfile {place}"), "cannot write");
    }
    assert_eq!(folder.text("file"), "kept");
    fs::set_permissions(folder.path("locked"), permissions).unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn standard_output_is_added_to_and_may_be_full() {
    let folder = Folder::with(&[("a.comp", EMPTY), ("m.toml", MANIFEST)]);
    let open = |path: PathBuf| fs::File::options().append(true).open(path).unwrap();
    for line in ["compile a.comp -o /dev/stdout", "build m.toml -q --out out --depfile /dev/stdout"] {
        folder.write("log", "earlier");
        assert_eq!(finish(folder.command(line).stdout(open(folder.path("log"))), "").status, 0);
        assert_eq!(folder.read("log"), [b"earlier", &folder.succeed(line).bytes[..]].concat());
    }
    for line in ["--help", "--version", "glslc -h", "completions zsh", "reflect a.comp", "build m.toml --out o --list"]
    {
        let run = finish(folder.command(line).stdout(open("/dev/full".into())), "");
        assert!(run.status == 1 && run.err.contains("No space left"), "{line}: {}", run.err);
    }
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
