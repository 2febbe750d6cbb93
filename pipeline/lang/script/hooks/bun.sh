# Has Bun's runner write its results as JUnit XML.
[ "${1-}" = test ] || exec "$real" "$@"
shift
unset ASSAY_WATCH
exec "$real" test --reporter=junit --reporter-outfile="$ASSAY_JUNIT" "$@"
