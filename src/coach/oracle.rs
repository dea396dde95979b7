//! A solution of the instructor's, kept built and running so that any thread can question it.

use crate::error::{Context, Error, Result};
use crate::files;
use crate::intake::{self, Submission, Work};
use crate::rubric::Case;
use crate::run::{Cache, Engine, Observation, Session, Site, Stimulus};
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

type Errand = Box<dyn FnOnce(&mut Session) + Send>;

/// Where observations are kept between runs.
pub struct Memory {
    pub folder: PathBuf,
    pub reuses: bool,
}

/// A session borrows its engine, so it lives on a thread that holds one.
pub struct Oracle {
    errands: Option<mpsc::Sender<Errand>>,
    thread: Option<JoinHandle<()>>,
}

impl Oracle {
    pub fn start(
        engine: &Arc<Engine>,
        solution: Submission,
        memory: Option<&Memory>,
    ) -> Result<Self> {
        let engine = Arc::clone(engine);
        let name = format!("coach-{}", files::hash_parts(solution.files.iter().map(|f| &f.bytes)));
        let saved = memory.map(|memory| (memory.folder.join(name), memory.reuses));
        let (errands, queue) = mpsc::channel::<Errand>();
        let serve = move || {
            let reused = saved.as_ref().filter(|(_, reuses)| *reuses);
            let cache = reused.map(|(path, _)| Cache::load(path)).unwrap_or_default();
            let mut session = Session::new(&engine, &solution, cache);
            queue.into_iter().for_each(|errand| errand(&mut session));
            if let Some((path, _)) = saved {
                // Failing to save costs the next run some time, and nothing else.
                let _ = session.into_cache().save(&path);
            }
        };
        let thread = thread::Builder::new().spawn(serve).or_fault("cannot start a thread")?;
        Ok(Self { errands: Some(errands), thread: Some(thread) })
    }

    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&mut Session) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        if let Some(errands) = &self.errands {
            // If the thread has gone, `reply` is dropped and `recv` says so.
            let _ = errands.send(Box::new(move |session| drop(reply.send(question(session)))));
        }
        answer.recv().or_fault("a solution of the rubric's stopped answering")?
    }

    pub fn observe(&self, site: Site, case: &Case) -> Result<Arc<Observation>> {
        let case = case.clone();
        self.ask(move |session| session.observe(site, &Stimulus::from(&case.check), &case.limits))
    }
}

impl Drop for Oracle {
    fn drop(&mut self) {
        self.errands = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

/// Reads code that the rubric names.
pub fn read_solution(path: &Path) -> Result<Submission> {
    let refusal =
        |cause| Error::rubric(format_args!("the rubric names {}, {cause}", path.display()));
    if !path.exists() {
        return Err(refusal("which does not exist".to_owned()));
    }
    match intake::read_submission(path)? {
        Work::Handed(submission) => Ok(submission),
        Work::Missing => Err(refusal("which is empty".to_owned())),
        Work::Refused(reason) => Err(refusal(format!("which cannot be read: {reason}"))),
    }
}
