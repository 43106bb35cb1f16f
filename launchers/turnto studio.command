#!/bin/sh
# Double-click this on macOS. On Linux, run it.
here=$(cd "$(dirname "$0")" && pwd)

# Finder drops files only on an application, so one is made beside this script.
if [ ! -e "$here/turnto studio.app" ] && command -v osacompile >/dev/null; then
    osacompile -o "$here/turnto studio.app" "$here/droplet.applescript"
fi

for python in python3.13 python3.12 python3.11 python3; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
        exec "$python" "$here/start.py" "$@"
    fi
done

echo "turnto needs Python 3.11 or later. Install it from https://www.python.org/downloads/, then try again."
exit 1
