# Puts the hook back for a command that sets PYTHONPATH itself.
case ${PYTHONPATH-} in "$watch/python"*) ;; *) export PYTHONPATH="$watch/python${PYTHONPATH:+:$PYTHONPATH}" ;; esac
exec "$real" "$@"
