# Bun's runner takes no reporter of another's, so its JUnit XML becomes the events.
[ "${1-}" = test ] || exec "$real" "$@"
shift
unset ASSAY_WATCH
echo '{"event":"begin"}' >>"$watch/events"
"$real" test --reporter=junit --reporter-outfile="$watch/bun.xml" "$@"
code=$?
here=$(pwd -P)
(cd "$watch" && "$real" node/bun.cjs "$here" "$@")
exit $code
