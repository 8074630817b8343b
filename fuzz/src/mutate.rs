//! Changes source text by words and lines, since few changes of bytes leave a shader that compiles.

use fastrand::Rng;

/// Words that a file may lack, in groups whose members can stand for each other.
const KIN: [&str; 8] = [
    "float int uint bool double vec2 vec3 vec4 ivec2 ivec4 uvec3 bvec2 dvec2 mat2 mat4 mat2x3 float16_t f16vec2 int8_t \
     uint16_t int64_t u64vec2 sampler2D image2D texture2D sampler void",
    "f32 i32 u32 f16 bool vec2f vec3i vec4u vec2h mat2x2f mat3x4h vec2 vec3 vec4 array atomic ptr",
    "in out inout const uniform buffer shared flat patch precise invariant coherent volatile readonly writeonly mediump",
    "var let const override function private workgroup uniform storage read write read_write",
    "break continue return discard if while switch",
    "+ - * / % & | ^ < > = ! ~ , ;",
    "0 1 2 3 4 7 16 31 32 255 65536 2147483647 4294967295u 0u 1u 0.0 1.0 1e38 true false",
    "std140 std430 scalar row_major push_constant location binding set offset align component index constant_id size",
];

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let (mut rng, text) = (Rng::with_seed(seed.into()), data[..size].to_vec());
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let choice = rng.u32(..12);
    let mut pieces: Vec<&[u8]> = match choice {
        0..=2 => Vec::new(),
        3..=5 => text.split_inclusive(|&byte| matches!(byte, b';' | b'\n')).collect(),
        _ => text.chunk_by(|a, b| is_word(a) && is_word(b)).collect(),
    };
    let fitting: Vec<usize> =
        (0..pieces.len()).filter(|&at| choice < 6 || choice > 8 || is_word(&pieces[at][0])).collect();
    let (Some(&at), Some(&other)) = (rng.choice(&fitting), rng.choice(&fitting)) else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    match choice {
        3 => _ = pieces.remove(at),
        4 => pieces.insert(at, pieces[other]),
        5 | 6 => pieces.swap(at, other),
        7 | 8 => pieces[at] = pieces[other],
        _ => {
            let kin = Vec::from_iter(KIN[rng.usize(..KIN.len())].split(' ').map(str::as_bytes));
            let (old, new) = (
                rng.choice(Vec::from_iter(pieces.iter().copied().filter(|it| kin.contains(it)))),
                kin[rng.usize(..kin.len())],
            );
            // All uses of a type change together, or one does.
            let places: Vec<usize> = (0..pieces.len()).filter(|&at| Some(pieces[at]) == old).collect();
            let one = rng.choice(&places).filter(|_| choice != 9);
            places.iter().filter(|at| one.is_none_or(|one| one == *at)).for_each(|&at| pieces[at] = new);
        }
    }
    let new = pieces.concat();
    let size = new.len().min(max_size);
    data[..size].copy_from_slice(&new[..size]);
    size
}
