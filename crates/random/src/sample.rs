//! A program made ready to run: its text, its buffers, and what they must hold afterwards.

use halfshade::{Language, Target};
use halfshade_testing::Result;
use halfshade_testing::vulkan::{Device, Job, Number, Resource, Role, Shaders};

use crate::program::{Program, Storage};
use crate::{generate, interpret, memory, print, shrink};

pub struct Sample {
    pub seed: u64,
    pub text: String,
    program: Program,
    job: Job,
    /// By binding.
    expected: Vec<Vec<Number>>,
}

impl Sample {
    pub fn new(language: Language, seed: u64) -> Sample {
        Sample::of(seed, generate::generate(language, seed))
    }

    fn of(seed: u64, program: Program) -> Sample {
        let Ok(results) = interpret::run(&program) else { unreachable!("programs are checked when they are made") };
        let (mut job, mut expected) = (Job::default(), Vec::new());
        for (binding, buffer) in (0..).zip(&program.buffers) {
            let role = if buffer.storage == Storage::Uniform { Role::Uniform } else { Role::Storage };
            job.resources.push(Resource { binding, role, data: memory::contents(&program, buffer, |it| &it.initial) });
            expected.push(memory::contents(&program, buffer, |member| &results[member.variable]));
        }
        Sample { seed, text: print::source(&program), program, job, expected }
    }

    pub fn is_wgsl(&self) -> bool {
        self.program.is_wgsl()
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}", self.seed, if self.is_wgsl() { "wgsl" } else { "comp" })
    }

    /// Vulkan 1.1 or 1.3, since SPIR-V 1.4 changed how blocks are copied and how values are selected.
    pub fn target(&self) -> Target {
        Target::vulkan(if self.seed % 4 < 2 { 1 } else { 3 })
    }

    /// Runs a module, and fails with the first number that is not as expected.
    pub fn check(&self, module: &[u32]) -> Result {
        let outcome = Device::shared()?.run(Shaders::Compute(module), &self.job)?;
        for (expected, (binding, bytes)) in self.expected.iter().zip(&outcome.resources) {
            let mut offset = 0;
            for number in expected {
                let actual = number.read(&bytes[offset..]).ok_or("the buffer is too short")?;
                if !number.admits(actual, 0.0) {
                    return Err(
                        format!("computes {actual}, not {number}, at byte {offset} of binding {binding}").into()
                    );
                }
                offset += number.size;
            }
        }
        Ok(())
    }

    /// The smallest sample that this one can be cut down to, and that still shows a fault.
    pub fn shrink(&self, mut shows_fault: impl FnMut(&Sample) -> bool) -> Sample {
        let is_faulty = |program: &Program| shows_fault(&Sample::of(self.seed, program.clone()));
        Sample::of(self.seed, shrink::shrink(self.program.clone(), is_faulty))
    }

    /// The text with its data and expectations, as a file for `tests/shaders`.
    pub fn as_test(&self) -> String {
        let list = |numbers: &[Number]| {
            let run = |run: &[Number]| {
                if run.len() > 1 { format!(" {}*{}", run[0], run.len()) } else { format!(" {}", run[0]) }
            };
            String::from_iter(numbers.chunk_by(|a, b| a == b).map(run))
        };
        let mut head = format!("// args: --target-env {}\n", halfshade_testing::environment(self.target()));
        for (Resource { binding, role, data }, expected) in self.job.resources.iter().zip(&self.expected) {
            let key = if matches!(role, Role::Uniform) { "uniform" } else { "storage" };
            head += &format!("// {key} {binding}:{}\n", list(data));
            if data != expected {
                head += &format!("// expect {binding}:{}\n", list(expected));
            }
        }
        head + &self.text
    }
}
