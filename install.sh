#!/bin/sh
# Installs or upgrades Broadside on Debian, from this checkout. Run it as root. See docs/hosting.md.
set -eu
cd "$(dirname "$0")"
umask 022

fail() {
  echo "$1" >&2
  exit 1
}

usage="Usage: ./install.sh DOMAIN [--own-proxy], such as ./install.sh wars.example.org"
[ "$(id -u)" = 0 ] || fail "Run this as root."
if [ -f /etc/broadside.env ]; then
  [ $# = 0 ] || echo "Upgrading. The settings in /etc/broadside.env stay as they are."
else
  case "${1:-}" in "" | -* | *[!a-zA-Z0-9.-]*) fail "$usage" ;; esac
fi
case "${2:-}" in "" | --own-proxy) ;; *) fail "$usage" ;; esac

packages="adduser ca-certificates python3-venv tzdata"
if [ -f /etc/caddy/broadside.caddyfile ] || { [ ! -f /etc/broadside.env ] && [ -z "${2:-}" ]; }; then
  packages="$packages caddy"
fi
apt-get update -qq
# shellcheck disable=SC2086
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages

id broadside >/dev/null 2>&1 || adduser --system --group --home /var/lib/broadside broadside
[ -x /opt/broadside/bin/pip ] || python3 -m venv /opt/broadside
/opt/broadside/bin/pip install --quiet -c constraints.txt '.[postgres]'

case "$packages" in *caddy) install -m 644 Caddyfile /etc/caddy/broadside.caddyfile ;; esac
if [ ! -f /etc/broadside.env ]; then
  install -m 640 -g broadside /dev/null /etc/broadside.env
  printf "BROADSIDE_DOMAIN='%s'\nBROADSIDE_DATA_DIR='/var/lib/broadside'\n" "$1" >/etc/broadside.env
fi
install -m 644 docs/broadside.service /etc/systemd/system/
cat >/usr/local/bin/broadside <<'END'
#!/bin/sh
set -a && . /etc/broadside.env
exec /usr/sbin/runuser -u broadside -- /opt/broadside/bin/broadside "$@"
END
chmod 755 /usr/local/bin/broadside

units=broadside
if [ -f /etc/caddy/broadside.caddyfile ]; then
  # Any other sites in Caddy's own file stay. It logs its environment, so it gets only the domain.
  grep -qx 'import broadside.caddyfile' /etc/caddy/Caddyfile || printf '\nimport broadside.caddyfile\n' >>/etc/caddy/Caddyfile
  domain=$(. /etc/broadside.env && echo "$BROADSIDE_DOMAIN")
  mkdir -p /etc/systemd/system/caddy.service.d
  printf '[Service]\nEnvironment=BROADSIDE_DOMAIN=%s\n' "$domain" >/etc/systemd/system/caddy.service.d/broadside.conf
  units="broadside caddy"
fi
systemctl daemon-reload
# shellcheck disable=SC2086
systemctl enable $units
# shellcheck disable=SC2086
systemctl restart $units
echo "Broadside is starting. Its log, with a new site's link for the governor: journalctl -fu broadside"
