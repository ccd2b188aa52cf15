# Shortens the output of `go test -v`, and ends it with the tests that were skipped.
/^=== |^ *--- PASS|^PASS$|: left out/ { next }
/^ *--- SKIP: / { skipped = skipped "\n  " $3; count++; next }
{ print; fflush() }
END { if (count) printf "\nLeft out %d tests; those on a real node need root:%s\n", count, skipped }
