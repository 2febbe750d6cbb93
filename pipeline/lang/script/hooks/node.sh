# Adds a reporter to node's own runner, and puts the hook back for a command
# that sets NODE_OPTIONS itself.
case ${NODE_OPTIONS-} in *"$watch"*) ;; *) export NODE_OPTIONS="--require \"$watch/node/preload.cjs\" ${NODE_OPTIONS-}" ;; esac
tests=false reporters=0 destinations=0
for arg; do
	case $arg in
	*node_modules/* | */npm | */npx | */pnpm | */yarn | *-cli.js) $tests || break ;;
	--test | --test-name-pattern*) tests=true ;;
	--test-reporter-destination*) destinations=$((destinations + 1)) ;;
	--test-reporter*) reporters=$((reporters + 1)) ;;
	*.js | *.[cm]js | *.ts | *.[cm]ts)
		# Run directly, a script is a test only if it uses the runner.
		$tests || { [ -f "$arg" ] && grep -qE "(from|require\() *[\"']node:test[\"']" "$arg" && tests=true; }
		;;
	esac
done
$tests || exec "$real" "$@"
if [ "$reporters" = 0 ]; then
	if direct; then usual=spec; else usual=tap; fi
	set -- --test-reporter="$usual" "$@"
fi
[ "$destinations" = 0 ] && set -- --test-reporter-destination=stdout "$@"
echo '{"event":"begin"}' >>"$watch/events"
exec "$real" --test-reporter="$watch/node/node-test.cjs" --test-reporter-destination=stderr "$@"
