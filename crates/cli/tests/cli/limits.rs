//! Each limit of the manuals for the program: input at the limit is taken, and input just past it is refused.

use halfshade::dis::{Style, disassemble};
use halfshade::{Compiler, Input, Options};
use halfshade_build::{Build, Emit};

use crate::{EMPTY, Folder};

/// `attempt` takes a size, of which `most` is the greatest that the limit allows.
#[track_caller]
fn check<T, E: ToString>(most: usize, words: &str, mut attempt: impl FnMut(usize) -> Result<T, E>) {
    assert_eq!(attempt(most).err().map(|error| error.to_string()), None, "{words}");
    let message = attempt(most + 1).err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(words), "{words}: {message}");
}

#[track_caller]
fn check_manifest(folder: &Folder, most: usize, words: &str, text: impl Fn(usize) -> String) {
    check(most, words, |size| Build::from_text(folder.path("m.toml"), &text(size), Emit::Spirv));
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

fn numbers(count: usize) -> String {
    format!("{:?}", Vec::from_iter(0..count))
}

const SOURCE: &str = "sources = 'a.comp'\n";

#[test]
fn the_text_of_a_manifest() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    check_manifest(&folder, (2 << 20) - SOURCE.len(), "limit of 2 MiB", |size| SOURCE.to_owned() + &"#".repeat(size));
    check_manifest(&folder, 249_999, "limit of 250000", |size| format!("{SOURCE}#{}", ".".repeat(size)));
    // No key takes such a value, so at best the parser gets as far as the key.
    check(80, "limit of 80", |depth| {
        let text = format!("{SOURCE}deep = {}{}", "[".repeat(depth), "]".repeat(depth));
        let failure = Build::from_text(folder.path("m.toml"), &text, Emit::Spirv).err().unwrap();
        if failure.to_string().contains("unknown key `deep`") { Ok(()) } else { Err(failure) }
    });
}

#[test]
fn the_variants_of_a_manifest() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    check_manifest(&folder, 16_384, "limit of 16384", |count| format!("{SOURCE}axes.A = {}", numbers(count)));
    check_manifest(&folder, 64, "limit of 64", |steps| {
        format!("{SOURCE}variants.v0 = {{}}\n") + &each(steps, |n| format!("variants.v{}.extends = 'v{n}'\n", n + 1))
    });
    check_manifest(&folder, 1024, "limit of 1024", |count| {
        each(count, |n| format!("axes.A{n} = 0\n")) + &format!("[[groups]]\n{SOURCE}axes = []")
    });
    check_manifest(&folder, 255, "limit of 255", |length| format!("{SOURCE}axes.{} = 0", "A".repeat(length)));
    check_manifest(&folder, 254, "limit of 255", |length| format!("{SOURCE}variants.{} = {{}}", "v".repeat(length)));
    // 128 variants of 1 MiB: the preamble, and a name of three letters, each with 64 bytes more.
    check_manifest(&folder, (1 << 20) - 131, "limit of 128 MiB", |length| {
        format!("{SOURCE}preamble = '{}'\n", " ".repeat(length)) + &each(128, |n| format!("variants.{n:03} = {{}}\n"))
    });
    check_manifest(&folder, 1000, "limit of 10000000", |rules| {
        format!("{SOURCE}axes.A = {}\nexclude = [{}]", numbers(10_000), "{ A = 0 },".repeat(rules))
    });
}

#[test]
fn the_modules_of_a_manifest() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    (0..1000).for_each(|n| folder.write(&format!("{n}.vert"), ""));
    check_manifest(&folder, 0, "limit of 1000000", |more| {
        format!("sources = '*.vert'\naxes.A = {}\n", numbers(1000))
            + &format!("[[groups]]\n{SOURCE}axes = []").repeat(more)
    });
}

#[test]
fn the_names_of_a_manifest() {
    let folder = Folder::with(&[]);
    // Each source has 2 MiB of names: 16,384 variants, with 123 bytes of its own and 5 of theirs.
    check(32, "limit of 64 MiB", |count| {
        (0..count).for_each(|n| folder.write(&format!("{n:0123}.comp"), ""));
        let text = format!("sources = '*.comp'\naxes.A = {:?}", Vec::from_iter(10_000..26_384));
        Build::from_text(folder.path("m.toml"), &text, Emit::Spirv)
    });
}

#[test]
fn the_patterns_of_a_manifest() {
    let folder = Folder::with(&[("a.comp", EMPTY)]);
    (0..1000).for_each(|n| folder.write(&format!("files/{n}"), ""));
    (0..100).for_each(|n| folder.write(&format!("folders/{n}/x"), ""));
    check_manifest(&folder, 1024, "limit of 1024", |length| format!("sources = '.{}a.comp'", "/".repeat(length - 7)));
    let repeated = |pattern: &str, count| format!("sources = ['a.comp', {}]", format!("'{pattern}',").repeat(count));
    check_manifest(&folder, 1000, "limit of 100000", |count| repeated("!folders/*/x", count));
    check_manifest(&folder, 4000, "limit of 4000000", |count| repeated("!files/z*", count));
}

#[test]
fn the_messages_of_a_build() {
    let text = format!("#version 450\n{}void main() {{}}", "#extension GL_TEST_absent : enable\n".repeat(50));
    let folder = Folder::with(&[("a.comp", &text)]);
    check(2000, "limit of 100000", |count| {
        let build = Build::from_text(folder.path("m.toml"), &format!("{SOURCE}axes.A = {}", numbers(count)), Emit::C);
        let warnings = build.unwrap().run(&folder.path("out"), || {}).unwrap().warnings;
        warnings.get(50).map_or(Ok(()), |last| Err(last.render(false)))
    });
}

#[test]
fn reflection() {
    let reflect = |text: String| {
        let text = format!("#version 450\n{text}\nvoid main() {{}}");
        Compiler::new().reflect(Input::new("a.comp", &text), &Options::new()).map(drop)
    };
    // 250 times a member with 998 members and a dimension.
    check(0, "limit of 250000", |more| {
        let (inner, outer) = (each(998, |n| format!("float f{n};")), each(250, |n| format!("S s{n}[1];")));
        reflect(format!(
            "struct S {{ {inner} }};\nlayout(binding = 0) uniform B {{ {outer} {} }};",
            "int x;".repeat(more)
        ))
    });
    // Each S takes 1 MiB and 37 bytes: 1,024 members with a name of 957 bytes, the type `f32` and two levels.
    check(127, "limit of 128 MiB", |count| {
        let (inner, outer) = (each(1024, |n| format!("float f{n:0956};")), each(count, |n| format!("S s{n:03};")));
        reflect(format!("struct S {{ {inner} }};\nlayout(binding = 0) buffer B {{ {outer} }};"))
    });
}

#[test]
fn disassembly() {
    const HEADER: [u32; 5] = [0x0723_0203, 0x1_0000, 0, 3, 0];
    const NOP: u32 = 1 << 16;
    let letters = |count| [vec![0x6161_6161; count], vec![0]].concat();
    let instruction =
        |opcode: u32, operands: &[u32]| [&[(operands.len() as u32 + 1) << 16 | opcode], operands].concat();
    check(1_000_000, "limit of 1000000", |count| {
        disassemble(&[&HEADER[..], &vec![NOP; count]].concat(), Style::RawIds)
    });
    check(4 << 20, "limit of 16 MiB", |length| {
        let mut words = [&HEADER[..], &instruction(2, &letters(32_766)).repeat(127)].concat();
        words.resize(length, NOP);
        disassemble(&words, Style::RawIds)
    });
    // Each use takes 4,094 bytes.
    check(32_783, "limit of 128 MiB", |uses| {
        let name = instruction(5, &[vec![1], letters(1023)].concat());
        disassemble(
            &[&HEADER[..], &name, &instruction(30, &[vec![2], vec![1; uses - 2]].concat())].concat(),
            Style::SpirvDis,
        )
    });
}

#[test]
fn files_of_a_command_line() {
    let folder = Folder::with(&[("a.comp", EMPTY), ("none", "")]);
    let run = |line: &str| Some(folder.run(line)).filter(|run| run.status != 0).map_or(Ok(()), |run| Err(run.err));
    check(100, "limit of 100", |count| run(&format!("glslc a.comp {}", "@none ".repeat(count))));
    check(64 << 20, "limit of 64 MiB", |size| {
        folder.write("spaces", " ".repeat(size));
        halfshade::read_file(folder.path("spaces"))
    });
}
