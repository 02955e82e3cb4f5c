#!/bin/sh
# Stands in for the programs by which an app opens a link or shows a dialog.
name=${0##*/}
desktop=${0%/bin/*}

if [ "$name" = zenity ]; then
    [ -e "$desktop/listening" ] || exit 1
    { printf '%s\0' "$@" && printf end; } >"$desktop/dialog"
    { read -r status && read -r text; } <"$desktop/answer"
    [ -z "$text" ] || printf '%s\n' "$text"
    exit "${status:-1}"
fi

for link; do :; done
printf '%s\0' "$link" >>"$desktop/opened"
if [ -e "$desktop/real" ]; then
    PATH=${PATH#*:}
    exec "$name" "$@"
fi
