#!/usr/bin/env bash
# Runs the vector kernels' tests for NEON on another processor, under emulation.
#
#   CARGO    a cargo whose Rust has the aarch64-unknown-linux-gnu standard library
#   LINKER   a C compiler for that target    (Debian: gcc-aarch64-linux-gnu)
#   RUNNER   an emulator, with its arguments (Debian: qemu-user)
#
# Arguments replace the default test filters.
set -euo pipefail
cd "$(dirname "$0")/.."

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER="${LINKER:-aarch64-linux-gnu-gcc}"
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="${RUNNER:-qemu-aarch64 -L /usr/aarch64-linux-gnu}"
[ $# -gt 0 ] || set -- scan:: pairs::published the_kernel motif::distribution sampler:: splines:: stats:: dna::

"${CARGO:-cargo}" test --locked --release --target aarch64-unknown-linux-gnu -p cisweave --lib -- "$@"
