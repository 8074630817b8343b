//! Runs the program as its users do, each test in a folder of its own.

mod build;
mod dis;
mod embedding;
mod files;
mod glslang;
mod glslc;
mod hlsl;
mod limits;
mod manifest;
mod mapping;
mod native;
mod reflect;
mod rewrites;
mod wgsl;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_halfshade");
const EMPTY: &str = "#version 450\nvoid main() {}\n";
/// Has an error on line 3 and one on line 4.
const FAULTY: &str = "#version 450\nvoid main() {\n    first = 1;\n    second = 2;\n}\n";
/// Has a warning on line 2.
const DOUBTFUL: &str = "#version 450\n#extension GL_TEST_absent : enable\nvoid main() {}\n";
/// Its workgroup size is `SIZE`.
const SIZED: &str = "#version 450\nlayout(local_size_x = SIZE) in;\nvoid main() {}\n";

struct Folder(tempfile::TempDir);

struct Run {
    status: i32,
    bytes: Vec<u8>,
    out: String,
    err: String,
}

impl Folder {
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn module(&self, name: &str) -> Module {
        Module::new(&self.read(name))
    }

    fn listing(&self) -> Vec<String> {
        self.listing_of("")
    }

    fn listing_of(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `line` is split as a shell would split it.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Run {
        finish(&mut self.command(line), "")
    }

    #[track_caller]
    fn succeed(&self, line: &str) -> Run {
        let run = self.run(line);
        assert_eq!(run.status, 0, "{line}: {}", run.err);
        run
    }

    /// Runs another program in the folder, and returns what it prints.
    fn tool(&self, line: &str) -> String {
        let words = shlex::split(line).unwrap();
        let program = if words[0].starts_with("./") { self.path(&words[0]) } else { words[0].clone().into() };
        let output = Command::new(program).args(&words[1..]).current_dir(self.path("")).output().unwrap();
        let (out, err) = (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
        assert!(output.status.success(), "{line}: {out}{err}");
        out.into()
    }

    /// Checks that a run fails with status 1, says `words` and makes no file.
    #[track_caller]
    fn refuse(&self, line: &str, words: &str) {
        self.fail(1, line, words);
    }

    /// The same for a wrong command line of halfshade's own, whose status is 2.
    #[track_caller]
    fn misuse(&self, line: &str, words: &str) {
        self.fail(2, line, words);
    }

    #[track_caller]
    fn fail(&self, status: i32, line: &str, words: &str) {
        let before = self.listing();
        let run = self.run(line);
        assert!(run.status == status && run.err.contains(words), "{line}: status {}: {}", run.status, run.err);
        assert_eq!(self.listing(), before, "{line}");
    }
}

fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let (out, err) = (String::from_utf8_lossy(&output.stdout).into(), String::from_utf8_lossy(&output.stderr).into());
    Run { status: output.status.code().expect("it was killed"), bytes: output.stdout, out, err }
}

#[derive(Debug, PartialEq)]
struct Module(Vec<u32>);

const VERTEX: u32 = 0;
const FRAGMENT: u32 = 4;
const COMPUTE: u32 = 5;
const LOCATION: u32 = 30;
const BINDING: u32 = 33;
const SET: u32 = 34;

impl Module {
    fn new(bytes: &[u8]) -> Module {
        assert!(bytes.starts_with(&0x0723_0203_u32.to_le_bytes()), "it is not SPIR-V");
        Module(bytes.chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect())
    }

    fn from_numbers(list: &str) -> Module {
        let parse = |number: &str| u32::from_str_radix(number.trim().strip_prefix("0x").unwrap(), 16).unwrap();
        Module(list.split(',').map(parse).collect())
    }

    fn minor_version(&self) -> u32 {
        self.0[1] >> 8 & 0xff
    }

    /// The operands of each instruction with this opcode.
    fn all(&self, opcode: u32) -> impl Iterator<Item = &[u32]> {
        let length = |at: usize| (self.0[at] >> 16) as usize;
        let starts = std::iter::successors(Some(5), move |&at| Some(at + length(at)).filter(|&at| at < self.0.len()));
        starts.filter(move |&at| self.0[at] & 0xffff == opcode).map(move |at| &self.0[at + 1..at + length(at)])
    }

    /// The execution model, and the name.
    fn entry_point(&self) -> (u32, String) {
        let operands = self.all(15).next().unwrap();
        (operands[0], string(&operands[2..]))
    }

    fn workgroup_width(&self) -> u32 {
        let mode = self.all(16).chain(self.all(331)).find(|operands| matches!(operands[1], 17 | 38)).unwrap();
        if mode[1] == 17 { mode[2] } else { self.all(43).find(|constant| constant[1] == mode[2]).unwrap()[2] }
    }

    fn has_names(&self) -> bool {
        self.all(5).next().is_some()
    }

    /// `NAME=NUMBER` for each variable with this decoration, in the order of the names.
    fn numbers(&self, decoration: u32) -> String {
        let name = |id: u32| string(&self.all(5).find(|operands| operands[0] == id).unwrap()[1..]);
        let found = self.all(71).filter(|operands| operands[1] == decoration);
        let mut pairs: Vec<_> = found.map(|operands| format!("{}={}", name(operands[0]), operands[2])).collect();
        pairs.sort();
        pairs.join(" ")
    }
}

fn string(words: &[u32]) -> String {
    String::from_utf8(words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()).unwrap()
}
