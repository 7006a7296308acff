# Starts `flipsim serve` and talks to it; a bats file takes this with `load serving`.

# start_server ARGUMENTS...
# In the current folder. Sets SERVER (its process), BASE (its address) and TOKEN.
start_server() {
    local log line
    log=$(mktemp "${BATS_TEST_TMPDIR:-$BATS_FILE_TMPDIR}/.server.XXXX")
    "$FLIPSIM" serve "$@" >"$log" 2>&1 3>&- &
    export SERVER=$!
    wait_until test -s "$log"
    read -r line <"$log"
    [[ $line =~ (http://127\.0\.0\.1:[0-9]+)/\?token=([0-9a-f]+)$ ]] || {
        echo "$line" >&2
        return 1
    }
    export BASE=${BASH_REMATCH[1]} TOKEN=${BASH_REMATCH[2]}
}

# stop_server [SIGNAL]
# Gives the server's exit status.
stop_server() {
    kill "-${1:-TERM}" "$SERVER"
    wait "$SERVER"
}

# wait_until COMMAND...
wait_until() {
    local deadline=$((SECONDS + 120))
    until "$@"; do
        ((SECONDS < deadline)) || return 1
        sleep 0.02
    done
}

# request PATH [CURL-OPTIONS...]
# Without the token.
request() {
    curl --silent --noproxy '*' --globoff "${@:2}" "$BASE$1"
}

# status_of PATH [CURL-OPTIONS...]
status_of() {
    request "$@" --output /dev/null --write-out '%{http_code}'
}

# get ENDPOINT [NAME=VALUE...]
get() {
    local options=() parameter
    for parameter in "${@:2}"; do
        options+=(--data-urlencode "$parameter")
    done
    request "/api/$1" --oauth2-bearer "$TOKEN" --get "${options[@]}"
}

# post ENDPOINT JSON
post() {
    request "/api/$1" --oauth2-bearer "$TOKEN" --data-binary "$2"
}

# form PROGRAM [NAME VALUE]...
# The body that sets a campaign up. Starting jq takes longer than most requests, so here and in `ask`
# no text may need escaping.
form() {
    local pairs=
    (($# == 1)) || printf -v pairs '["%s", "%s"],' "${@:2}"
    printf '{"program": "%s", "options": [%s]}' "$1" "${pairs%,}"
}

# ask QUERY [FORMAT]
ask() {
    post sql "{\"query\": \"$1\", \"format\": \"${2:-}\"}"
}

# campaign_has NAME JQ-CONDITION
campaign_has() {
    get state | jq -e --arg name "$1" ".campaigns[] | select(.name == \$name) | $2" >/dev/null
}

# run_to_end NAME PROGRAM [NAME VALUE]...
run_to_end() {
    assert_equal "$(post run "$(form "${@:2}" name "$1")")" "{\"name\":\"$1\"}"
    wait_until campaign_has "$1" '.state != "queued" and .state != "running"'
    campaign_has "$1" '.state == "complete"'
}

# assert_error ANSWER PARTS...
# A part may be the field, in brackets.
assert_error() {
    [[ $1 =~ ^\{\"error\":\"(.*)\",\"field\":\"?([a-z-]+)\"?\}$ ]] || assert_equal "$1" 'an error'
    assert_contains "${BASH_REMATCH[1]} [${BASH_REMATCH[2]}]" "${@:2}"
}
