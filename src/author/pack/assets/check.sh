#!/bin/bash
# Runs `fairmark check` on a path, with everything in the autograder's folder closed to student code.
set -euo pipefail
root=${AUTOGRADER_ROOT:-/autograder}
source=$root/source

# Student code runs as another user, and is handed copies of just the files that it needs.
chmod go-rwx "$root"
chmod -R u+rwx,go-rwx "$source"

fairmark=("$source/bin/fairmark")
loader=$source/lib/ld-linux-x86-64.so.2
if [[ -f $loader ]] && ! "${fairmark[@]}" --version >/dev/null 2>&1; then
    # This system's C library is too old for it, so use the one that it was packed with.
    fairmark=("$loader" --library-path "$source/lib" "${fairmark[@]}")
fi
exec "${fairmark[@]}" check --rubric "$source/assignment/rubric.toml" --unprivileged "$@"
