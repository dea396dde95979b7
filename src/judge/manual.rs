//! What a marker is shown.
