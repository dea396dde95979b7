//! The warm compilers that a class's submissions share. Each is a JVM running
//! `driver/Compiler.java`, which takes source text and gives back class files or errors.

use super::inputs::JavaFile;
use super::jvm::{COMPILER_FLAGS, Jvm, JvmRole};
use super::libraries::{ClassPath, JarStore};
use crate::error::{Context, Error, Result};
use crate::language::driver::{Driver, DriverAnswer};
use crate::limits::Limits;
use crate::parallel;
use crate::sandbox::{Ending, Overrun, Sandbox};
use base64::prelude::{BASE64_STANDARD, Engine};
use lazy_regex::regex;
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A compiler is busy for about a third of a submission's time, and each new one starts cold.
const CORES_FOR_EACH: usize = 3;
/// A compiler that keeps others waiting this long may be stuck, so another is started.
const PATIENCE: Duration = Duration::from_secs(5);
/// The first death of a compiler may have had nothing to do with this code.
const MOST_DEATHS: usize = 2;
const JVM_FLAGS: [&str; 7] = [
    "-Xmx768m",
    "-Xms128m",
    "-Xmn16m",
    "-XX:+UseTransparentHugePages",
    // Much of javac runs too few times in one class to repay compiling it.
    "-XX:Tier3InvocationThreshold=800",
    "-XX:Tier3MinInvocationThreshold=400",
    "-XX:Tier3CompileThreshold=8000",
];

#[derive(Serialize)]
struct JavacRequest<'a> {
    sources: &'a [&'a JavaFile],
    flags: Vec<&'a str>,
    jars: Vec<&'a Path>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct JavacReply {
    bad_flag: Option<String>,
    compiled: bool,
    classes: Vec<EncodedClass>,
    errors: Vec<JavacError>,
}

#[derive(Deserialize)]
struct EncodedClass {
    source: usize,
    base64: String,
}

#[derive(Clone, Deserialize)]
pub struct JavacError {
    /// A position among the files that were compiled.
    pub source: usize,
    pub line: u32,
    /// From the start of the file, in UTF-16's units.
    pub offset: usize,
    /// A summary, and perhaps further lines.
    pub message: String,
}

impl JavacError {
    /// The name that it cannot find. javac takes a class for a variable before a dot.
    pub fn unknown_name(&self) -> Option<&str> {
        let pattern = regex!(
            r"^(?:cannot find symbol\s+symbol:\s+(?:class|variable) |package (?:\S+\.)?)([\w$]+)"
        );
        Some(pattern.captures(&self.message)?.get(1)?.as_str())
    }
}

pub struct ClassBytes {
    /// A position among the files that were compiled.
    pub source: usize,
    pub bytes: Vec<u8>,
}

pub enum JavacAnswer {
    Classes(Vec<ClassBytes>),
    Errors(Vec<JavacError>),
    /// The compiler hung or died on this code.
    Lost,
}

pub struct WarmCompilers {
    sandbox: Sandbox,
    flags: Vec<String>,
    pub jars: JarStore,
    pool: Mutex<CompilerPool>,
    freed: Condvar,
}

struct CompilerPool {
    idle: Vec<Driver>,
    /// How many more may be started without waiting.
    vacancies: usize,
}

impl WarmCompilers {
    pub fn new(sandbox: &Sandbox, mut flags: Vec<String>) -> Self {
        flags.extend(COMPILER_FLAGS.map(str::to_owned));
        let cores = parallel::cores().get();
        let pool = CompilerPool { idle: Vec::new(), vacancies: cores.div_ceil(CORES_FOR_EACH) };
        let jars = JarStore::new(sandbox);
        Self {
            sandbox: sandbox.clone(),
            flags,
            jars,
            pool: Mutex::new(pool),
            freed: Condvar::new(),
        }
    }

    pub fn compile(
        &self,
        jvm: &Jvm,
        sources: &[&JavaFile],
        (class_path, more_flags): (&ClassPath, &[&str]),
        limits: &Limits,
    ) -> Result<JavacAnswer> {
        let flags =
            self.flags.iter().map(String::as_str).chain(more_flags.iter().copied()).collect();
        let request = JavacRequest { sources, flags, jars: class_path.paths() };
        let mut compiler = self.take();
        // The reply holds every class.
        let limits = Limits { answer_kb: Limits::MOST_ANSWER_KB, ..limits.for_building() };
        let answer = self.compile_on(&mut compiler, jvm, &request, &limits);
        let mut pool = self.pool();
        match compiler {
            Some(compiler) => pool.idle.push(compiler),
            None => pool.vacancies += 1,
        }
        self.freed.notify_one();
        answer
    }

    fn pool(&self) -> MutexGuard<'_, CompilerPool> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An idle compiler, or `None` if the caller is to start one.
    fn take(&self) -> Option<Driver> {
        let is_busy = |pool: &mut CompilerPool| pool.idle.is_empty() && pool.vacancies == 0;
        let waited = self.freed.wait_timeout_while(self.pool(), PATIENCE, is_busy);
        let (mut pool, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let compiler = pool.idle.pop();
        if compiler.is_none() {
            pool.vacancies = pool.vacancies.saturating_sub(1);
        }
        compiler
    }

    /// Leaves `slot` empty if the compiler was lost.
    fn compile_on(
        &self,
        slot: &mut Option<Driver>,
        jvm: &Jvm,
        request: &JavacRequest,
        limits: &Limits,
    ) -> Result<JavacAnswer> {
        for _ in 0..MOST_DEATHS {
            let mut compiler = match slot.take() {
                Some(compiler) => compiler,
                None => self.start(jvm, limits)?,
            };
            match compiler.ask(request, limits)? {
                DriverAnswer::Reply(json) => {
                    *slot = Some(compiler);
                    return read_reply(&json);
                }
                DriverAnswer::TooLong | DriverAnswer::Ended(Ending::Stopped(Overrun::Time)) => {
                    break;
                }
                DriverAnswer::Ended(_) => {}
            }
        }
        Ok(JavacAnswer::Lost)
    }

    fn start(&self, jvm: &Jvm, limits: &Limits) -> Result<Driver> {
        let launch = jvm.launch(JvmRole::Compiler)?.reading(self.jars.folder()?);
        let launch = launch.args(JVM_FLAGS).arg("fairmark.Compiler");
        Driver::when_ready(self.sandbox.spawn(&launch, limits)?, &launch, limits)
    }
}

fn read_reply(json: &[u8]) -> Result<JavacAnswer> {
    let doing = "cannot read the Java compiler's reply";
    let reply: JavacReply = serde_json::from_slice(json).or_fault(doing)?;
    if let Some(complaint) = reply.bad_flag {
        return Err(Error::rubric(format_args!("javac refuses the rubric's flags: {complaint}")));
    }
    if !reply.compiled && reply.errors.is_empty() {
        // It crashed, as it does when an expression is nested too deeply.
        return Ok(JavacAnswer::Lost);
    }
    if !reply.compiled {
        return Ok(JavacAnswer::Errors(reply.errors));
    }
    let mut classes = Vec::new();
    for EncodedClass { source, base64 } in reply.classes {
        classes.push(ClassBytes { source, bytes: BASE64_STANDARD.decode(base64).or_fault(doing)? });
    }
    Ok(JavacAnswer::Classes(classes))
}
