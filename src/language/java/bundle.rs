//! Turns one plan's compiled classes into the file that `driver/Unit.java` loads.

use super::build::Input;
use super::bytecode::{ClassFile, Member, Placement, Probes, STATIC};
use super::mending::COMMON_PACKAGE;
use super::outline::outline;
use super::signature;
use crate::error::{Error, Result};
use crate::language::plan::{Plan, Product};
use crate::observation::Obstacle;
use crate::results::Location;
use crate::text::SafeText;

/// Uses of the library that go round `System.in` and `System.out`, or ask how much input waits.
const REAL_STREAMS: [(&str, &str); 6] = [
    ("java/io/FileDescriptor", ""),
    ("java/lang/System", "console"),
    ("java/io/BufferedReader", "ready"),
    ("java/io/InputStream", "available"),
    ("java/io/InputStream", "read"),
    ("java/io/DataInputStream", "read"),
];

/// Uses of the library whose effects would outlast a case.
const LASTING: [(&str, &str); 7] = [
    ("java/lang/ProcessBuilder", ""),
    ("java/lang/Runtime", "exec"),
    ("java/lang/System", "setProperty"),
    ("java/lang/System", "getProperties"),
    ("java/util/Locale", "setDefault"),
    ("java/util/TimeZone", "setDefault"),
    ("java/lang/Thread", "setDefaultUncaughtExceptionHandler"),
];

pub struct Class<'a> {
    pub file: ClassFile,
    /// The student's name for its source; `None` for the instructor's helper.
    pub path: Option<String>,
    /// Whether it comes from the file that was chosen for the target.
    pub is_in_target: bool,
    source: &'a str,
}

/// A method, by its class's position and its own.
pub type MethodId = (usize, usize);

pub struct Bundle {
    pub bytes: Vec<u8>,
    pub function: Result<(), Obstacle>,
    pub main: Result<(), Obstacle>,
    pub needs_real_streams: bool,
    pub repairs: Vec<String>,
}

impl<'a> Class<'a> {
    pub fn read(bytes: &[u8], input: &'a Input, is_in_target: bool) -> Result<Self> {
        let file = ClassFile::read(bytes)
            .ok_or_else(|| Error::fault("javac wrote a class file that cannot be read"))?;
        let path = input.path.as_deref().map(|path| SafeText::line(path, 200).into());
        Ok(Self { file, path, is_in_target, source: &input.file.text })
    }

    pub fn name(&self) -> String {
        self.file.name().replace('/', ".")
    }

    /// Where a method is declared. The class file knows only the line of its first statement.
    pub fn place(&self, method: &Member) -> Option<Location> {
        let first = self.file.first_line(method)?;
        let name = self.file.text(method.name);
        let declared = outline(self.source)
            .functions
            .into_iter()
            .rfind(|other| other.name == name && other.line <= first);
        Some(Location {
            file: self.path.clone()?.into(),
            line: declared.map_or(first, |found| found.line),
        })
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn count(&mut self, count: usize) {
        self.0.extend((count as u32).to_be_bytes());
    }

    fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.count(bytes.as_ref().len());
        self.0.extend(bytes.as_ref());
    }

    fn entry(&mut self, classes: &[Class], method: Option<MethodId>) {
        let parts = method.map(|(class, method)| {
            let (file, method) = (&classes[class].file, &classes[class].file.methods[method]);
            [
                classes[class].name(),
                file.text(method.name).into_owned(),
                file.text(method.descriptor).into_owned(),
            ]
        });
        parts.unwrap_or_default().iter().for_each(|part| self.bytes(part));
    }
}

pub fn assemble(mut classes: Vec<Class>, plans: &[&Plan], release: u32) -> Result<Bundle> {
    let plan = plans[0];
    let is_wanted = |product| plans.iter().any(|plan| plan.product == product);
    let function = signature::find_function(&classes, plan);
    let main = signature::find_main(&classes, plan, release);
    let (function_id, main_id) = (function.as_ref().ok().copied(), main.as_ref().ok().copied());
    let uses_any =
        |listed: &[(&str, &str)]| classes.iter().any(|class| class.file.uses_any(listed));
    let (needs_real_streams, spoils_process) = (uses_any(&REAL_STREAMS), uses_any(&LASTING));
    let repairs = classes
        .iter()
        .filter(|class| class.is_in_target)
        .find_map(package_note)
        .into_iter()
        .collect();

    // A new class loader for each case is slow. Where only the class that is entered first has
    // static state, running its initialiser again comes to the same.
    let entered: Vec<usize> = [
        function_id.filter(|_| is_wanted(Product::Calls)),
        main_id.filter(|_| is_wanted(Product::Program)),
    ]
    .into_iter()
    .flatten()
    .map(|(class, _)| class)
    .collect();
    let stateful: Vec<usize> =
        (0..classes.len()).filter(|class| classes[*class].file.has_static_state()).collect();
    let resettable = match stateful[..] {
        [only]
            if classes[only].file.is_plain_class()
                && entered.iter().all(|class| *class == only) =>
        {
            Some(only)
        }
        _ => None,
    };

    let (functions, untraced) = place_probes(&mut classes, plan.is_traced(), function_id);
    let mut out = Writer::default();
    out.0.extend(
        [untraced, spoils_process, resettable.is_none() && !stateful.is_empty()].map(u8::from),
    );
    out.bytes(resettable.map(|class| classes[class].name()).unwrap_or_default());
    out.entry(&classes, function_id);
    out.entry(&classes, main_id);
    out.count(functions.len());
    functions.iter().flatten().for_each(|text| out.bytes(text));
    out.count(classes.len());
    for (index, class) in classes.iter_mut().enumerate() {
        if resettable == Some(index) {
            class.file.make_resettable();
        }
        out.bytes(class.name());
        out.bytes(class.path.as_deref().unwrap_or_default());
        out.bytes(
            class
                .file
                .write()
                .ok_or_else(|| Error::fault("a class is too large to take probes"))?,
        );
    }
    Ok(Bundle {
        bytes: out.0,
        function: function.map(drop),
        main: main.map(drop),
        needs_real_streams,
        repairs,
    })
}

fn package_note(class: &Class) -> Option<String> {
    let name = class.name();
    let repair = match name.rsplit_once('.')?.0 {
        COMMON_PACKAGE => "package lines ignored, as they did not compile".to_owned(),
        package => format!("found in package {package}"),
    };
    Some(format!("{}: {repair}", class.path.as_ref()?))
}

/// Gives each function's key and description, and whether any had to go without probes.
fn place_probes(
    classes: &mut [Class],
    trace: bool,
    graded: Option<MethodId>,
) -> (Vec<[String; 2]>, bool) {
    let (mut functions, mut untraced) = (Vec::new(), false);
    for (index, class) in classes.iter_mut().enumerate() {
        let probes = Probes::declare(&mut class.file);
        for position in 0..class.file.methods.len() {
            let method = &class.file.methods[position];
            let name = class.file.text(method.name).into_owned();
            let key = format!("{}.{name}{}", class.name(), class.file.text(method.descriptor));
            let is_reported = trace && class.path.is_some();
            let description =
                if is_reported { describe(class, method, &key) } else { String::new() };
            let is_initialiser = name == "<clinit>" && method.access & STATIC != 0;
            let placement = Placement {
                function: i16::try_from(functions.len()).ok().filter(|_| !is_initialiser),
                samples: is_reported && graded != Some((index, position)),
            };
            let is_placed = probes.place(&mut class.file, position, placement).is_some();
            untraced |=
                is_reported && !is_initialiser && !(is_placed && placement.function.is_some());
            functions.push([key, description]);
        }
    }
    (functions, untraced)
}

/// A function's entry in a reply's `reentered`, left open for its samples.
fn describe(class: &Class, method: &Member, key: &str) -> String {
    let name = match class.file.text(method.name) {
        name if name == "<init>" => format!("new {}", signature::simple_name(&class.file.name())),
        name if name.starts_with("lambda$") => "a lambda".to_owned(),
        name => name.into_owned(),
    };
    let discarded = class.file.discards_own_result(method);
    let entry = serde_json::json!({ "key": key, "name": name, "at": class.place(method), "discarded": discarded });
    let mut text = entry.to_string();
    text.pop();
    text
}
