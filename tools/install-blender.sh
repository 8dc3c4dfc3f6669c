#!/usr/bin/env bash
# Installs a real Blender program for the tests that need one, and prints its path.
#
# Debian 13's Blender is unpacked into a folder of its own, so this works on any Debian or
# Ubuntu machine that reaches a package mirror. It needs root. With Blender already on your
# machine, skip this and set BLENDER_PATH.
set -euo pipefail

prefix="${1:-${XDG_CACHE_HOME:-$HOME/.cache}/housewright-ci/blender}"
root="$prefix/debian"
launcher="$prefix/blender"

if [ ! -x "$launcher" ]; then
  if [ "$(id -u)" != 0 ]; then
    echo "This needs root: run 'sudo $0', or install Blender yourself and set BLENDER_PATH." >&2
    exit 2
  fi
  export DEBIAN_FRONTEND=noninteractive
  {
    apt-get update -qq
    apt-get install -y -qq debootstrap xvfb xauth
    mkdir -p "$root"
    debootstrap --variant=minbase trixie "$root"
    chroot "$root" apt-get install -y -qq --no-install-recommends \
      blender python3-numpy python3-requests libgl1-mesa-dri libegl1
  } >&2

  # A private mount namespace swaps in the system folders only, so every other path still works.
  cat > "$launcher" <<LAUNCHER
#!/bin/sh
exec unshare --mount sh -c '
  mount --bind "\$0/etc" /etc && mount --bind "\$0/usr" /usr &&
  PATH=/usr/bin exec /usr/bin/blender "\$@"' "$root" "\$@"
LAUNCHER
  chmod +x "$launcher"
fi

"$launcher" --version >&2
echo "$launcher"
