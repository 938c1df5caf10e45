#compdef warpbox
# Commands and options come from `warpbox --help`, and snippets from `warpbox list`.
local -a choices
if [[ $words[CURRENT-1] == --device ]]; then
    compadd auto cpu 0
elif [[ $PREFIX == -* ]]; then
    choices=(${(f)"$($words[1] --help | awk -F '  +' '/^  -/ {sub(/ .*/, "", $2); print $2 ":" $3}')"})
    _describe option choices
else
    if ((CURRENT == 2)); then
        choices=(${(f)"$($words[1] --help | awk -F '  +' '/^  warpbox [a-z]/ {split($2, w, " "); print w[2] ":" $3}')"})
        _describe command choices
    fi
    compadd -- ${(f)"$($words[1] list | awk '{print $1}')"}
    _files -g '*.cu'
fi
