//! `halfshade build`: its bytes, its messages, and what it does to the files that are there.

use std::fs;
use std::time::{Duration, SystemTime};

use crate::{DOUBTFUL, Folder, SIZED};

pub const SQUARE: &str = include_str!("../../../../examples/shaders/square.glsl");

fn contents(folder: &Folder, name: &str) -> Vec<(String, Vec<u8>)> {
    folder.listing_of(name).into_iter().map(|file| (file.clone(), folder.read(&format!("{name}/{file}")))).collect()
}

#[test]
fn modules_are_those_of_single_runs() {
    let folder = Folder::with(&[("s/a.comp", SQUARE), ("m.toml", "sources = ['s/*.comp']\nprecision = 'all'")]);
    let run = folder.succeed("build m.toml --out out");
    assert!(run.out.starts_with("Built 10 modules of 1 shader in ") && run.err.is_empty(), "{}{}", run.out, run.err);
    folder.succeed("build m.toml --out out --emit hlsl");
    for name in halfshade::Precision::all() {
        let text = folder.succeed(&format!("compile s/a.comp --precision {name} --to hlsl -o -")).out;
        assert_eq!(text, folder.text(&format!("out/a.{name}.hlsl")), "{name}");
        let single = folder.succeed(&format!("compile s/a.comp --precision {name} -o -"));
        assert_eq!(single.bytes, folder.read(&format!("out/a.{name}.spv")), "{name}");
    }
}

#[test]
fn bytes_do_not_depend_on_threads_or_folders() {
    let manifest =
        "sources = ['s/*.comp']\nprecision = 'all'\ndebug = true\npreamble = '#include <n.glsl>'\ninclude_dirs = 's'";
    let folder = Folder::with(&[]);
    for root in ["one", "two/deep"] {
        for (name, text) in
            [("s/a.comp", SQUARE), ("s/b.comp", SQUARE), ("s/n.glsl", "const int n = 1;"), ("m.toml", manifest)]
        {
            folder.write(&format!("{root}/{name}"), text);
        }
    }
    for emit in ["spv", "c", "rust"] {
        let mut here = folder.command(&format!("build m.toml --out ../first-{emit} -j 1 --emit {emit}"));
        assert!(here.current_dir(folder.path("one")).output().unwrap().status.success());
        folder.succeed(&format!("build two/./deep/m.toml --out second-{emit} -j 7 --emit {emit}"));
        assert!(contents(&folder, &format!("first-{emit}")) == contents(&folder, &format!("second-{emit}")), "{emit}");
    }
}

#[test]
fn only_changed_files_are_replaced() {
    let manifest =
        |size| format!("sources = ['a.comp']\nvariants.x.defines.SIZE = 1\nvariants.y.defines.SIZE = {size}");
    let folder = Folder::with(&[("a.comp", SIZED), ("m.toml", &manifest(2))]);
    folder.succeed("build m.toml --out out");
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    fs::File::options().write(true).open(folder.path("out/a.x.spv")).unwrap().set_modified(long_ago).unwrap();
    fs::hard_link(folder.path("out/a.y.spv"), folder.path("earlier")).unwrap();
    folder.write("out/.a.x.spv.halfshade-new", "what a killed build left");
    folder.write("m.toml", manifest(3));
    assert!(folder.succeed("build m.toml --out out").out.ends_with("1 file written, 1 unchanged\n"));
    assert_eq!(fs::metadata(folder.path("out/a.x.spv")).unwrap().modified().unwrap(), long_ago);
    assert_eq!([folder.module("earlier"), folder.module("out/a.y.spv")].map(|it| it.workgroup_width()), [2, 3]);
    assert_eq!(folder.listing_of("out"), ["a.x.spv", "a.y.spv"]);
}

#[test]
fn a_shared_error_is_shown_once_and_changes_nothing() {
    let manifest = "sources = ['*.comp']\nprecision = 'all'";
    let folder = Folder::with(&[("p/a.comp", SQUARE), ("p/b.comp", DOUBTFUL), ("p/m.toml", manifest)]);
    assert_eq!(folder.succeed("build p/m.toml --out out").err.matches("warning").count(), 1);
    let before = contents(&folder, "out");
    folder.write("p/a.comp", SQUARE.replace("x *= x", "x += x"));
    folder.write("p/b.comp", "#version 450\n#if NCNN_fp16_packed\nint x = missing;\n#endif\nvoid main() {}");
    let run = folder.run("build p/m.toml --out out --depfile deps");
    assert_eq!((run.status, run.err.matches("error").count()), (1, 1), "{}", run.err);
    assert!(
        run.err.contains("p/b.comp:3") && run.err.contains("as fp16p, fp16pa, image_fp16p, image_fp16pa\n"),
        "{}",
        run.err
    );
    assert!(contents(&folder, "out") == before && !folder.path("deps").exists());
}

#[test]
fn one_depfile_covers_everything() {
    let manifest = "sources = ['s/*.comp']\ninclude_dirs = ['my lib']\nvariants.x = {}\nvariants.y.defines.Y = 1";
    let source = "#version 450\n#ifdef Y\n#include \"y.glsl\"\n#endif\nvoid main() {}";
    let folder = Folder::with(&[("p/s/a.comp", source), ("p/my lib/y.glsl", ""), ("p/m.toml", manifest)]);
    let inputs = "p/m.toml p/my\\ lib/y.glsl p/s/a.comp p/s\np/my\\ lib/y.glsl:\np/s/a.comp:\np/s:\n";
    folder.succeed("build p/m.toml --out out --depfile deps");
    assert_eq!(folder.text("deps"), format!("out/a.x.spv out/a.y.spv: {inputs}"));
    assert_eq!(folder.succeed("build p/m.toml --out out --depfile deps --stamp done -q").out, "");
    assert_eq!((folder.text("deps"), folder.text("done")), (format!("done: {inputs}"), String::new()));
    let listed = folder.succeed("build p/m.toml --out new --emit c --list").out;
    assert!(listed == "output new/a.spv.h\nfolder p/s\n" && !folder.path("new").exists(), "{listed}");
}

#[test]
fn a_killed_build_leaves_whole_files_and_the_next_completes_it() {
    let sizes: Vec<_> = (1..=400).collect();
    let folder = Folder::with(&[("m.toml", &format!("sources = ['a.comp']\naxes.SIZE = {sizes:?}"))]);
    let [old, new] = [("old", "void main"), ("new", "shared int added;\nvoid main")].map(|(name, main)| {
        folder.write("a.comp", SIZED.replace("void main", main));
        folder.succeed(&format!("build m.toml --out {name}"));
        contents(&folder, name)
    });
    // Each round kills at a later file, and every other one has files to replace.
    for (round, watched) in [1, 2, 40, 41, 150, 151, 300, 301].into_iter().enumerate() {
        let out = format!("round{round}");
        old.iter().filter(|_| round % 2 == 1).for_each(|(name, bytes)| folder.write(&format!("{out}/{name}"), bytes));
        let (mut child, name) =
            (folder.command(&format!("build m.toml --out {out}")).spawn().unwrap(), format!("a.{watched}.spv"));
        let has_news =
            || fs::read(folder.path(&out).join(&name)).is_ok_and(|bytes| !old.contains(&(name.clone(), bytes)));
        while !has_news() && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        for (name, bytes) in contents(&folder, &out) {
            let is_waiting = name.starts_with('.');
            let file = (name.trim_start_matches('.').trim_end_matches(".halfshade-new").to_owned(), bytes);
            let is_whole = new.contains(&file) || old.contains(&file);
            assert!(is_whole || (is_waiting && !cfg!(target_os = "linux")), "{out}/{name} is partial");
        }
        folder.succeed(&format!("build m.toml --out {out}"));
        assert!(contents(&folder, &out) == new, "{out}");
    }
}

#[test]
fn a_build_that_cannot_write_everything_changes_nothing() {
    let folder = Folder::with(&[("a.comp", SIZED), ("m.toml", "sources = '*.comp'\ndefines.SIZE = 1")]);
    folder.succeed("build m.toml --out out");
    let before = contents(&folder, "out");
    folder.write("m.toml", "sources = '*.comp'\ndefines.SIZE = 2");
    folder.write("b.comp", SIZED);
    let mut faults = vec!["--depfile none/x.d", "--stamp none/x", "--depfile out --stamp new", "--stamp out"];
    faults.extend(cfg!(target_os = "linux").then_some("--depfile /dev/full --stamp new"));
    for fault in faults {
        folder.refuse(&format!("build m.toml --out out {fault}"), "cannot write");
        assert!(contents(&folder, "out") == before, "{fault}");
    }
    fs::create_dir(folder.path("out/b.spv")).unwrap();
    folder.refuse("build m.toml --out out", "b.spv");
    fs::remove_dir(folder.path("out/b.spv")).unwrap();
    assert!(contents(&folder, "out") == before);
}

#[cfg(unix)]
#[test]
fn links_stay_and_the_longest_name_is_replaced() {
    let long = "n".repeat(250);
    let folder = Folder::with(&[("a.comp", SIZED), (&format!("{long}.comp"), SIZED), ("out/other", "")]);
    for (link, target) in [("out/a.spv", "../real.spv"), ("deps", "real.d")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    for size in [1, 2] {
        folder.write("m.toml", format!("sources = '*.comp'\ndefines.SIZE = {size}"));
        folder.succeed("build m.toml --out out --depfile deps");
        for name in ["real.spv", &format!("out/{long}.spv")] {
            assert_eq!(folder.module(name).workgroup_width(), size);
        }
    }
    assert!(folder.path("out/a.spv").is_symlink() && folder.text("real.d").contains("m.toml"));
}

#[test]
fn two_stars_keep_out_of_hidden_folders_and_circles_and_watch_no_build() {
    let files = [("s/a.comp", SIZED), (".git/b.comp", ""), ("out/deep/x", ""), ("build/CMakeFiles/x", "")];
    let folder = Folder::with(&files);
    folder.write("m.toml", r"sources = ['**/*.comp', 's\*.comp', '!*.bak']");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", folder.path("s/up")).unwrap();
    let listed = folder.succeed("build m.toml --out out --list").out.replace('\\', "/");
    assert_eq!(listed, "output out/a.spv\nfolder .\nfolder s\n");
}
