//! The long run: takes many samples along every route, in processes of their own, since a driver may crash on one.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, OpenOptions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::Write;
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use clap::Parser;
use halfshade::Language;
use halfshade_random::{Route, Sample, run_peer};
use halfshade_testing::Result;

/// How many samples one process takes.
const BATCH: u64 = 100;
/// How long one check may take, and the status of a process that has run out of that.
const PATIENCE: Duration = Duration::from_secs(20);
const HUNG: i32 = 3;

/// Checks random shaders on the device: plain, with -O, through HLSL, and as the peer compiles them.
#[derive(Parser)]
#[command(name = "cargo xtask random")]
struct Arguments {
    #[arg(value_parser = ["glsl", "wgsl"])]
    language: String,
    /// How many shaders.
    count: u64,
    /// The seed of the first.
    #[arg(long, default_value_t = 0)]
    first: u64,
    /// How many processes run at once. The default is one for each core.
    #[arg(short)]
    jobs: Option<usize>,
    #[arg(long, value_delimiter = ',', default_value = "plain,optimized,hlsl,peer")]
    routes: Vec<Route>,
    /// Cuts each shader that fails on one of the routes down to a test, and writes that into the folder.
    #[arg(long)]
    shrink: bool,
    /// Only writes each shader into the folder, as a test.
    #[arg(long, conflicts_with = "shrink")]
    write: bool,
    /// Holds the tests, and a record of the modules that have passed, which are not run again.
    #[arg(long, default_value = "target/random")]
    folder: PathBuf,
    /// Be one of the processes, and start at the check with this number.
    #[arg(long, hide = true)]
    worker: Option<usize>,
}

/// Ends the process, as a crash would, if nothing is sent for too long: a wrong loop may never end.
fn watchdog() -> mpsc::Sender<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        if std::iter::repeat_with(|| receiver.recv_timeout(PATIENCE)).find_map(|it| it.err())
            == Some(mpsc::RecvTimeoutError::Timeout)
        {
            std::process::exit(HUNG);
        }
    });
    sender
}

impl Arguments {
    /// Prints a line for each sample and route: empty if it passes.
    fn work(&self, skipped: usize) -> Result {
        let samples: Vec<Sample> = self.samples().collect();
        let (folder, record) = (tempfile::tempdir()?, self.folder.join("passed"));
        let mut log = OpenOptions::new().create(true).append(true).open(&record)?;
        let passed: HashSet<[u8; 8]> = fs::read(&record)?.as_chunks().0.iter().copied().collect();
        // A sample that the peer refuses is tried again alone, for the message.
        if self.routes.contains(&Route::Peer) {
            _ = run_peer(&samples[skipped / self.routes.len()..].iter().collect::<Vec<_>>(), folder.path());
        }
        let progress = watchdog();
        for (sample, route) in
            samples.iter().flat_map(|it| self.routes.iter().map(move |route| (it, route))).skip(skipped)
        {
            let outcome = route.compile(sample, folder.path()).and_then(|product| {
                let key =
                    BuildHasherDefault::<DefaultHasher>::new().hash_one((sample.as_test(), &product)).to_le_bytes();
                if !passed.contains(&key) {
                    route.check(sample, &product)?;
                    _ = log.write_all(&key);
                }
                Ok(())
            });
            let said = outcome.err().map(|it| format!("{:?}: {:.300}", it.stage, it.message.replace('\n', " ")));
            println!("{}", said.unwrap_or_default());
            progress.send(())?;
        }
        Ok(())
    }

    /// A line for each sample and route, from as many processes as it takes.
    fn batch(&self, seeds: Range<u64>) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        while lines.len() < seeds.clone().count() * self.routes.len() {
            let mut command = Command::new(std::env::current_exe()?);
            command.args([&self.language, &(seeds.end - seeds.start).to_string(), &format!("--first={}", seeds.start)]);
            command.arg(format!("--worker={}", lines.len())).arg("--folder").arg(&self.folder);
            command.args(self.routes.iter().map(|route| format!("--routes={route:?}").to_lowercase()));
            // lavapipe spends most of its time on optimizing, for which one invocation has no use.
            command.envs([("GALLIVM_PERF", "nopt"), ("LP_NUM_THREADS", "0"), ("MESA_SHADER_CACHE_DISABLE", "true")]);
            let output = command.stderr(Stdio::inherit()).output()?;
            lines.extend(String::from_utf8_lossy(&output.stdout).lines().map(String::from));
            match output.status.code() {
                Some(0) => {}
                Some(1) => return Err("a process of the run failed".into()),
                Some(HUNG) => lines.push(format!("Hang: over {PATIENCE:?}")),
                _ => lines.push(format!("Crash: {}", output.status)),
            }
        }
        Ok(lines)
    }

    /// Returns whether all of halfshade's routes have passed.
    fn run(&self) -> Result<bool> {
        halfshade_testing::vulkan::Device::shared()?;
        let end = self.first + self.count;
        let (starts, counts) = (Mutex::new((self.first..end).step_by(BATCH as usize)), Mutex::new(BTreeMap::new()));
        let next = || starts.lock().ok()?.next();
        let work = || -> Result {
            while let Some(start) = next() {
                let checks = (start..).flat_map(|seed| self.routes.iter().map(move |&route| (seed, route)));
                for ((seed, route), line) in checks.zip(self.batch(start..end.min(start + BATCH))?) {
                    if !line.is_empty() {
                        println!("{seed} {route:?} {line}");
                    }
                    let end = line.split_once(':').map_or("Right", |parts| parts.0).to_owned();
                    *counts.lock().map_err(|_| "a thread failed")?.entry((route, end)).or_insert(0u64) += 1;
                }
            }
            Ok(())
        };
        let jobs = self.jobs.unwrap_or(std::thread::available_parallelism()?.get());
        std::thread::scope(|scope| {
            let threads: Vec<_> = (0..jobs).map(|_| scope.spawn(work)).collect();
            threads.into_iter().try_for_each(|thread| thread.join().map_err(|_| "a thread failed")?)
        })?;
        let counts = counts.into_inner()?;
        let mut passes = true;
        for ((route, end), &count) in &counts {
            println!("{route:?} {end}: {count} of {}", self.count);
            let is_excused = matches!(&**end, "Unsupported" | "Translation") && count * 10 <= self.count;
            passes &= end == "Right" || *route == Route::Peer || is_excused;
        }
        Ok(passes)
    }

    fn samples(&self) -> impl Iterator<Item = Sample> {
        let language = if self.language == "wgsl" { Language::Wgsl } else { Language::Glsl };
        (self.first..self.first + self.count).map(move |seed| Sample::new(language, seed))
    }

    fn save(&self, sample: &Sample) -> Result {
        let path = self.folder.join(sample.file_name());
        fs::write(&path, sample.as_test())?;
        println!("{}", path.display());
        Ok(())
    }

    fn shrink(&self) -> Result<bool> {
        let mut all_pass = true;
        for (small, difference) in
            self.samples().filter_map(|it| self.routes.iter().find_map(|route| route.shrink(&it)))
        {
            self.save(&small)?;
            println!("{}", difference.message);
            all_pass = false;
        }
        Ok(all_pass)
    }
}

fn main() -> Result<ExitCode> {
    let arguments = Arguments::parse();
    fs::create_dir_all(&arguments.folder)?;
    let passed = match (arguments.worker, arguments.shrink) {
        (Some(skipped), _) => arguments.work(skipped).map(|()| true)?,
        _ if arguments.write => arguments.samples().try_for_each(|sample| arguments.save(&sample)).map(|()| true)?,
        (None, true) => arguments.shrink()?,
        (None, false) => arguments.run()?,
    };
    Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
