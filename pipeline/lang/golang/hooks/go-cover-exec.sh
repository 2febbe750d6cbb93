#!/bin/sh
# Runs what the go command built. The programs that a test starts count too.
export GOCOVERDIR="$ASSAY_COVER/go-counters"
case $1 in
*.test)
	profile=$(mktemp "$ASSAY_COVER/go-profile-XXXXXX")
	exec "$@" -test.coverprofile="$profile"
	;;
esac
exec "$@"
