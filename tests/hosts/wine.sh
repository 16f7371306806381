#!/bin/sh
# A RUNNER for builds for Windows. Wine wants the suffix that the scripts leave out.
program=${1%.exe}.exe
shift
exec wine "$program" "$@"
