//! The routes, and the life of the server.

use super::guard::FILES_PATH;
use super::request::DeskRequest;
use super::state::{Desk, DeskSettings, hold};
use super::{actions, downloads, templates, upkeep};
use crate::error::{Context, Error, ErrorKind, Result};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use std::net::Ipv4Addr;
use std::sync::{Arc, mpsc};
use std::thread;
use tokio::net::TcpListener;

/// Enough for a mend of the most source that its editor shows.
const LARGEST_REQUEST: usize = 2 << 20;

pub struct DeskAddress {
    pub to_print: String,
    /// It works only once.
    pub to_launch: String,
}

/// Runs until the process is told to stop, and then brings the results and pages up to date.
pub fn serve(
    settings: DeskSettings,
    on_ready: impl FnOnce(DeskAddress) -> Result<()>,
) -> Result<()> {
    let desk = Arc::new(Desk::open(settings)?);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.or_fault("cannot start the server")?;
    thread::scope(|scope| {
        // The channel closes when this closure ends, which stops the upkeep.
        let (_running, stopped) = mpsc::channel();
        scope.spawn(|| upkeep::keep_up(&desk, stopped));
        runtime.block_on(listen(Arc::clone(&desk), on_ready))
    })?;
    // It waits for a save that is under way.
    drop(runtime);
    hold(&desk.session).publish().map(drop)
}

async fn listen(desk: Arc<Desk>, on_ready: impl FnOnce(DeskAddress) -> Result<()>) -> Result<()> {
    let port = desk.settings.port;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
    let listener = listener.or_usage(format_args!("cannot listen on port {port}"))?;
    let own = listener.local_addr().or_fault("cannot tell the port")?;
    let stop = stop_signal().or_fault("cannot listen for Ctrl-C")?;
    on_ready(DeskAddress {
        to_print: format!("http://{own}/?token={}", desk.keys.token),
        to_launch: format!("http://{own}/?token={}", desk.keys.launch_token),
    })?;
    tokio::select! {
        served = axum::serve(listener, routes(desk)) => served.or_fault("the server failed"),
        () = stop => Ok(()),
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut end) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = end.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn routes(desk: Arc<Desk>) -> Router {
    Router::new()
        .route("/", get(page))
        .route("/script/{name}", get(script))
        .route("/api", post(api))
        .route(&format!("{FILES_PATH}{{handle}}/{{number}}"), get(file))
        .route("/similarity", get(similarity))
        .layer(DefaultBodyLimit::max(LARGEST_REQUEST))
        .layer(middleware::from_fn_with_state(Arc::clone(&desk), guard))
        .with_state(desk)
}

async fn guard(State(desk): State<Arc<Desk>>, request: Request, next: Next) -> Response {
    desk.keys.admit(request, next).await
}

async fn page(State(desk): State<Arc<Desk>>) -> Response {
    off_the_loop(move || templates::shell(&desk).map(Html)).await
}

async fn script(Path(name): Path<String>) -> Response {
    match templates::script(&name) {
        Some(text) => {
            ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], text).into_response()
        }
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn api(State(desk): State<Arc<Desk>>, Json(request): Json<DeskRequest>) -> Response {
    off_the_loop(move || actions::carry_out(&desk, request).map(Json)).await
}

async fn file(
    State(desk): State<Arc<Desk>>,
    Path((handle, number)): Path<(String, usize)>,
) -> Response {
    off_the_loop(move || downloads::handed_file(&desk, &handle, number)).await
}

async fn similarity(State(desk): State<Arc<Desk>>) -> Response {
    off_the_loop(move || downloads::similarity_report(&desk)).await
}

/// The work waits for locks and the disk. A failure goes back as plain text.
async fn off_the_loop<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(|cause| Err(Error::fault(cause))) {
        Ok(reply) => reply.into_response(),
        Err(error) if error.kind() == ErrorKind::Fault => {
            (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response()
        }
        Err(error) => (StatusCode::BAD_REQUEST, error.to_string()).into_response(),
    }
}
