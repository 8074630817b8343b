//! Runs a test's module on the device, and compares the results with its expectations.

use std::collections::BTreeMap;

use crate::case::{Case, Place};
use crate::number::{Kind, Number};
use crate::vulkan::{Device, Resource, Role, Shaders};
use crate::{Result, report};

// The layout of the buffer in `put.glsl`: a count and a zero, then a line, a kind and a word for each value.
const RECORD_BINDING: u32 = 15;
const RECORD_WORDS: usize = 2 + 3 * 4096;
const RECORD_KINDS: [Kind; 4] = [Kind::Bool, Kind::Signed, Kind::Unsigned, Kind::Float];

/// The values that `put` recorded, by line.
fn records(bytes: &[u8]) -> Result<BTreeMap<u32, Vec<Number>>> {
    let words = crate::words(bytes);
    let mut lines = BTreeMap::<_, Vec<_>>::new();
    for &[line, kind, word] in words[2..].as_chunks().0.get(..words[0] as usize).ok_or("too many values were put")? {
        let kind = *RECORD_KINDS.get(kind as usize).ok_or("the record of `put` is damaged")?;
        lines.entry(line).or_default().push(Number { kind, size: 4, bits: word.into() });
    }
    Ok(lines)
}

/// The numbers at an offset, of the types that are expected there.
fn read(bytes: &[u8], offset: usize, expected: &[Number]) -> Vec<Number> {
    let next =
        |offset: &mut usize, like: &Number| like.read(bytes.get(std::mem::replace(offset, *offset + like.size)..)?);
    expected.iter().scan(offset, next).collect()
}

fn show(numbers: &[Number]) -> String {
    numbers.iter().map(Number::to_string).collect::<Vec<_>>().join(" ")
}

pub fn check(case: &Case, shaders: Shaders) -> Result {
    let mut job = case.job.clone();
    let data = vec![Number { kind: Kind::Unsigned, size: 4, bits: 0 }; RECORD_WORDS];
    job.resources.push(Resource { binding: RECORD_BINDING, role: Role::Storage, data });
    let outcome = Device::shared()?.run(shaders, &job)?;
    let (mut records, mut faults) = (records(&outcome.resources[&RECORD_BINDING])?, Vec::new());
    for expectation in &case.expectations {
        let (line, expected) = (expectation.line, &expectation.values);
        let actual = match expectation.place {
            Place::Record => records.remove(&line).unwrap_or_default(),
            Place::Target { offset } => read(&outcome.target, offset, expected),
            Place::Resource { binding, offset } => {
                read(outcome.resources.get(&binding).map_or(&[], Vec::as_slice), offset, expected)
            }
        };
        let agree = expected.iter().zip(&actual).all(|(expected, &actual)| expected.admits(actual, case.tolerance));
        if !agree || expected.len() != actual.len() {
            faults.push(format!("line {line}: expected {}\n{:>10} got {}", show(expected), "", show(&actual)));
        }
    }
    faults.extend(records.iter().map(|(line, actual)| format!("line {line}: expected nothing, got {}", show(actual))));
    report(faults)
}
