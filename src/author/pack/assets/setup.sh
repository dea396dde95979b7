#!/bin/bash
# Gradescope runs this once, to build the autograder's image. Written by `fairmark pack`.
set -euo pipefail
source=${AUTOGRADER_ROOT:-/autograder}/source
export DEBIAN_FRONTEND=noninteractive

packages=()
need() {
    command -v "$1" >/dev/null || packages+=("${@:2}")
}
need bwrap bubblewrap
@needs@
if ((${#packages[@]})); then
    apt-get update
    apt-get install -y --no-install-recommends "${packages[@]}"
fi
if [[ -f $source/more-setup.sh ]]; then
    bash -e "$source/more-setup.sh"
fi

# Better a failed build now than wrong marks later. This also compiles the drivers into the image.
bash "$source/check.sh" --help >/dev/null
references=(@references@)
for reference in "${references[@]}"; do
    bash "$source/check.sh" "$source/assignment/$reference" || {
        echo "The reference solution $reference does not earn full marks on this system." >&2
        exit 1
    }
done
