#!/bin/sh
# Prints the path of a Chromium for the browser tests, and installs one where there is none.
set -eu

installed() {
	for name in "${CHROMIUM:-chromium}" chromium-browser google-chrome google-chrome-stable \
		"/Applications/Chromium.app/Contents/MacOS/Chromium" \
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
		command -v "$name" && return
	done
	return 1
}

# Ubuntu's package only points at a snap, so this is for Debian alone.
from_debian() {
	grep -qx 'ID=debian' /etc/os-release 2>/dev/null || return 1
	sudo=
	[ "$(id -u)" = 0 ] || sudo="sudo -n"
	$sudo apt-get update -q &&
		$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends chromium fonts-liberation
}

from_playwright() {
	cd "$(dirname "$0")/../site"
	npx --no -- playwright install chromium >&2 &&
		node -p 'require("@playwright/test").chromium.executablePath()'
}

installed && exit
echo "No Chromium on PATH: installing one for the browser tests." >&2
from_debian >&2 && installed && exit
from_playwright && exit
echo "Could not install Chromium. Install it yourself, or set CHROMIUM to its path." >&2
exit 1
