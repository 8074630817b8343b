//! Sources, and the tokens, values or errors that they must give.

use halfshade_ir::Scalar;

use super::*;
use crate::options::IncludeRequest;

struct Headers;

impl Includer for Headers {
    fn include(&mut self, request: IncludeRequest) -> Result<Source<'_>, String> {
        let headers = [
            ("plain.h", "p __LINE__"),
            ("dir\\n.h", "\u{feff}windows\r\n"),
            ("once.h", "#pragma once\nonce"),
            ("guard.h", "// c\n#ifndef G\n#define G\ng\n#endif\n"),
            ("tail.h", "#ifndef T\n#define T\n#endif\ntail"),
            ("else.h", "#ifndef E\n#define E\nfirst\n#else\nagain\n#endif"),
            ("self.h", "#include \"self.h\""),
            ("empty.h", ""),
            ("open.h", "\n#if 1"),
        ];
        let (name, text) = headers.into_iter().find(|header| header.0 == request.path).ok_or("no such file")?;
        Ok(Source { name, text })
    }
}

fn options() -> Options {
    Options { include_by_default: true, ..Options::default() }
}

/// Also checks that shared tokens make no difference.
fn run_with(text: &str, options: &Options) -> Preprocessor {
    let mut preprocessor = Preprocessor::default();
    let mut outcome = |options: &Options| {
        preprocessor.begin();
        preprocessor.run(Source { name: "main", text }, Stage::Compute, options, &mut Headers);
        let tokens = preprocessor.tokens.iter().map(|&token| (token.kind, token.span(), preprocessor.joined(&[token])));
        (tokens.collect::<Vec<_>>(), preprocessor.numbers.clone(), messages(&preprocessor))
    };
    let sharing = Options { share_tokens: true, ..options.clone() };
    let shared = [outcome(&sharing), outcome(&sharing)];
    let alone = outcome(options);
    assert!(shared.iter().all(|shared| *shared == alone), "shared tokens change {text:.200}");
    preprocessor
}

/// The body starts on line 2.
fn run(body: &str) -> Preprocessor {
    run_with(&format!("#version 450\n{body}"), &options())
}

fn messages(preprocessor: &Preprocessor) -> Vec<String> {
    let show = |(_, diagnostic): &(u32, Diagnostic)| {
        let sources = &preprocessor.sources;
        let place = diagnostic.span.map(|span| sources.locate(sources.site(span).start));
        place.map_or(String::new(), |place| format!("{}:{}: ", place.file, place.line)) + &diagnostic.message
    };
    preprocessor.diagnostics.iter().map(show).collect()
}

/// The tokens of a run without errors, with numbers as their bits.
fn words(preprocessor: &Preprocessor) -> String {
    assert_eq!(messages(preprocessor), [""; 0]);
    let (end, tokens) = preprocessor.tokens.split_last().unwrap();
    assert_eq!(end.kind, Kind::End);
    let word = |&token: &Token| match token.kind {
        Kind::Number => preprocessor.numbers[token.value as usize].bits.to_string(),
        _ => preprocessor.joined(&[token]),
    };
    tokens.iter().map(word).collect::<Vec<_>>().join(" ")
}

const VALID: &[(&str, &str)] = &[
    ("a>>=b[[c]]...d::e^^f 0x1e+1", "a >>= b [ [ c ] ] ... d :: e ^^ f 30 + 1"),
    ("abcdefgh abcdefghi abcdefg_0123456789Z[", "abcdefgh abcdefghi abcdefg_0123456789Z ["),
    ("a/* é \n#error */b// \\\nc\nd", "a b d"),
    ("na\\\nme 1\\\n\\\n2 +\\\n= /\\\n* x *\\\n/ ..\\\n. \"a\\\nb\"", "name 12 += ... \"ab\""),
    ("#def\\\nine A\\\n(x) x \\\n + 1\nA(2)", "2 + 1"),
    (" /* */ # /* */ define A 1 /*\n*/ 2 // 3\nA\n#\n", "1 2"),
    ("#define S \"/*\"\nS\n/**/", "\"/*\""),
    ("#define A (x)\n#define F() 1\nA F F\n(\n)", "( x ) F 1"),
    ("#define F(a, b) b a\nF((1, 2), ) F(F(3, 4), 5)", "( 1 , 2 ) 5 4 3"),
    ("#define A A B\n#define B A\nA", "A A"),
    ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
    ("#define I(x) x\n#define A I(A\nA)", "A"),
    ("#define C(a, b) a##b\n#define AB 7\n#define A 1\nC(A, B) C(, A) C(,) C(x, 2D) C(1, u) C(<, <=)", "7 1 x2D 1 <<="),
    ("#define C(a, b, c) a##b##c\nC(x y, , z w)", "x yz w"),
    ("#define S(x) #x\n#define A 1\nS( A  +\"\\n\" )", r#""A +\"\\n\"""#),
    (r#""\x41\101\t""#, r#""AA\t""#),
    ("#define A(x) x  + 1\n#define A(x) x /**/ + 1 \n#undef A\n#define A 2\nA", "2"),
    ("#define UNUSED $ ' 09\n#define K(x)\nK(@)", ""),
    ("#if 0\n#if 1\n#else\nno\n#endif\n#elif 2 > 1\nyes\n#elif 1 / 0\n#else\nno\n#endif", "yes"),
    ("#if 0\n/*\n#endif\n*/ x #endif \"/*\"\n// \\\n#endif\nx \\\n#endif\n /**/ #else\nyes\n#endif", "yes"),
    ("#if 1 + 2 * 3 == 7 && -1 < 0 && -1 > 0u && ~0 == -1 && 1 << 4 >> 2 == 4 && 7 % 4 == 3\nyes\n#endif", "yes"),
    ("#if (1 | 2 ^ 3 & 4) == 3 && 010 == 8 && !NONE && (1 || 1 / 0)\nyes\n#endif", "yes"),
    ("#define A B\n#if defined A && defined(A) && !defined B\nyes\n#endif", "yes"),
    ("#define G(a, b) a##b\n#define ON 1\n#if G(O, N)\nyes\n#endif", "yes"),
    ("#define F(x) 1\n#if F\nno\n#endif\n(", "("),
    ("__VERSION__ VULKAN GL_SPIRV GL_ES GL_core_profile GL_COMPUTE_SHADER", "450 100 GL_SPIRV GL_ES 1 1"),
    ("GL_EXT_shader_16bit_storage GL_OES_texture_3D\n#undef VULKAN\nVULKAN", "1 GL_OES_texture_3D VULKAN"),
    ("#define L __LINE__\nL __FILE__\n#line 2 * 10 3\nL __FILE__\n#line 9 \"c:\\x\"\n\nL", "3 0 20 3 10"),
    ("#include \"plain.h\"\n#include <dir\\n.h>\n__LINE__", "p 1 windows 4"),
    ("#include \"once.h\"\n#include \"once.h\"", "once"),
    ("#include \"guard.h\"\n#include \"guard.h\"\n#undef G\n#include \"guard.h\"", "g g"),
    ("#include \"tail.h\"\n#include \"tail.h\"\n#include \"else.h\"\n#include \"else.h\"", "tail tail first again"),
    ("#pragma anything $\n#pragma optimize(off)\nx", "x"),
];

#[test]
fn valid_sources_give_their_tokens_however_they_are_saved() {
    for &(body, expected) in VALID {
        for newline in ["\n", "\r\n", "\r"] {
            let text = format!("\u{feff}#version 450\n{body}").replace('\n', newline);
            assert_eq!(words(&run_with(&text, &options())), expected, "{text:?}");
        }
    }
}

#[test]
fn a_listing_gives_the_same_tokens_on_the_same_lines() {
    let lines = |run: &Preprocessor| {
        let places = run.tokens.iter().map(|token| run.sources.locate(run.sources.site(token.span()).start));
        places.take(run.tokens.len() - 1).map(|place| (place.file.to_owned(), place.line)).collect::<Vec<_>>()
    };
    for &(body, expected) in VALID {
        let file = Source { name: "main", text: &format!("#version 450\n{body}") };
        let listing = Preprocessor::default().list(file, Stage::Compute, &options(), &mut Headers);
        let again = run_with(&listing, &Options::default());
        assert_eq!(words(&again), expected, "{listing}");
        assert_eq!(lines(&again), lines(&run(body)), "{listing}");
    }
}

#[test]
fn one_preprocessor_forgets_each_file_and_survives_any_truncation() {
    let mut preprocessor = Preprocessor::default();
    for &(body, expected) in VALID {
        let text = format!("#version 450\n{body}");
        for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
            preprocessor.begin();
            preprocessor.run(Source { name: "main", text: &text[..end] }, Stage::Compute, &options(), &mut Headers);
            assert!(!preprocessor.fatal || !messages(&preprocessor).is_empty());
        }
        assert_eq!(words(&preprocessor), expected);
    }
}

#[test]
fn faults_are_reported_on_their_lines() {
    let cases: &[(&str, &[&str])] = &[
        ("@\né\nx #", &["main:2: unexpected character `@`", "main:3: unexpected character `é`", "main:4: `#` must"]),
        ("09\n4294967296\n1f\n0x\n1.0e", &[":2: `09`", "32 bits", "decimal point", ":5: `0x`", ":6: `1.0e`"]),
        ("1.0hf\n1s\n1ul\n1.0fe2m1", &[":2: the suffix", ":3: the suffix", ":4: the suffix", ":5: the suffix"]),
        ("\"a\n\"\\q\"\n/*", &[":2: this string has no", ":3: this string has an invalid", ":4: this comment"]),
        ("#define A 1+1\n#define A 1 + 1\n#define VULKAN 1", &[":3: macro `A` is redefined", ":4: macro `VULKAN`"]),
        ("#define GL_x\n#undef defined\n#define 1", &[":2: `GL_x` is reserved", ":3: `defined`", ":4: expected"]),
        ("#define F(a, a)\n#define G(a,)", &[":2: two parameters", ":3: expected the name"]),
        ("#define F(a) a\nF(1, 2)\nF(\n#if 1\n#endif\nF(", &[":3: macro `F` takes 1", "interrupted", "no closing"]),
        ("#define C(a, b) a##b\n#define D C(+, x)\n\nD", &[":5: `##` cannot make one token of `+` and `x`"]),
        ("#if 1 / 0\n#elif (1\n#elif 1.0\n#elif\n#endif", &[":2: division", ":3: expected `)`", ":4: `1.0`", ":5: "]),
        ("#endif\n#if 1\n#else\n#else\n#endif x", &[":2: `#endif` has no", ":5: `#else` comes after", ":6: expected"]),
        ("#include \"open.h\"\n#endif", &["open.h:2: `#if` has no `#endif`"]),
        ("#include \"none.h\"", &[":2: cannot include `none.h`: no such file"]),
        ("#foo\n#version 450\n#error it's  bad\n@", &[":2: `foo`", ":3: `#version`", ":4: #error it's bad"]),
        ("#line 7 \"a\\\"b\"\n#extension GL_X : require", &["a\"b:7: extension not supported: GL_X"]),
        ("#line 7 \"other\"\n#extension GL_X : require", &["other:7: extension not supported: GL_X"]),
        ("#extension all : enable\n#extension GL_EXT_ray_tracing : require", &[":2: `all`", "needs SPIR-V 1.4"]),
    ];
    for &(body, expected) in cases {
        let found = messages(&run(body));
        let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(all, part)| all.contains(part));
        assert!(agree, "{body:?} gave {found:#?}");
    }
}

#[test]
fn versions_suit_the_target_and_the_stage() {
    for (text, fault) in [
        ("// c\n\n # version 460 core", None),
        ("#version 310 es", None),
        ("", Some("must start with `#version`")),
        ("x\n#version 450", Some("main:2: a shader must start")),
        ("#version 451", Some("not a version")),
        ("#version 310", Some("needs the profile `es`")),
        ("\n#version 310 es", Some("first line")),
        ("#version 300 es", Some("`#version 310 es` or later")),
        ("#version 410", Some("compute shaders need `#version 420`")),
        ("#version 450 compatibility", Some("no compatibility profile")),
    ] {
        let found = messages(&run_with(text, &options())).concat();
        assert!(fault.map_or(found.is_empty(), |fault| found.contains(fault)), "{text:?} gave {found}");
    }
    let forced_version = Some(Version { number: 440, ..Version::default() });
    assert_eq!(words(&run_with("#version 110\n__VERSION__", &Options { forced_version, ..options() })), "440");
}

#[test]
fn literals_are_rounded_once() {
    use Scalar::*;
    for (literal, scalar, bits) in [
        ("4294967295", I32, 0xffff_ffff),
        ("017U", U32, 15),
        ("0xFFFFus", U16, 0xffff),
        ("18446744073709551615UL", U64, u64::MAX),
        ("09.5", F32, 9.5_f32.to_bits().into()),
        ("1e40f", F32, 0x7f80_0000),
        ("1.00000005960464477539062500001", F32, 0x3f80_0001),
        (".1LF", F64, 0.1_f64.to_bits()),
        ("0.hf", F16, 0),
        ("1.00048828125hf", F16, 0x3c00),
        ("1.00048828125000000000000001hf", F16, 0x3c01),
        ("1.00146484375hf", F16, 0x3c02),
        ("100146484374999999999999999e-26hf", F16, 0x3c01),
    ] {
        let run = run(&format!("#extension GL_EXT_shader_explicit_arithmetic_types : enable\n{literal}"));
        assert_eq!((messages(&run), &run.numbers[..]), (vec![], &[Number { scalar, bits }][..]), "{literal}");
    }
}

#[test]
fn the_preamble_and_directives_reach_the_parser_in_order() {
    let preamble = "#define F(x) x x\n#extension GL_EXT_buffer_reference2 : require\n".into();
    let text = "#version 450\nF(a)\n#pragma use_storage_buffer\nb\n#extension all : disable\n";
    let run = run_with(text, &Options { preamble, ..Options::default() });
    assert_eq!(words(&run), "a a b");
    let enabled = ExtSet::of(&[Ext::EXT_buffer_reference, Ext::EXT_buffer_reference2]);
    let expected = [
        (0, Directive::Extensions(enabled)),
        (2, Directive::Pragma(Pragma::UseStorageBuffer)),
        (3, Directive::Extensions(ExtSet::EMPTY)),
    ];
    assert_eq!(run.directives, expected);
}

#[test]
fn limits_hold_on_a_small_stack() {
    fn calls(depth: usize) -> String {
        format!("{}1{}", "F(".repeat(depth), ")".repeat(depth))
    }
    fn condition(depth: usize, core: &str) -> String {
        format!("#define F(x) x\n#if {}{core}{}\n#endif", "(".repeat(depth), ")".repeat(depth))
    }
    fn doubling(times: usize) -> String {
        format!("#define F(x) x x\n{}", calls(times))
    }
    let parameters = |count| format!("#define F(x{})", (1..count).map(|n| format!(",x{n}")).collect::<String>());
    let includes = |count| "#include \"empty.h\"\n".repeat(count);
    let cases = [
        (MAX_SOURCE_BYTES, " ".repeat(MAX_SOURCE_BYTES - 13), " ".repeat(MAX_SOURCE_BYTES)),
        (MAX_TOKEN_LENGTH, "a".repeat(MAX_TOKEN_LENGTH), "a".repeat(MAX_TOKEN_LENGTH + 1)),
        (MAX_MACRO_PARAMETERS, parameters(MAX_MACRO_PARAMETERS), parameters(MAX_MACRO_PARAMETERS + 1)),
        (MAX_INCLUDES, includes(MAX_INCLUDES), includes(MAX_INCLUDES + 1)),
        (MAX_INCLUDE_DEPTH, includes(1), "#include \"self.h\"".into()),
        (MAX_EXPANDED_TOKENS, doubling(20), doubling(64)),
        (MAX_MACRO_NESTING, condition(0, &calls(MAX_MACRO_NESTING)), condition(0, &calls(MAX_MACRO_NESTING + 1))),
        (
            MAX_CONDITION_NESTING,
            condition(MAX_CONDITION_NESTING, &calls(MAX_MACRO_NESTING)),
            condition(MAX_CONDITION_NESTING + 1, "1"),
        ),
        (MAX_DIAGNOSTICS, String::new(), "@".repeat(MAX_DIAGNOSTICS + 1)),
    ];
    let check = move || {
        for (limit, within, past) in cases {
            assert_eq!(messages(&run(&within)), [""; 0]);
            let run = run(&past);
            assert!(run.fatal && messages(&run).last().unwrap().ends_with(&format!("limit of {limit}")), "{limit}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
}
