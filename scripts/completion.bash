# shellcheck shell=bash
# Commands and options come from `warpbox --help`, and snippets from `warpbox list`.
_warpbox() {
    local words
    case $3 in
    --device) words="auto cpu 0" ;;
    --lessons | -I) compopt -o dirnames +o default; return ;;
    *)
        if [[ $2 == -* ]]; then
            words=$("$1" --help | awk '/^  -/ {print $1}')
        else
            words=$("$1" list | awk '{print $1}')
            ((COMP_CWORD > 1)) || words+=" $("$1" --help | awk '/^  warpbox [a-z]/ {print $2}')"
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(
        # -W would expand what a lesson's file name holds.
        tr ' ' '\n' <<<"$words" | start=$2 awk 'index($0, ENVIRON["start"]) == 1 && /^[[:alnum:]_.-]+$/'
        [[ $2 == -* || $3 == --device ]] || compgen -f -X '!*.cu' -o plusdirs -- "$2"
    )
}
complete -o filenames -o default -F _warpbox warpbox
