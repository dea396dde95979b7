//! A running `fairmark serve`, and a marker who asks it for things as its page would.

use crate::course::Course;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

pub struct Served {
    process: Child,
    /// As it was printed.
    pub address: String,
}

impl Served {
    pub fn start(course: &Course, options: &str) -> Self {
        Self::start_after(course, "true", options)
    }

    /// `before` is a line for the shell that then becomes the server.
    pub fn start_after(course: &Course, before: &str, options: &str) -> Self {
        let script = format!("{before}; exec \"$0\" serve out --no-open --author Tess {options}");
        let mut command = Command::new("sh");
        command.current_dir(course.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_fairmark")]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        assert!(address.starts_with("http://127.0.0.1:"), "{address}");
        Self { process, address: address.trim().to_owned() }
    }

    /// With the token.
    pub fn at(&self, path: &str) -> String {
        self.address.replace("/?", &format!("{path}?"))
    }

    pub fn origin(&self) -> &str {
        self.address.split_once("/?").unwrap().0
    }

    pub fn id(&self) -> u32 {
        self.process.id()
    }

    /// As Ctrl-C would.
    pub fn stop(mut self) {
        Command::new("sh").args(["-c", &format!("kill -INT {}", self.id())]).status().unwrap();
        assert_eq!(self.process.wait().unwrap().code(), Some(0));
    }

    pub fn marker(&self, name: &str) -> Client {
        let options = json!({ "name": name, "seat": name });
        Client { api: self.at("/api"), options, state: json!({ "at": {} }), view: String::new() }
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn http() -> ureq::Agent {
    let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
    config.max_redirects(0).build().into()
}

pub struct Client {
    api: String,
    pub options: Value,
    pub state: Value,
    pub view: String,
}

impl Client {
    /// The reply, or why it was not carried out.
    pub fn attempt(&mut self, action: Value) -> Result<Value, String> {
        let (at, seen) = (&self.state["at"], &self.state["seen"]);
        let request = json!({ "marker": self.options, "at": at, "seen": seen, "action": action });
        let mut response =
            http().post(&self.api).send_json(request).map_err(|it| it.to_string())?;
        let text = response.body_mut().read_to_string().map_err(|it| it.to_string())?;
        if response.status() != 200 {
            return Err(text);
        }
        let reply: Value = serde_json::from_str(&text).unwrap();
        if let Some(view) = reply["view"].as_str() {
            self.view = unescaped(view);
            self.state = serde_json::from_str(&attribute(view, "data-state=")[0]).unwrap();
        }
        if reply["clash"] == true { Err(reply["message"].to_string()) } else { Ok(reply) }
    }

    #[track_caller]
    pub fn ask(&mut self, action: Value) -> Value {
        self.attempt(action).unwrap()
    }

    #[track_caller]
    pub fn press(&mut self, kind: &str) -> String {
        self.ask(json!({ "kind": kind }))["message"].as_str().unwrap().to_owned()
    }

    pub fn score(&mut self, points: &str) -> Result<Value, String> {
        self.attempt(json!({ "kind": "score", "points": points, "reason": "Seen" }))
    }

    /// Whose work is open, as its heading has it.
    pub fn student(&self) -> &str {
        let heading = self.view.split_once("<h1>").map_or("", |(_, rest)| rest);
        heading.split('<').next().unwrap().trim()
    }

    /// Follows the queue's link. `*` is the whole submission.
    pub fn open(&mut self, label: &str, problem: &str) {
        self.state = json!({ "at": { "problem": problem } });
        self.press("show");
        let (before, _) = self.view.split_once(&format!("\">{label}</a>")).unwrap();
        let handle = before.rsplit_once('#').unwrap().1.split('/').next().unwrap();
        self.state =
            json!({ "at": { "student": handle, "problem": (problem != "*").then_some(problem) } });
        self.press("show");
    }
}

/// Each value that follows `opening` in quotes.
pub fn attribute(html: &str, opening: &str) -> Vec<String> {
    let pieces = html.split(opening).skip(1);
    pieces.map(|piece| unescaped(piece.split('"').nth(1).unwrap())).collect()
}

pub fn unescaped(html: &str) -> String {
    html.replace("&quot;", "\"").replace("&#x27;", "'").replace("&#x2f;", "/").replace("&amp;", "&")
}
