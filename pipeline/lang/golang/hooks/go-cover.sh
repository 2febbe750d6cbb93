# Instruments every test and program that the go command builds, until the shell ends.
mkdir "$ASSAY_COVER/go-counters" "$ASSAY_COVER/go-bin"
cp "$ASSAY_COVER/go-cover-exec.sh" "$ASSAY_COVER/go-bin/assay-cover"
chmod +x "$ASSAY_COVER/go-bin/assay-cover"
export PATH="$PATH:$ASSAY_COVER/go-bin" GOCOVERDIR="$ASSAY_COVER/go-counters"
export GOFLAGS="${GOFLAGS-} -cover -coverpkg=$ASSAY_COVER_GO -exec=assay-cover"

# A program writes its counters as it exits. One that was killed leaves an empty profile.
assay_profile() {
	for meta in "$GOCOVERDIR"/covmeta.*; do
		[ -f "$meta" ] || return 0
		set -- "$GOCOVERDIR/covcounters.${meta##*.}".*
		[ -f "$1" ] || : >"$ASSAY_COVER/go-profile-killed"
	done
	: >"$ASSAY_COVER/go-profile-programs"
	GOFLAGS='' go tool covdata textfmt -i="$GOCOVERDIR" -o="$ASSAY_COVER/go-profile-programs"
}
trap assay_profile EXIT
