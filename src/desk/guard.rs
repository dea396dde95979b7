//! Who may ask the desk for what. Every request passes here before its body is read.

use crate::error::{Context, Result};
use crate::files;
use axum::extract::{Query, Request};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use constant_time_eq::constant_time_eq;
use serde::Deserialize;
use std::sync::atomic::{AtomicBool, Ordering};

pub const FILES_PATH: &str = "/files/";
const LOOPBACK_NAMES: [&str; 3] = ["127.0.0.1", "localhost", "[::1]"];
const TOKEN_DIGITS: usize = 40;

const ON_EVERY_REPLY: [(HeaderName, &str); 5] = [
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "SAMEORIGIN"),
    (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
];

pub struct DeskKeys {
    pub token: String,
    /// Opens the desk once. It goes on the browser's command line, which other users can read.
    pub launch_token: String,
    has_launched: AtomicBool,
}

#[derive(Deserialize)]
struct TokenQuery {
    token: String,
}

impl DeskKeys {
    pub fn new() -> Result<Self> {
        Ok(Self { token: secret()?, launch_token: secret()?, has_launched: AtomicBool::new(false) })
    }

    /// A student's PDF can read its own address, so that holds a token for nothing but itself.
    pub fn file_address(&self, handle: &str, number: usize) -> String {
        let path = format!("{FILES_PATH}{handle}/{number}");
        format!("{path}?token={}", self.token_for(&path))
    }

    fn token_for(&self, path: &str) -> String {
        files::hash_parts([&self.token, path])[..TOKEN_DIGITS].to_owned()
    }

    pub async fn admit(&self, request: Request, next: Next) -> Response {
        let mut response = match self.turn_away(&request) {
            Some(response) => response,
            None => next.run(request).await,
        };
        for (name, value) in ON_EVERY_REPLY {
            response.headers_mut().insert(name, HeaderValue::from_static(value));
        }
        response
    }

    fn turn_away(&self, request: &Request) -> Option<Response> {
        let refuse = |why: &'static str| Some((StatusCode::FORBIDDEN, why).into_response());
        if !is_from_own_page(request.headers()) {
            return refuse("The desk answers only its own page, at a loopback address.\n");
        }
        let given = Query::<TokenQuery>::try_from_uri(request.uri()).map(|query| query.0.token);
        let given = given.unwrap_or_default();
        let is_given = |wanted: &str| constant_time_eq(given.as_bytes(), wanted.as_bytes());
        let path = request.uri().path();
        if is_given(&self.token)
            || (path.starts_with(FILES_PATH) && is_given(&self.token_for(path)))
        {
            return None;
        }
        if is_given(&self.launch_token) && !self.has_launched.swap(true, Ordering::Relaxed) {
            return Some(Redirect::to(&format!("/?token={}", self.token)).into_response());
        }
        refuse("Open the address that `fairmark serve` printed last, with its token.\n")
    }
}

pub fn secret() -> Result<String> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).or_fault("cannot get random numbers for the token")?;
    Ok(files::hash(bytes)[..TOKEN_DIGITS].to_owned())
}

/// Any port will do, since a tunnel may have another. A name that only resolves to loopback will not.
fn is_from_own_page(headers: &HeaderMap) -> bool {
    let Some(host) = headers.get(header::HOST).and_then(|host| host.to_str().ok()) else {
        return false;
    };
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = with_port.map_or(host, |(name, _)| name);
    let own_origin = format!("http://{host}");
    LOOPBACK_NAMES.iter().any(|known| known.eq_ignore_ascii_case(name))
        && headers.get_all(header::ORIGIN).iter().all(|origin| *origin == *own_origin)
}
