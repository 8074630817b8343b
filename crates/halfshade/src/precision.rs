//! The built-in precision variants: one shader source, with its storage and arithmetic types left to macros.
//!
//! The vocabulary is ncnn's. Each definition follows from three rules: how values are stored, the type that they are
//! computed in, and how many of them an element holds.

use std::fmt;
use std::str::FromStr;

use crate::Options;

/// How values lie in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Storage {
    Float,
    /// Two halves in a `uint`, which any device can unpack. A single value stays a `float`.
    Packed,
    Half,
}

/// One of the ten variants, such as `fp16s` or `image_fp16pa`. It is made by parsing its name.
///
/// ```
/// let text = "#version 450
///     layout(binding = 0) buffer Data { sfpvec4 data[]; };
///     void main() { afpvec4 v = buffer_ld4(data, 0); buffer_st4(data, 0, v * v); }";
/// let mut options = halfshade::Options::new();
/// options.precision("fp16p".parse()?);
/// halfshade::Compiler::new().compile(halfshade::Input::new("square.comp", text), &options)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Precision {
    image: bool,
    storage: Storage,
    half_arithmetic: bool,
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (image, arithmetic) = (if self.image { "image_" } else { "" }, if self.half_arithmetic { "a" } else { "" });
        match self.storage {
            Storage::Float => f.write_str(if self.image { "image" } else { "fp32" }),
            Storage::Packed => write!(f, "{image}fp16p{arithmetic}"),
            Storage::Half => write!(f, "{image}fp16s{arithmetic}"),
        }
    }
}

impl FromStr for Precision {
    type Err = String;

    fn from_str(name: &str) -> Result<Precision, String> {
        Precision::all().find(|precision| precision.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = Precision::all().map(|precision| precision.to_string()).collect();
            format!("`{name}` is not a precision variant; they are {}", names.join(", "))
        })
    }
}

impl Options {
    /// Defines the macros of a precision variant.
    pub fn precision(&mut self, precision: Precision) -> &mut Options {
        precision.define(&mut |name, value| _ = self.define(name, value));
        self
    }
}

type Define<'a> = &'a mut dyn FnMut(&str, &str);

const LANES: [char; 4] = ['r', 'g', 'b', 'a'];
/// The members of the struct in which a shader keeps eight halves, where it may not declare a matrix of them.
const HALVES: [&str; 2] = ["abcd", "efgh"];

/// The type of `width` floats. Eight are a matrix of two columns, and sixteen one of four.
fn float_type(half: bool, width: usize) -> &'static str {
    let names = match width {
        1 => ["float", "float16_t"],
        2 => ["vec2", "f16vec2"],
        4 => ["vec4", "f16vec4"],
        8 => ["mat2x4", "f16mat2x4"],
        _ => ["mat4", "f16mat4"],
    };
    names[usize::from(half)]
}

/// `value` as halves or as floats, given which it is now.
fn convert(from_half: bool, to_half: bool, width: usize, value: &str) -> String {
    if from_half == to_half { value.into() } else { format!("{}({value})", float_type(to_half, width)) }
}

fn construct(ty: &str, parts: impl IntoIterator<Item = String>) -> String {
    format!("{ty}({})", parts.into_iter().collect::<Vec<_>>().join(","))
}

/// Index `n` of a list that is given as one `ivec` parameter, or as two for more than four.
fn index(name: &str, count: usize, n: usize) -> String {
    format!("{name}{}{}.{}", if n >= 4 { "i" } else { "" }, count.min(4), LANES[n % 4])
}

/// The parameters that [`index`] refers to.
fn indices(name: &str, count: usize) -> String {
    if count > 4 { format!("{name}4,{name}i4") } else { format!("{name}{count}") }
}

impl Precision {
    /// The ten variants: `fp32`, `fp16p`, `fp16pa`, `fp16s` and `fp16sa`, and then the same with images.
    pub fn all() -> impl Iterator<Item = Precision> {
        use Storage::*;
        let forms = [(Float, false), (Packed, false), (Packed, true), (Half, false), (Half, true)];
        [false, true].into_iter().flat_map(move |image| {
            forms.map(|(storage, half_arithmetic)| Precision { image, storage, half_arithmetic })
        })
    }

    /// Whether the shader's data is in images, so that it has other bindings than the variants with buffers.
    pub fn uses_images(self) -> bool {
        self.image
    }

    /// Calls `define` with the name and parameters, and the body, of each macro.
    pub fn define(self, define: &mut dyn FnMut(&str, &str)) {
        for (suffix, width) in [("", 1), ("vec2", 2), ("vec4", 4), ("vec8", 8), ("mat4", 16)] {
            if let Some(ty) = self.stored_type(width) {
                define(&format!("sfp{suffix}"), ty);
            }
            define(&format!("afp{suffix}"), float_type(self.half_arithmetic, width));
        }
        self.define_buffer_access(define);
        if self.image {
            self.define_image_access(define);
        }
        if self.stored_type(16).is_some() || (self.image && self.storage == Storage::Half) {
            define("sfp2afpmat4(v)", "(v)");
            define("afp2sfpmat4(v)", "(v)");
        }
        define("psc(x)", "(x==0?p.x:x)");
        let flags = [
            ("NCNN_image_shader", self.image),
            ("NCNN_fp16_packed", self.storage == Storage::Packed),
            ("NCNN_fp16_storage", self.storage == Storage::Half),
            ("NCNN_fp16_arithmetic", self.half_arithmetic),
        ];
        flags.iter().filter(|flag| flag.1).for_each(|flag| define(flag.0, "1"));
    }

    /// Whether halves can be loaded, stored and converted, but not put together.
    fn is_storage_only(self) -> bool {
        self.storage == Storage::Half && !self.half_arithmetic
    }

    fn stored_type(self, width: usize) -> Option<&'static str> {
        match (self.storage, width) {
            (Storage::Packed, 2) => Some("uint"),
            (Storage::Packed, 4) => Some("uvec2"),
            (Storage::Packed, 8) => Some("uvec4"),
            (Storage::Packed, 16) => None,
            (_, 8..) if self.is_storage_only() => None,
            _ => Some(float_type(self.storage == Storage::Half, width)),
        }
    }

    /// Part `n` of a stored element, in parts of `part` values. Packed parts have at least two.
    fn stored_part(self, element: &str, width: usize, part: usize, n: usize) -> String {
        match (self.storage, width, part) {
            _ if width == part => element.into(),
            (Storage::Packed, _, 2) => format!("{element}.{}", LANES[n]),
            (Storage::Packed, _, _) => format!("{element}.{}{}", LANES[2 * n], LANES[2 * n + 1]),
            (_, 8, 4) if self.is_storage_only() => format!("{element}.{}", HALVES[n]),
            (_, 8, 4) => format!("{element}[{n}]"),
            (_, 8, _) => self.stored_part(&self.stored_part(element, 8, 4, n / 4), 4, 1, n % 4),
            _ => format!("{element}.{}", LANES[n]),
        }
    }

    /// The value of a stored element, in the arithmetic type.
    fn load(self, element: &str, width: usize) -> String {
        let half = self.half_arithmetic;
        match (self.storage, width) {
            (Storage::Packed, 2..) => {
                let mut pairs =
                    (0..width / 2).map(|n| format!("unpackHalf2x16({})", self.stored_part(element, width, 2, n)));
                let mut vector = |length: usize| match length {
                    2 => convert(false, half, 2, &pairs.next().unwrap_or_default()),
                    _ => convert(false, half, 4, &construct("vec4", pairs.by_ref().take(2))),
                };
                if width == 8 { construct(float_type(half, 8), [vector(4), vector(4)]) } else { vector(width) }
            }
            (_, 8) if self.is_storage_only() => {
                construct("mat2x4", [0, 1].map(|n| self.load(&self.stored_part(element, 8, 4, n), 4)))
            }
            (storage, _) => convert(storage == Storage::Half, half, width, element),
        }
    }

    /// Pairs of floats as one packed element.
    fn pack(self, width: usize, pair: impl Fn(usize) -> String) -> String {
        let word = |n| format!("packHalf2x16({})", pair(n));
        if width == 2 { word(0) } else { construct(&format!("uvec{}", width / 2), (0..width / 2).map(word)) }
    }

    /// The statements that store a value of the arithmetic type.
    fn store(self, element: &str, width: usize, value: &str) -> String {
        let stored = match (self.storage, width) {
            (Storage::Packed, 2..) => {
                let vector = |width, value: &str| {
                    let lanes = |n: usize| if width == 2 { "" } else { [".rg", ".ba"][n] };
                    self.pack(width, |n| convert(self.half_arithmetic, false, 2, &format!("{value}{}", lanes(n))))
                };
                let columns = || construct("uvec4", [0, 1].map(|n| vector(4, &format!("{value}[{n}]"))));
                if width == 8 { columns() } else { vector(width, value) }
            }
            (_, 8) if self.is_storage_only() => {
                return [0, 1]
                    .map(|n| self.store(&self.stored_part(element, 8, 4, n), 4, &format!("{value}[{n}]")))
                    .concat();
            }
            (storage, _) => convert(self.half_arithmetic, storage == Storage::Half, width, value),
        };
        format!("{element}={stored};")
    }

    /// The statements that make `buf[i]` of several narrower elements of `sbuf`.
    fn gather(self, part: usize, width: usize) -> String {
        let count = width / part;
        let source = |n| format!("sbuf[{}]", index("si", count, n));
        match self.stored_type(width) {
            Some(_) if self.storage == Storage::Packed && part == 1 => {
                let half = self.half_arithmetic;
                let pair =
                    |n| convert(half, false, 2, &construct(float_type(half, 2), [source(2 * n), source(2 * n + 1)]));
                format!("buf[i]={};", self.pack(width, pair))
            }
            Some(ty) if !self.is_storage_only() => format!("buf[i]={};", construct(ty, (0..count).map(source))),
            _ => (0..count).map(|n| format!("{}={};", self.stored_part("buf[i]", width, part, n), source(n))).collect(),
        }
    }

    /// The statements that spread `sbuf[si]` over several narrower elements of `buf`.
    fn scatter(self, width: usize, part: usize) -> String {
        let count = width / part;
        let reads_in_place = self.is_storage_only() || (self.storage == Storage::Half && width == 4);
        let (mut text, whole) = match self.stored_type(width).filter(|_| !reads_in_place) {
            Some(ty) => (format!("{ty} _v=sbuf[si];"), "_v"),
            None => (String::new(), "sbuf[si]"),
        };
        let unpacks = self.storage == Storage::Packed && part == 1;
        for n in (0..width / 2).filter(|_| unpacks) {
            text += &format!("vec2 _v{n}=unpackHalf2x16({});", self.stored_part(whole, width, 2, n));
        }
        for n in 0..count {
            let value =
                if unpacks { format!("_v{}.{}", n / 2, LANES[n % 2]) } else { self.stored_part(whole, width, part, n) };
            text += &format!("buf[{}]={value};", index("i", count, n));
        }
        text
    }

    fn define_buffer_access(self, define: Define) {
        for width in [1, 2, 4, 8] {
            define(&format!("buffer_ld{width}(buf,i)"), &self.load("buf[i]", width));
            define(&format!("buffer_st{width}(buf,i,v)"), &format!("{{{}}}", self.store("buf[i]", width, "(v)")));
            let part = if self.stored_type(width).is_some() { width } else { 4 };
            let copy =
                |n| [0, 1].map(|side| self.stored_part(["buf[i]", "sbuf[si]"][side], width, part, n)).join("=") + ";";
            let copies: String = (0..width / part).map(copy).collect();
            define(&format!("buffer_cp{width}(buf,i,sbuf,si)"), &format!("{{{copies}}}"));
        }
        for (part, width) in [(1, 4), (1, 8), (4, 8)] {
            let (sources, targets) = (indices("si", width / part), indices("i", width / part));
            define(
                &format!("buffer_cp{part}to{width}(buf,i,sbuf,{sources})"),
                &format!("{{{}}}", self.gather(part, width)),
            );
            define(
                &format!("buffer_cp{width}to{part}(buf,{targets},sbuf,si)"),
                &format!("{{{}}}", self.scatter(width, part)),
            );
        }
    }

    /// A texel holds one value or four, so eight are two texels side by side.
    fn define_image_access(self, define: Define) {
        let (half, is_float) = (self.half_arithmetic, self.storage == Storage::Float);
        define("imfmtc1", if self.storage == Storage::Half { "r16f" } else { "r32f" });
        define("imfmtc4", if is_float { "rgba32f" } else { "rgba16f" });
        define("unfp", if is_float { "highp" } else { "mediump" });
        for (dimensions, width) in
            [1, 2, 3].into_iter().flat_map(|dimensions| [1, 4, 8].map(|width| (dimensions, width)))
        {
            let texels = 0..width.max(4) / 4;
            let place = |at: &str, n: usize| match (width, dimensions, ["", "+1"][n]) {
                (..8, ..) => at.to_owned(),
                (_, 1, step) => format!("({at})*2{step}"),
                (_, 2, step) => format!("ivec2({at}.x*2{step},{at}.y)"),
                (_, _, step) => format!("ivec3({at}.x*2{step},{at}.y,{at}.z)"),
            };
            let fetch = |at: &str, n| format!("texelFetch(tex,{},0)", place(at, n));
            let write = |n, texel: &str| format!("imageStore(img,{},{texel});", place("p", n));
            let (load, store) = match width {
                1 => {
                    let texel = float_type(half && self.storage == Storage::Half, 4);
                    let value = if texel == "vec4" { "v" } else { "float16_t(v)" };
                    (
                        convert(false, half, 1, &(fetch("p", 0) + ".r")),
                        format!("{texel} _v;_v.r={value};{}", write(0, "_v")),
                    )
                }
                4 => (convert(false, half, 4, &fetch("p", 0)), write(0, &convert(half, false, 4, "v"))),
                _ => (
                    construct(float_type(half, 8), texels.clone().map(|n| fetch("p", n))),
                    texels.clone().map(|n| write(n, &convert(half, false, 4, &format!("(v)[{n}]")))).collect(),
                ),
            };
            let copies: String = texels.map(|n| write(n, &fetch("sp", n))).collect();
            define(&format!("image{dimensions}d_ld{width}(tex,p)"), &load);
            define(&format!("image{dimensions}d_st{width}(img,p,v)"), &format!("{{{store}}}"));
            define(&format!("image{dimensions}d_cp{width}(img,p,tex,sp)"), &format!("{{{copies}}}"));
        }
    }
}
