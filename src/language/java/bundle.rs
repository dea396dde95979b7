//! Turns one plan's compiled classes into the file that `driver/Unit.java` loads.

use super::bytecode::{ClassFile, MemberPattern, use_stand_ins};
use super::classes::{CompiledClass, MethodId};
use super::libraries::ClassPath;
use super::{signature, tracing};
use crate::error::{Error, Result};
use crate::language::plan::{Plan, Product};
use crate::observation::Obstacle;

/// Uses of the library that go round `System.in` and `System.out`, or ask how much input waits.
const NEED_REAL_STREAMS: [MemberPattern; 6] = [
    MemberPattern::any_of("java/io/FileDescriptor"),
    MemberPattern::named("java/lang/System", "console"),
    MemberPattern::named("java/io/BufferedReader", "ready"),
    MemberPattern::named("java/io/InputStream", "available"),
    MemberPattern::named("java/io/InputStream", "read"),
    MemberPattern::named("java/io/DataInputStream", "read"),
];

/// Uses of the library whose effects would outlast a case.
const SPOIL_PROCESS: [MemberPattern; 16] = [
    MemberPattern::any_of("java/lang/ProcessBuilder"),
    MemberPattern::named("java/lang/Runtime", "exec"),
    // The driver sees only the threads of its own group.
    MemberPattern::any_of("java/lang/ThreadGroup"),
    MemberPattern::named("java/lang/Thread", "ofVirtual"),
    MemberPattern::named("java/lang/Thread", "startVirtualThread"),
    MemberPattern::named("java/util/concurrent/Executors", "newVirtualThreadPerTaskExecutor"),
    MemberPattern::any_of("java/util/logging/Logger"),
    MemberPattern::any_of("java/util/prefs/Preferences"),
    MemberPattern::named("java/lang/System", "clearProperty"),
    MemberPattern::named("java/lang/System", "setProperties"),
    MemberPattern::named("java/lang/System", "setProperty"),
    MemberPattern::named("java/lang/System", "setSecurityManager"),
    MemberPattern::named("java/lang/System", "getProperties"),
    MemberPattern::named("java/util/Locale", "setDefault"),
    MemberPattern::named("java/util/TimeZone", "setDefault"),
    MemberPattern::named("java/lang/Thread", "setDefaultUncaughtExceptionHandler"),
];

pub struct ClassBundle {
    pub bytes: Vec<u8>,
    /// Whether its program must be a process of its own, and cannot run inside the driver.
    pub needs_real_streams: bool,
    /// Each with its name. They are not among the `bytes`, which code that runs for any case can read.
    pub scenario_classes: Vec<(String, Vec<u8>)>,
    function: Result<MethodId, Obstacle>,
    main: Result<MethodId, Obstacle>,
}

/// How each case comes to start from fresh static state.
#[derive(Clone, Copy, PartialEq)]
enum StaticReset {
    Needless,
    /// By running the initialiser of the class at this position again.
    Initialiser(usize),
    /// By loading every class anew, which is slow.
    NewLoader,
}

impl ClassBundle {
    /// `plans` differ only in their product. `release` is the JDK's.
    pub fn assemble(
        mut classes: Vec<CompiledClass>,
        plans: &[&Plan],
        class_path: &ClassPath,
        release: u32,
    ) -> Result<Self> {
        let plan = plans[0];
        let has_no_tests = plan.scripts.is_empty() && plan.suite.is_none();
        let searched = if has_no_tests { &classes[..] } else { &[] };
        let function = signature::find_function(searched, plan);
        let main = signature::find_main(searched, plan, release);
        let function_id = function.as_ref().ok().copied();
        let main_id = main.as_ref().ok().copied();
        let mut entered = Vec::new();
        for plan in plans {
            entered.extend(match plan.product {
                Product::Calls | Product::Scenarios => function_id,
                Product::Program => main_id,
            });
        }
        // These are read before the probes add uses of their own.
        let own: Vec<&ClassFile> = classes.iter().map(|class| &class.file).collect();
        let mut library = class_path.used_by(&own);
        let uses_any =
            |patterns| own.iter().copied().chain(&library).any(|class| class.uses_any(patterns));
        let needs_real_streams = uses_any(&NEED_REAL_STREAMS[..]);
        let spoils_process = uses_any(&SPOIL_PROCESS[..]);
        let reset = if class_path.paths().is_empty() && has_no_tests {
            choose_reset(&classes, &entered)
        } else {
            StaticReset::NewLoader
        };
        classes.iter_mut().map(|class| &mut class.file).chain(&mut library).for_each(use_stand_ins);
        let probed = tracing::place_probes(&mut classes, plan.is_traced())?;

        let mut out = BundleWriter::default();
        out.flag(probed.may_miss_recursion);
        out.flag(spoils_process);
        out.flag(reset == StaticReset::NewLoader);
        if let StaticReset::Initialiser(class) = reset {
            classes[class].file.make_resettable();
            out.block(classes[class].name());
        } else {
            out.block("");
        }
        out.method(&classes, function_id);
        out.method(&classes, main_id);
        out.count(class_path.paths().len());
        for path in class_path.paths() {
            out.block(path.to_string_lossy().as_bytes());
        }
        out.count(probed.methods.len());
        for method in &probed.methods {
            out.block(&method.key);
            out.block(&method.description);
        }
        let (scenarios, others): (Vec<_>, Vec<_>) = classes.iter().partition(|it| it.is_scenario());
        out.count(others.len() + library.len());
        for class in others {
            out.class(&class.file, class.shown_path().unwrap_or_default().as_str())?;
        }
        for class in &library {
            out.class(class, "")?;
        }
        let mut scenario_classes = Vec::new();
        for class in scenarios {
            scenario_classes.push((class.name(), bytes_of(&class.file)?));
        }
        Ok(Self { bytes: out.bytes, needs_real_streams, scenario_classes, function, main })
    }

    pub fn obstacle_to(&self, product: Product) -> Option<&Obstacle> {
        match product {
            Product::Calls => self.function.as_ref().err(),
            Product::Scenarios => None,
            Product::Program => self.main.as_ref().err(),
        }
    }
}

/// Where only the class that is entered first has static state, running its initialiser again
/// comes to the same as loading it anew. Another class's would run too early.
fn choose_reset(classes: &[CompiledClass], entered: &[MethodId]) -> StaticReset {
    let stateful: Vec<usize> =
        (0..classes.len()).filter(|class| classes[*class].file.has_static_state()).collect();
    let [only] = stateful[..] else {
        return if stateful.is_empty() { StaticReset::Needless } else { StaticReset::NewLoader };
    };
    if classes[only].file.is_plain_class() && entered.iter().all(|method| method.class == only) {
        StaticReset::Initialiser(only)
    } else {
        StaticReset::NewLoader
    }
}

fn bytes_of(class: &ClassFile) -> Result<Vec<u8>> {
    class.write().ok_or_else(|| Error::fault("a class is too large to take probes"))
}

/// Writes what Java's `DataInputStream` reads.
#[derive(Default)]
struct BundleWriter {
    bytes: Vec<u8>,
}

impl BundleWriter {
    fn flag(&mut self, flag: bool) {
        self.bytes.push(u8::from(flag));
    }

    fn count(&mut self, count: usize) {
        self.bytes.extend((count as u32).to_be_bytes());
    }

    /// Bytes after their own length.
    fn block(&mut self, bytes: impl AsRef<[u8]>) {
        self.count(bytes.as_ref().len());
        self.bytes.extend(bytes.as_ref());
    }

    /// Its class, name and descriptor, which are all empty where there is no such method.
    fn method(&mut self, classes: &[CompiledClass], id: Option<MethodId>) {
        let Some(id) = id else {
            for _ in 0..3 {
                self.block("");
            }
            return;
        };
        let class = &classes[id.class];
        let method = &class.file.methods[id.method];
        self.block(class.name());
        self.block(class.file.text(method.name).as_bytes());
        self.block(class.file.text(method.descriptor).as_bytes());
    }

    /// `source` is the student's name for the file that it came from, and empty for the course's.
    fn class(&mut self, class: &ClassFile, source: &str) -> Result<()> {
        self.block(class.name().replace('/', "."));
        self.block(source);
        self.block(bytes_of(class)?);
        Ok(())
    }
}
