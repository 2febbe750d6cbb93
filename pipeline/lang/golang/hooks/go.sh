# Makes `go test` mark its own lines, and ignore cached results.
if [ "${1-}" = -C ] && [ "${3-}" = test ]; then cd "$2" && shift 2 || exit; fi
[ "${1-}" = test ] || exec "$real" "$@"
for arg; do
	case $arg in -c | -n | -h | -list | -list=*) exec "$real" "$@" ;; esac
done
shift
if [ "${1-}" = -C ]; then cd "$2" && shift 2 || exit; fi
unset ASSAY_WATCH
format=-v=test2json mark=go-streams own=true
for arg; do
	shift
	case $own$arg in
	true-v | true--v | true-v=* | true-test.v) continue ;;
	true-json | true--json) format=-json mark=go-json ;;
	true-args) own=false ;;
	esac
	set -- "$@" "$arg"
done
if direct; then
	: >"$watch/$mark"
	exec "$real" test -count=1 "$format" "$@"
fi
{
	"$real" test -count=1 "$format" "$@"
	echo $? >"$watch/go-exit-$$"
} | tee -a "$watch/go-output" | LC_ALL=C tr -d '\016\017\026'
read -r code <"$watch/go-exit-$$"
exit "${code:-1}"
