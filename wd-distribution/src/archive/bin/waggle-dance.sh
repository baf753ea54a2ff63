#!/bin/sh
# For service definitions written for Waggle Dance: waggle-dance.sh --server-config=FILE --federation-config=FILE
set -eu

# Follows links by hand: not every system has "readlink -f".
script=$0
while [ -L "$script" ]; do
  target=$(readlink -- "$script")
  case $target in
    /*) script=$target ;;
    *) script=$(dirname -- "$script")/$target ;;
  esac
done

exec "$(dirname -- "$script")/wd" serve "$@"
