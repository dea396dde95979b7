//! Turns one plan's compiled classes into the file that `driver/Unit.java` loads.

use super::bytecode::MemberPattern;
use super::classes::{CompiledClass, MethodId};
use super::mending::COMMON_PACKAGE;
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
const SPOIL_PROCESS: [MemberPattern; 15] = [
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
    MemberPattern::named("java/lang/System", "getProperties"),
    MemberPattern::named("java/util/Locale", "setDefault"),
    MemberPattern::named("java/util/TimeZone", "setDefault"),
    MemberPattern::named("java/lang/Thread", "setDefaultUncaughtExceptionHandler"),
];

pub struct ClassBundle {
    pub bytes: Vec<u8>,
    /// Whether its program must be a process of its own, and cannot run inside the driver.
    pub needs_real_streams: bool,
    pub repairs: Vec<String>,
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
        release: u32,
    ) -> Result<Self> {
        let plan = plans[0];
        let function = signature::find_function(&classes, plan);
        let main = signature::find_main(&classes, plan, release);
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
        let reset = choose_reset(&classes, &entered);
        let needs_real_streams =
            classes.iter().any(|class| class.file.uses_any(&NEED_REAL_STREAMS));
        let spoils_process = classes.iter().any(|class| class.file.uses_any(&SPOIL_PROCESS));
        let repair = classes.iter().filter(|class| class.is_in_target).find_map(package_repair);
        let probed = tracing::place_probes(&mut classes, plan.is_traced());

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
        out.count(probed.methods.len());
        for method in &probed.methods {
            out.block(&method.key);
            out.block(&method.description);
        }
        out.count(classes.len());
        for class in &classes {
            out.class(class)?;
        }
        let repairs = Vec::from_iter(repair);
        Ok(Self { bytes: out.bytes, needs_real_streams, repairs, function, main })
    }

    pub fn obstacle_to(&self, product: Product) -> Option<&Obstacle> {
        match product {
            Product::Calls | Product::Scenarios => self.function.as_ref().err(),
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

fn package_repair(class: &CompiledClass) -> Option<String> {
    let name = class.name();
    let repair = match name.rsplit_once('.')?.0 {
        COMMON_PACKAGE => "package lines ignored, as they did not compile".to_owned(),
        package => format!("found in package {package}"),
    };
    Some(format!("{}: {repair}", class.shown_path()?))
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

    fn class(&mut self, class: &CompiledClass) -> Result<()> {
        let Some(bytes) = class.file.write() else {
            return Err(Error::fault("a class is too large to take probes"));
        };
        self.block(class.name());
        self.block(class.shown_path().unwrap_or_default().as_str());
        self.block(bytes);
        Ok(())
    }
}
