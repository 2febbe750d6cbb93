#!/bin/sh
# The start of every shim: it finds the program that it stands in front of.
tool=${0##*/}
watch=${0%/*/*}
shimless=$PATH
case $PATH in *"${0%/*}:"*) shimless=${PATH%%"${0%/*}:"*}${PATH#*"${0%/*}:"} ;; esac
shimmed=$PATH
PATH=$shimless
real=$(command -v "$tool") || exit 127
# A version manager looks for the same name again, and must not find this shim.
case $real in */shims/*) ;; *) PATH=$shimmed ;; esac
[ "${ASSAY_WATCH-}" = "$watch" ] || exec "$real" "$@"
direct() { [ /dev/fd/1 -ef /dev/fd/9 ]; }
