//! The warm compilers that a class's submissions share.

use super::jdk::{COMPILER_FLAGS, Jdk, Role};
use crate::error::{Context, Error, Result};
use crate::language::driver::{Driver, DriverAnswer};
use crate::limits::Limits;
use crate::sandbox::{Ending, Overrun, Sandbox};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A compiler is busy for about a third of a submission's time, and each new one starts cold.
const CORES_FOR_EACH: usize = 3;
/// A compiler that keeps others waiting this long may be stuck, so another is started.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, PartialEq, Serialize)]
pub struct File {
    /// A valid class name, which a file without a class declaration takes as its own.
    pub name: String,
    pub text: String,
}

#[derive(Serialize)]
struct Request<'a> {
    sources: &'a [&'a File],
    flags: &'a [String],
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Reply {
    bad_flag: Option<String>,
    compiled: bool,
    classes: Vec<EncodedClass>,
    errors: Vec<CompileError>,
}

#[derive(Deserialize)]
struct EncodedClass {
    source: usize,
    base64: String,
}

#[derive(Deserialize)]
pub struct CompileError {
    pub source: usize,
    pub line: u32,
    pub message: String,
}

pub enum Compiled {
    /// Each class file, with the position of the source that it came from.
    Classes(Vec<(usize, Vec<u8>)>),
    Errors(Vec<CompileError>),
    /// The compiler hung or died on this code.
    NoAnswer,
}

pub struct Compilers {
    sandbox: Sandbox,
    flags: Vec<String>,
    pool: Mutex<Pool>,
    freed: Condvar,
}

struct Pool {
    idle: Vec<Driver>,
    /// How many more may be started without waiting.
    vacancies: usize,
}

impl Compilers {
    pub fn new(sandbox: &Sandbox, flags: Vec<String>) -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            sandbox: sandbox.clone(),
            flags: flags.into_iter().chain(COMPILER_FLAGS.map(str::to_owned)).collect(),
            pool: Mutex::new(Pool { idle: Vec::new(), vacancies: cores.div_ceil(CORES_FOR_EACH) }),
            freed: Condvar::new(),
        }
    }

    pub fn compile(&self, jdk: &Jdk, sources: &[&File], limits: &Limits) -> Result<Compiled> {
        let mut compiler = self.take();
        let compiled = self.compile_on(&mut compiler, jdk, sources, &limits.for_building());
        let mut pool = self.pool();
        match compiler {
            Some(compiler) => pool.idle.push(compiler),
            None => pool.vacancies += 1,
        }
        self.freed.notify_one();
        compiled
    }

    fn pool(&self) -> MutexGuard<'_, Pool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An idle compiler, or `None` as leave to start one.
    fn take(&self) -> Option<Driver> {
        let is_busy = |pool: &mut Pool| pool.idle.is_empty() && pool.vacancies == 0;
        let waited = self.freed.wait_timeout_while(self.pool(), PATIENCE, is_busy);
        let (mut pool, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let compiler = pool.idle.pop();
        pool.vacancies = pool.vacancies.saturating_sub(usize::from(compiler.is_none()));
        compiler
    }

    /// Leaves `slot` empty if the compiler was lost.
    fn compile_on(
        &self,
        slot: &mut Option<Driver>,
        jdk: &Jdk,
        sources: &[&File],
        limits: &Limits,
    ) -> Result<Compiled> {
        // The first death may have had nothing to do with this code.
        for _ in 0..2 {
            let mut compiler = match slot.take() {
                Some(compiler) => compiler,
                None => {
                    let launch = jdk.launch(Role::Compiler)?.args([
                        "-Xmx768m",
                        "-Xmn16m",
                        "fairmark.Compiler",
                    ]);
                    Driver::start(&self.sandbox, &launch, limits)?
                }
            };
            match compiler.ask(&Request { sources, flags: &self.flags }, limits)? {
                DriverAnswer::Reply(json) => {
                    *slot = Some(compiler);
                    return read(&json);
                }
                DriverAnswer::Ended(Ending::Stopped(Overrun::Time)) => break,
                DriverAnswer::Ended(_) => {}
            }
        }
        Ok(Compiled::NoAnswer)
    }
}

fn read(json: &[u8]) -> Result<Compiled> {
    let doing = "cannot read the Java compiler's reply";
    let reply: Reply = serde_json::from_slice(json).or_fault(doing)?;
    if let Some(complaint) = reply.bad_flag {
        return Err(Error::rubric(format_args!("javac refuses the rubric's flags: {complaint}")));
    }
    if !reply.compiled {
        return Ok(if reply.errors.is_empty() {
            Compiled::NoAnswer
        } else {
            Compiled::Errors(reply.errors)
        });
    }
    let decode = |class: EncodedClass| {
        Ok((class.source, BASE64_STANDARD.decode(class.base64).or_fault(doing)?))
    };
    reply.classes.into_iter().map(decode).collect::<Result<_>>().map(Compiled::Classes)
}
