# Sourced before a watched command. The outermost runner unsets ASSAY_WATCH, so
# runners that its tests start are left alone.
pwd -P >"$ASSAY_WATCH/root"
for assay_tool in go node python python3 pytest; do
	if command -v "$assay_tool" >/dev/null; then PATH=$ASSAY_WATCH/bin-$assay_tool:$PATH; fi
done
unset assay_tool
export PATH
export ASSAY_JUNIT="$ASSAY_WATCH/junit.xml"
export PYTHONPATH="$ASSAY_WATCH/python${PYTHONPATH:+:$PYTHONPATH}"
export NODE_OPTIONS="--require \"$ASSAY_WATCH/node/preload.cjs\"${NODE_OPTIONS:+ $NODE_OPTIONS}"
# Lets a shim tell whether its output still goes straight to the watcher.
exec 9>&1
