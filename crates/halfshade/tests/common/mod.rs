//! Reads the instructions of a module.

/// The operands of each instruction with this opcode.
pub fn all(module: &[u32], op: halfshade_ir::spv::Op) -> Vec<&[u32]> {
    let (mut found, mut rest) = (Vec::new(), &module[5..]);
    while let Some(&first) = rest.first() {
        let (instruction, after) = rest.split_at(first as usize >> 16);
        found.extend((first as u16 == op.0).then_some(&instruction[1..]));
        rest = after;
    }
    found
}

/// The string that these words start with.
pub fn text(words: &[u32]) -> String {
    String::from_utf8(words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()).unwrap()
}
