//! The preprocessor against C's, on what the two languages have in common: no `#` operator, no `?:` in conditions,
//! and no arithmetic that needs more than 32 bits.

use std::process::Command;

use fastrand::Rng;
use halfshade::{Compiler, Input, Options};

const CASES: u64 = 400;
/// Each function-like macro has as many parameters as its name says, in every definition.
const OBJECTS: [&str; 5] = ["A", "B", "C", "AB", "x1"];
const FUNCTIONS: [&str; 5] = ["F0", "F1", "G1", "F2", "F3"];
const PARAMETERS: [&str; 3] = ["p", "q", "r"];
/// The macros that conditions use. They are numbers or undefined.
const FLAGS: [&str; 3] = ["N", "M", "K"];

struct Writer(Rng);

fn arity(function: &str) -> usize {
    function[1..].parse().unwrap()
}

impl Writer {
    fn pick<'a>(&mut self, all: &[&'a str]) -> &'a str {
        all[self.0.usize(..all.len())]
    }

    fn gap(&mut self) -> &'static str {
        self.pick(&[" ", " ", " ", " ", "\t", "/* , ) \n */", " \\\n"])
    }

    fn tokens(&mut self, parameters: &[&str], depth: u32, is_body: bool) -> String {
        let mut text = String::new();
        for _ in 0..self.0.u32(..4) {
            let pasted = [parameters, &["A", "x", "F"]].concat();
            text += &match self.0.u32(..12) {
                0..=2 if !parameters.is_empty() => self.pick(parameters).into(),
                0..=3 => self.pick(&OBJECTS).into(),
                4 => self.pick(&FUNCTIONS).into(),
                5..=7 if depth > 0 => {
                    let name = self.pick(&FUNCTIONS);
                    let arguments: Vec<_> =
                        (0..arity(name)).map(|_| self.tokens(parameters, depth - 1, is_body)).collect();
                    format!(
                        "{name}{}({}{})",
                        self.pick(&["", " "]),
                        arguments.join(","),
                        if arity(name) == 1 { "y" } else { "" }
                    )
                }
                8 if depth > 0 => format!("({})", self.tokens(parameters, depth - 1, is_body)),
                9 if is_body => format!("{} ## {}", self.pick(&pasted), self.pick(&[parameters, &["B", "1"]].concat())),
                _ => self.pick(&["x", "y", "1", "20", "+", "<<", "==", ";", "[", "]", "N"]).into(),
            };
            text += self.gap();
        }
        text
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.0.u32(..if depth == 0 { 4 } else { 12 }) {
            0 => self.pick(&["0", "1", "2", "7", "010", "0xA"]).into(),
            1 => self.pick(&FLAGS).into(),
            2 => format!("defined {}", self.pick(&[&FLAGS[..], &OBJECTS].concat())),
            3 => format!("defined({})", self.pick(&FUNCTIONS)),
            4 => format!("{} {}", self.pick(&["!", "-", "+", "~"]), self.condition(depth - 1)),
            5 => format!("({})", self.condition(depth - 1)),
            6 => format!("({} {} {})", self.condition(depth - 1), self.pick(&["/", "%", "<<", ">>"]), self.0.u32(1..4)),
            _ => {
                let operators = ["+", "-", "*", "<", ">", "<=", ">=", "==", "!=", "&", "^", "|", "&&", "||"];
                format!("{} {} {}", self.condition(depth - 1), self.pick(&operators), self.condition(depth - 1))
            }
        }
    }

    fn lines(&mut self, count: u32, depth: u32) -> String {
        let mut text = String::new();
        for _ in 0..count {
            let (object, function, flag) = (self.pick(&OBJECTS), self.pick(&FUNCTIONS), self.pick(&FLAGS));
            let parameters = &PARAMETERS[..arity(function)];
            text += &match self.0.u32(..12) {
                0 | 1 => format!("#undef {object}\n#define {object} {}", self.tokens(&[], 2, true)),
                2..=4 => format!(
                    "#undef {function}\n# define {function}({}) {}",
                    parameters.join(", "),
                    self.tokens(parameters, 2, true)
                ),
                5 => format!("#undef {flag}\n#define {flag} {}", self.0.u32(..4)),
                6 if depth > 0 => {
                    let head =
                        [format!("if {}", self.condition(3)), format!("ifdef {object}"), format!("ifndef {flag}")];
                    let mut text =
                        format!("#{}\n{}", head[self.0.usize(..5).saturating_sub(2)], self.lines(2, depth - 1));
                    for _ in 0..self.0.u32(..3) {
                        text += &format!("#elif {}\n{}", self.condition(3), self.lines(2, depth - 1));
                    }
                    text + &format!("#else\n{}#endif", self.lines(2, depth - 1))
                }
                7 => format!("#if {}\nyes\n#endif // no", self.condition(3)),
                _ => self.tokens(&[], 3, false) + ";",
            };
            text += " \n";
        }
        text
    }
}

/// Names and numbers, and each other character alone.
fn tokens(text: &str) -> Vec<String> {
    let code = text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    let words =
        code.flat_map(|word| word.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()));
    words.map(|word| String::from_utf8_lossy(word).into()).collect()
}

#[test]
#[ignore = "needs cpp"]
fn macros_and_conditions_come_out_as_in_c() {
    let (folder, mut compiler, mut compared) = (tempfile::tempdir().unwrap(), Compiler::new(), 0);
    let path = folder.path().join("input.c");
    for seed in 0..CASES {
        let text = Writer(Rng::with_seed(seed)).lines(24, 2);
        std::fs::write(&path, &text).unwrap();
        let theirs =
            Command::new("cpp").args(["-P", "-undef", "-nostdinc"]).arg(&path).output().expect("cpp is on PATH");
        let text = format!("#version 460\n{text}");
        let ours = compiler.preprocess(Input::new("input.comp", &text), &Options::new()).map(|it| tokens(it.text()));
        // An empty list is no argument in GLSL, and an empty one in C.
        if theirs.status.success() && !ours.as_ref().is_err_and(|error| error.to_string().contains("1 argument, not 0"))
        {
            let ours = ours.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
            assert_eq!(
                ours.join(" "),
                tokens(&String::from_utf8_lossy(&theirs.stdout)).join(" "),
                "seed {seed}:\n{text}"
            );
            compared += 1;
        }
    }
    assert!(compared > CASES / 2, "cpp takes only {compared} inputs");
}
