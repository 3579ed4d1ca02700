#!/bin/sh
# Gives this user the menu entry, the .sbrd file type and the `storyboarder` command. The bundle stays where it is.
# `install.sh --remove` takes them away again.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
command=$HOME/.local/bin/storyboarder
entry=$data/applications/storyboarder.desktop
type=$data/mime/packages/storyboarder.xml
icon=$data/icons/hicolor/scalable/apps/storyboarder.svg

if [ "${1:-}" = --remove ]; then
    rm -f "$entry" "$type" "$icon"
    [ "$(readlink "$command")" != "$here/storyboarder" ] || rm "$command"
else
    install -D -m 644 "$here/storyboarder.xml" "$type"
    install -D -m 644 "$here/storyboarder.svg" "$icon"
    mkdir -p "$(dirname "$entry")" "$(dirname "$command")"
    # A desktop entry unescapes its command twice, and reads % as a field.
    quoted=$(printf %s "$here/storyboarder" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    { grep -v ^Exec= "$here/storyboarder.desktop"; printf 'Exec="%s" %%f\n' "$quoted"; } > "$entry"
    if [ -e "$command" ] && [ ! -L "$command" ]; then
        echo "$command is another program, and is left alone." >&2
    else
        ln -sfn "$here/storyboarder" "$command"
    fi
    echo "Storyboarder is in the applications menu."
fi
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
